// SPDX-License-Identifier: GPL-2.0
/* Bogon lists hold 0.0.0.0/8, private networks and fe80::/10. DHCP, neighbour
 * discovery and MLD come from those addresses, and must still get through. So must
 * their answers, which go there or to broadcast and multicast addresses.
 */
#include <linux/icmpv6.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ipv6.h>
#include <net/ndisc.h>

#include "datapath/exempt.h"
#include "datapath/key.h"

static bool has_ports(const struct sk_buff *skb, int offset, u16 source, u16 dest)
{
	const struct udphdr *udp;
	struct udphdr copy;

	udp = skb_header_pointer(skb, offset, sizeof(copy), &copy);
	return udp && udp->source == htons(source) && udp->dest == htons(dest);
}

static bool is_exempt_ipv4(const struct sk_buff *skb, bool inbound)
{
	__be32 addr = inbound ? ip_hdr(skb)->saddr : ip_hdr(skb)->daddr;
	bool is_nobody = inbound ? !addr : ipv4_is_lbcast(addr);
	struct bloomnf_transport udp;

	if (!is_nobody && !bloomnf_is_local_ipv4(addr))
		return false;
	udp = bloomnf_find_transport(skb, NFPROTO_IPV4);
	if (udp.port_state != BLOOMNF_HAS_PORT || udp.protocol != IPPROTO_UDP)
		return false;
	return has_ports(skb, udp.offset, DHCP_SERVER_PORT, DHCP_CLIENT_PORT) ||
	       ((is_nobody || !inbound) &&
		has_ports(skb, udp.offset, DHCP_CLIENT_PORT, DHCP_SERVER_PORT));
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

static bool is_exempt_ipv6(const struct sk_buff *skb, bool inbound)
{
	const struct in6_addr *addr = inbound ? &ipv6_hdr(skb)->saddr : &ipv6_hdr(skb)->daddr;
	struct bloomnf_transport transport;

	if ((addr->s6_addr32[0] & htonl(0xffc00000)) != htonl(0xfe800000) &&
	    !(inbound ? ipv6_addr_any(addr) : ipv6_addr_is_multicast(addr)))
		return false;

	transport = bloomnf_find_transport(skb, NFPROTO_IPV6);
	if (transport.port_state == BLOOMNF_NO_PORT)
		return transport.protocol == IPPROTO_ICMPV6 &&
		       is_mld_or_ndisc(skb, transport.offset);
	return transport.port_state == BLOOMNF_HAS_PORT && transport.protocol == IPPROTO_UDP &&
	       is_dhcpv6(skb, transport.offset);
}

/* Neighbours need this to exchange replies, but it is not tracked. No router passes it on. */
bool bloomnf_resolves_neighbour(const struct sk_buff *skb, u8 pf)
{
	const u8 *type;
	u8 copy;

	if (pf != NFPROTO_IPV6 || ipv6_hdr(skb)->hop_limit != 255 ||
	    ipv6_hdr(skb)->nexthdr != IPPROTO_ICMPV6)
		return false;
	type = skb_header_pointer(skb, skb_network_offset(skb) + sizeof(struct ipv6hdr), 1, &copy);
	return type &&
	       (*type == NDISC_NEIGHBOUR_SOLICITATION || *type == NDISC_NEIGHBOUR_ADVERTISEMENT);
}

bool bloomnf_is_exempt(const struct sk_buff *skb, const struct nf_hook_state *state)
{
	bool inbound = bloomnf_is_inbound(state);

	if (bloomnf_is_looped(skb, bloomnf_device_of(skb, state), inbound))
		return true;
	return state->pf == NFPROTO_IPV4 ? is_exempt_ipv4(skb, inbound) :
					   is_exempt_ipv6(skb, inbound);
}
