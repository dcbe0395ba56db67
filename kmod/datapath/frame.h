/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an Ethernet frame that nobody has checked, between @at and @end. */
#ifndef _BLOOMNF_FRAME_H
#define _BLOOMNF_FRAME_H

#include <linux/if_vlan.h>
#include <linux/ip.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "datapath/early.h"

/* Returns the protocol behind the VLAN tags, or 0, and moves *@at there. */
static __always_inline __be16 bloomnf_frame_protocol(const void **at, const void *end)
{
	const __be16 *type = *at + 2 * ETH_ALEN;

	for (; (const void *)(type + 1) <= end; type += VLAN_HLEN / sizeof(*type)) {
		if (likely(!eth_type_vlan(*type))) {
			*at = type + 1;
			return *type;
		}
	}
	return 0;
}

static __always_inline void bloomnf_frame_port(const void *at, const void *end, u8 protocol,
					       struct bloomnf_early *packet)
{
	const __be16 *ports = at;

	if (!bloomnf_protocol_has_ports(protocol))
		return;
	if (unlikely((const void *)(ports + 2) > end)) {
		packet->port_unknown = true;
		return;
	}
	packet->key.meta.port_state = BLOOMNF_HAS_PORT;
	packet->key.meta.protocol = protocol;
	packet->key.meta.port = ntohs(ports[1]);
}

/* Whether there is a whole, valid header at @at. */
static __always_inline bool bloomnf_frame_ipv4(const void *at, const void *end)
{
	const struct iphdr *ip = at;

	return (const void *)(ip + 1) <= end && ip->version == 4 && ip->ihl >= 5;
}

static __always_inline bool bloomnf_frame_ipv6(const void *at, const void *end)
{
	const struct ipv6hdr *ip = at;

	return (const void *)(ip + 1) <= end && ip->version == 6;
}

/* These fill in the port of @packet, which starts out zeroed. */
static __always_inline void bloomnf_frame_read4(const struct iphdr *ip, const void *end,
						struct bloomnf_early *packet)
{
	if (unlikely(ip->frag_off & htons(IP_OFFSET)))
		packet->key.meta.port_state = BLOOMNF_LATER_FRAGMENT;
	else
		bloomnf_frame_port((const __be32 *)ip + ip->ihl, end, ip->protocol, packet);
}

static __always_inline void bloomnf_frame_read6(const struct ipv6hdr *ip, const void *end,
						struct bloomnf_early *packet)
{
	packet->port_unknown = !bloomnf_protocol_has_ports(ip->nexthdr) &&
			       ipv6_ext_hdr(ip->nexthdr);
	bloomnf_frame_port(ip + 1, end, ip->nexthdr, packet);
}

#endif /* _BLOOMNF_FRAME_H */
