// SPDX-License-Identifier: GPL-2.0
#include "datapath/flow.h"
#include "datapath/frame.h"

static void read_ports(const void *at, const void *end, struct bloomnf_flow *flow)
{
	const __be16 *ports = at;

	if (!bloomnf_protocol_has_ports(flow->protocol) || (const void *)(ports + 2) > end)
		return;
	flow->has_ports = true;
	flow->source_port = ntohs(ports[0]);
	flow->destination_port = ntohs(ports[1]);
}

static void read_ipv4(const struct iphdr *ip, const void *end, struct bloomnf_flow *flow)
{
	bloomnf_prefix_init(&flow->source, BLOOMNF_IPV4, &ip->saddr, 32);
	bloomnf_prefix_init(&flow->destination, BLOOMNF_IPV4, &ip->daddr, 32);
	flow->protocol = ip->protocol;
	if (!(ip->frag_off & htons(IP_OFFSET)))
		read_ports((const __be32 *)ip + ip->ihl, end, flow);
}

/* ipv6_skip_exthdr() needs an sk_buff, which XDP has not. */
static void read_ipv6(const struct ipv6hdr *ip, const void *end, struct bloomnf_flow *flow)
{
	const void *at = ip + 1;

	bloomnf_prefix_init(&flow->source, BLOOMNF_IPV6, ip->saddr.s6_addr32, 128);
	bloomnf_prefix_init(&flow->destination, BLOOMNF_IPV6, ip->daddr.s6_addr32, 128);
	flow->protocol = ip->nexthdr;
	while (ipv6_ext_hdr(flow->protocol) && flow->protocol != NEXTHDR_NONE &&
	       at + sizeof(struct frag_hdr) <= end) {
		const struct ipv6_opt_hdr *option = at;
		const struct frag_hdr *fragment = at;
		u8 type = flow->protocol;

		flow->protocol = option->nexthdr;
		if (type == NEXTHDR_FRAGMENT && fragment->frag_off & htons(IP6_OFFSET))
			return;
		if (type == NEXTHDR_FRAGMENT)
			at += sizeof(*fragment);
		else
			at += type == NEXTHDR_AUTH ? ipv6_authlen(option) : ipv6_optlen(option);
	}
	read_ports(at, end, flow);
}

bool bloomnf_read_flow(const void *headers, u32 len, struct bloomnf_flow *flow)
{
	const void *end = headers + len;

	if (bloomnf_frame_ipv4(headers, end))
		read_ipv4(headers, end, flow);
	else if (bloomnf_frame_ipv6(headers, end))
		read_ipv6(headers, end, flow);
	else
		return false;
	return true;
}
