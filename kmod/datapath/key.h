/* SPDX-License-Identifier: GPL-2.0 */
/* From a packet at a netfilter hook to its key. */
#ifndef _BLOOMNF_KEY_H
#define _BLOOMNF_KEY_H

#include <linux/netfilter.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "core/evaluate.h"

/* The names in the key last as long as the caller's RCU read lock. */
static __always_inline struct bloomnf_key bloomnf_key_of(const struct sk_buff *skb,
							 const struct nf_hook_state *state,
							 enum bloomnf_family family,
							 struct bloomnf_addr source)
{
	const struct net_device *peer = NULL;

	if (unlikely(netif_is_l3_slave(state->in)))
		peer = netdev_master_upper_dev_get_rcu(state->in);
	else if (unlikely(netif_is_l3_master(state->in)))
		peer = dev_get_by_index_rcu(state->net, state->pf == NFPROTO_IPV4 ?
								IPCB(skb)->iif :
								IP6CB(skb)->iif);

	return (struct bloomnf_key){ source,
				     family,
				     { state->in->name, peer ? peer->name : NULL } };
}

#endif /* _BLOOMNF_KEY_H */
