// SPDX-License-Identifier: GPL-2.0
/* What no packet can be made to show on the kernels under test. */
#include "datapath/conntrack.c"
#include "datapath/exempt.c"
#include "datapath/frame.h"
#include "datapath/key.c"

#include "model.h"

static void a_packet_may_have_no_input_device(struct kunit *test)
{
	struct nf_hook_state state = { .hook = NF_INET_PRE_ROUTING, .net = &init_net };
	struct sk_buff *skb = alloc_skb(sizeof(struct ipv6hdr), GFP_KERNEL);
	struct bloomnf_meta meta;

	KUNIT_ASSERT_NOT_NULL(test, skb);
	skb_reset_network_header(skb);
	skb_put_zero(skb, sizeof(struct ipv6hdr));
	meta = bloomnf_meta_of(skb, &state);
	KUNIT_EXPECT_STREQ(test, meta.interface, "");
	KUNIT_EXPECT_NULL(test, meta.other_interface);
	state.pf = NFPROTO_IPV4;
	KUNIT_EXPECT_FALSE(test, bloomnf_is_exempt(skb, &state));
	state.pf = NFPROTO_IPV6;
	KUNIT_EXPECT_FALSE(test, bloomnf_is_exempt(skb, &state));
	kfree_skb(skb);
}

/* Returns the port, or -1 for none, or -2 for no IP header. A real frame lies in a page, where
 * KASAN would not see a read past its end.
 */
static int port_in_cut_frame(struct kunit *test, const u8 *frame, size_t len)
{
	const void *at = memcpy(kunit_kmalloc(test, len, GFP_KERNEL), frame, len), *end = at + len;
	__be16 protocol = bloomnf_frame_protocol(&at, end);
	struct bloomnf_early packet = {};

	if (protocol == htons(ETH_P_IP) && bloomnf_frame_ipv4(at, end))
		bloomnf_frame_read4(at, end, &packet);
	else if (protocol == htons(ETH_P_IPV6) && bloomnf_frame_ipv6(at, end))
		bloomnf_frame_read6(at, end, &packet);
	else
		return -2;
	return packet.port_unknown ? -1 : packet.key.meta.port;
}

static void a_frame_is_never_read_past_its_end(struct kunit *test)
{
	/* Both have two tags. The IPv4 header has 40 bytes of options. */
	static const u8 ipv4[90] = { [12] = 0x88, 0xa8, [16] = 0x81,	    [20] = 0x08,
				     0,		  0x4f, [31] = IPPROTO_UDP, [85] = 53 };
	static const u8 ipv6[70] = { [12] = 0x88, 0xa8, [16] = 0x81,	    [20] = 0x86,
				     0xdd,	  0x60, [28] = IPPROTO_TCP, [65] = 53 };
	size_t len;

	for (len = 1; len <= sizeof(ipv4); len++)
		KUNIT_EXPECT_EQ(test, port_in_cut_frame(test, ipv4, len),
				len < 42 ? -2 :
				len < 86 ? -1 :
					   53);
	for (len = 1; len <= sizeof(ipv6); len++)
		KUNIT_EXPECT_EQ(test, port_in_cut_frame(test, ipv6, len),
				len < 62 ? -2 :
				len < 66 ? -1 :
					   53);
}

static struct kunit_case datapath_cases[] = {
	KUNIT_CASE(a_packet_may_have_no_input_device),
	KUNIT_CASE(a_frame_is_never_read_past_its_end),
	{},
};

MODEL_SUITE(datapath);
