// SPDX-License-Identifier: GPL-2.0
/* The stack has checked and pulled no IP header yet, and taken off only the outer VLAN tag. */
#include <linux/bpf.h>
#include <linux/if_vlan.h>
#include <net/xfrm.h>

#include "datapath/enforce.h"
#include "datapath/hooks.h"

static __always_inline unsigned int filter(struct bloomnf_pernet *pernet,
					   struct bloomnf_packet *packet,
					   enum bloomnf_family family)
{
	struct ipv6hdr copy __uninitialized;

	packet->family = family;
	packet->ip = skb_header_pointer(packet->skb, packet->tags_len, bloomnf_ip_size(family),
					&copy);
	if (!packet->ip || !bloomnf_ip_is_valid(family, packet->ip))
		return NF_ACCEPT;
	return bloomnf_filter(pernet, packet);
}

static noinline unsigned int filter_frame(struct bloomnf_pernet *pernet, struct sk_buff *skb,
					  const struct nf_hook_state *state)
{
	struct bloomnf_packet packet = { .skb = skb, .state = state, .stage = BLOOMNF_INGRESS };
	__be16 protocol = skb->protocol;
	const struct vlan_hdr *tag;
	struct vlan_hdr copy;

	for (; eth_type_vlan(protocol); packet.tags_len += VLAN_HLEN) {
		tag = skb_header_pointer(skb, packet.tags_len, sizeof(copy), &copy);
		protocol = tag ? tag->h_vlan_encapsulated_proto : 0;
	}
	if (protocol == htons(ETH_P_IP))
		return filter(pernet, &packet, BLOOMNF_IPV4);
	if (protocol == htons(ETH_P_IPV6))
		return filter(pernet, &packet, BLOOMNF_IPV6);
	return NF_ACCEPT;
}

/* Nothing tells of a program that is taken off, so each packet looks. A user's own program
 * may have the same name, but needs BTF to call the module.
 */
static bool has_our_program(const struct net_device *dev)
{
	const struct bpf_prog *program = READ_ONCE(dev->xdp_state[XDP_MODE_DRV].prog);

	return program && !program->aux->btf &&
	       !memcmp(program->aux->name, BLOOMNF_XDP_PROGRAM, sizeof(BLOOMNF_XDP_PROGRAM));
}

/* XDP gives the same verdict as this hook, on a frame that it has seen whole, as it is now, and on
 * this device. IPsec and tc bring others, and a device may leave its program to those below it.
 */
static bool has_passed_xdp(const struct sk_buff *skb, const struct net_device *dev)
{
	return has_our_program(dev) && !skb_is_nonlinear(skb) && !secpath_exists(skb) &&
	       !skb_is_redirected(skb) && !bloomnf_has_tc_ingress(dev) &&
	       list_empty(&dev->adj_list.lower);
}

unsigned int bloomnf_ingress_hook(void *pernet, struct sk_buff *skb,
				  const struct nf_hook_state *state)
{
	if (has_passed_xdp(skb, state->in))
		return NF_ACCEPT;
	return filter_frame(pernet, skb, state);
}
