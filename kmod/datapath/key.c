// SPDX-License-Identifier: GPL-2.0
#include "datapath/conntrack.h"
#include "datapath/key.h"

struct bloomnf_transport bloomnf_find_transport(const struct sk_buff *skb, u8 pf)
{
	struct bloomnf_transport transport = { .offset = skb_network_offset(skb) };
	__be16 frag_off;
	bool is_later;

	if (pf == NFPROTO_IPV4) {
		transport.protocol = ip_hdr(skb)->protocol;
		transport.offset += ip_hdrlen(skb);
		is_later = ip_hdr(skb)->frag_off & htons(IP_OFFSET);
	} else {
		transport.protocol = ipv6_hdr(skb)->nexthdr;
		transport.offset = ipv6_skip_exthdr(skb, transport.offset + sizeof(struct ipv6hdr),
						    &transport.protocol, &frag_off);
		is_later = frag_off & htons(IP6_OFFSET);
	}

	if (is_later)
		transport.port_state = BLOOMNF_LATER_FRAGMENT;
	else if (transport.offset < 0)
		transport.port_state = BLOOMNF_HIDDEN_PORT;
	else if (bloomnf_protocol_has_ports(transport.protocol))
		transport.port_state = BLOOMNF_HAS_PORT;
	return transport;
}

void bloomnf_read_port(const struct sk_buff *skb, const struct nf_hook_state *state,
		       struct bloomnf_meta *meta)
{
	struct bloomnf_transport transport = bloomnf_find_transport(skb, state->pf);
	const __be16 *ports;
	__be16 copy[2];

	meta->port_state = transport.port_state;
	if (transport.port_state != BLOOMNF_HAS_PORT)
		return;

	ports = skb_header_pointer(skb, transport.offset, sizeof(copy), copy);
	if (!ports) {
		meta->port_state = BLOOMNF_HIDDEN_PORT;
		return;
	}
	meta->protocol = transport.protocol;
	meta->port = ntohs(bloomnf_is_inbound(state) ?
				   bloomnf_port_on_arrival(skb, transport.protocol, ports[1]) :
				   ports[1]);
}
