// SPDX-License-Identifier: GPL-2.0
/* Bogon lists hold 0.0.0.0/8, private networks and fe80::/10. DHCP, neighbour
 * discovery and MLD come from those addresses, and must still get through.
 */
#include <linux/icmpv6.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ipv6.h>
#include <net/ndisc.h>

#include "datapath/exempt.h"

#define DHCP_SERVER_PORT 67
#define DHCP_CLIENT_PORT 68
#define DHCPV6_CLIENT_PORT 546
#define DHCPV6_SERVER_PORT 547

static bool has_ports(const struct sk_buff *skb, int offset, u16 source, u16 dest)
{
	const struct udphdr *udp;
	struct udphdr copy;

	udp = skb_header_pointer(skb, offset, sizeof(copy), &copy);
	return udp && udp->source == htons(source) && udp->dest == htons(dest);
}

static bool is_local_ipv4(__be32 addr)
{
	return ipv4_is_private_10(addr) || ipv4_is_private_172(addr) || ipv4_is_private_192(addr) ||
	       ipv4_is_linklocal_169(addr);
}

static bool is_exempt_ipv4(const struct sk_buff *skb)
{
	int offset = skb_network_offset(skb) + ip_hdr(skb)->ihl * 4;
	const struct iphdr *ip = ip_hdr(skb);

	if (ip->protocol != IPPROTO_UDP || ip->frag_off & htons(IP_OFFSET))
		return false;
	if (!ip->saddr && has_ports(skb, offset, DHCP_CLIENT_PORT, DHCP_SERVER_PORT))
		return true;
	return (!ip->saddr || is_local_ipv4(ip->saddr)) &&
	       has_ports(skb, offset, DHCP_SERVER_PORT, DHCP_CLIENT_PORT);
}

/* DHCPv6 fixes only the destination port; a sender may use any source port. */
static bool is_dhcpv6(const struct sk_buff *skb, int offset)
{
	const struct udphdr *udp;
	struct udphdr copy;

	udp = skb_header_pointer(skb, offset, sizeof(copy), &copy);
	return udp &&
	       (udp->dest == htons(DHCPV6_CLIENT_PORT) || udp->dest == htons(DHCPV6_SERVER_PORT));
}

static bool is_mld_or_ndisc(const struct sk_buff *skb, int offset)
{
	const u8 *type;
	u8 copy;

	type = skb_header_pointer(skb, offset, sizeof(copy), &copy);
	if (!type)
		return false;

	switch (*type) {
	case ICMPV6_MGM_QUERY:
	case ICMPV6_MGM_REPORT:
	case ICMPV6_MGM_REDUCTION:
	case ICMPV6_MLD2_REPORT:
	case NDISC_ROUTER_SOLICITATION:
	case NDISC_ROUTER_ADVERTISEMENT:
	case NDISC_NEIGHBOUR_SOLICITATION:
	case NDISC_NEIGHBOUR_ADVERTISEMENT:
	case NDISC_REDIRECT:
		return true;
	}
	return false;
}

static bool is_exempt_ipv6(const struct sk_buff *skb)
{
	const struct ipv6hdr *ip = ipv6_hdr(skb);
	u8 protocol = ip->nexthdr;
	__be16 frag_off;
	int offset;

	if ((ip->saddr.s6_addr32[0] & htonl(0xffc00000)) != htonl(0xfe800000) &&
	    !ipv6_addr_any(&ip->saddr))
		return false;

	offset = ipv6_skip_exthdr(skb, skb_network_offset(skb) + sizeof(*ip), &protocol, &frag_off);
	if (offset < 0 || frag_off & htons(IP6_OFFSET))
		return false;

	if (protocol == IPPROTO_ICMPV6)
		return is_mld_or_ndisc(skb, offset);
	return protocol == IPPROTO_UDP && is_dhcpv6(skb, offset);
}

bool bloomnf_is_exempt(const struct sk_buff *skb, const struct nf_hook_state *state)
{
	/* Under a VRF, local traffic loops through the VRF's own device. */
	if (state->in->flags & IFF_LOOPBACK || skb->pkt_type == PACKET_LOOPBACK)
		return true;
	return state->pf == NFPROTO_IPV4 ? is_exempt_ipv4(skb) : is_exempt_ipv6(skb);
}
