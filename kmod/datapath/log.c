// SPDX-License-Identifier: GPL-2.0
#include <linux/if_arp.h>
#include <linux/ip.h>
#include <linux/kmod.h>
#include <net/netfilter/nf_log.h>

#include "datapath/log.h"

/* Of an early drop, the loggers get no more. */
#define HEADER_BYTES 128

/* A list logs this many packets at once, and then one a second. */
#define BURST 10

/* The limit is a leaky bucket (GCRA), which is empty at @drained_at. Returns the jiffies that
 * it would hold with one more packet. More than it can hold means that this time has passed.
 */
static u32 next_backlog(u32 drained_at)
{
	u32 backlog = drained_at - (u32)jiffies;

	return (backlog > 2 * BURST * HZ ? 0 : backlog) + HZ;
}

/* Only reads, so that in a flood the CPUs share no more than a clean cache line. */
bool bloomnf_log_is_due(const struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	return next_backlog(atomic_read(&pernet->log_drained_at[list->id])) <= BURST * HZ;
}

/* The kernel log's backend binds itself to each family that has no other. Without one the
 * lists work all the same, and an administrator may bind one later.
 */
void bloomnf_log_request_backend(void)
{
	request_module("nf-logger-%u-%u", NFPROTO_IPV4, NF_LOG_TYPE_LOG);
	request_module("nf-logger-%u-%u", NFPROTO_IPV6, NF_LOG_TYPE_LOG);
}

static void log_skb(const struct bloomnf_list *list, const struct sk_buff *skb,
		    const struct nf_hook_state *state)
{
	static const char *const actions[] = {
		[BLOOMNF_ACTION_DROP] = "drop",
		[BLOOMNF_ACTION_ALLOW] = "allow",
		[BLOOMNF_ACTION_MARK] = "mark",
		[BLOOMNF_ACTION_COUNT] = "count",
	};

	nf_log_packet(state->net, state->pf, state->hook, skb, state->in, state->out, NULL,
		      KBUILD_MODNAME " %s %s: ", actions[list->policy.action], list->name);
}

static const void *ethernet_header(const struct bloomnf_packet *packet)
{
	if (bloomnf_device(packet)->type != ARPHRD_ETHER)
		return NULL;
	if (packet->stage == BLOOMNF_XDP)
		return packet->xdp->data;
	if (skb_mac_header_was_set(packet->skb) && skb_mac_header_len(packet->skb) >= ETH_HLEN)
		return skb_mac_header(packet->skb);
	return NULL;
}

/* An early drop has no sk_buff as the loggers expect it, so this makes one. Leaving the packet
 * to a later hook would let it through a bridge.
 */
static void log_frame(const struct bloomnf_list *list, const struct bloomnf_packet *packet)
{
	u32 len = clamp_t(u32, bloomnf_length(packet), bloomnf_ip_size(packet->family),
			  HEADER_BYTES);
	struct net_device *dev = bloomnf_device(packet);
	bool is_ipv4 = packet->family == BLOOMNF_IPV4;
	const struct nf_hook_state state = { .hook = NF_INET_PRE_ROUTING,
					     .pf = is_ipv4 ? NFPROTO_IPV4 : NFPROTO_IPV6,
					     .in = dev,
					     .net = dev_net(dev) };
	const void *mac = ethernet_header(packet), *ip;
	u8 copy[HEADER_BYTES];
	struct sk_buff *skb;

	ip = bloomnf_read(packet, 0, len, copy);
	skb = ip ? alloc_skb(NET_IP_ALIGN + LL_MAX_HEADER + len, GFP_ATOMIC | __GFP_NOWARN) : NULL;
	if (!skb)
		return;
	/* Some loggers read the device's length of header, whatever the packet has. */
	memset(skb->head, 0, skb_end_offset(skb));
	skb_reserve(skb, mac ? NET_IP_ALIGN : 0);
	skb_reset_mac_header(skb);
	if (mac)
		skb_put_data(skb, mac, ETH_HLEN);
	skb_put_data(skb, ip, len);
	skb_pull(skb, skb->len - len);
	skb_reset_network_header(skb);
	skb->protocol = htons(is_ipv4 ? ETH_P_IP : ETH_P_IPV6);
	skb->dev = dev;
	log_skb(list, skb, &state);
	consume_skb(skb);
}

/* If the list's limit admits the packet. */
void bloomnf_log(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		 const struct bloomnf_packet *packet)
{
	atomic_t *drained_at = &pernet->log_drained_at[list->id];
	int old = atomic_read(drained_at);
	u32 backlog = next_backlog(old);

	if (backlog > BURST * HZ || !atomic_try_cmpxchg(drained_at, &old, (u32)jiffies + backlog))
		return;
	if (bloomnf_is_early(packet))
		log_frame(list, packet);
	else
		log_skb(list, packet->skb, packet->state);
}
