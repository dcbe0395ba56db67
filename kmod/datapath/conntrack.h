/* SPDX-License-Identifier: GPL-2.0 */
/* All that the module takes from connection tracking, which it does not link to. */
#ifndef _BLOOMNF_CONNTRACK_H
#define _BLOOMNF_CONNTRACK_H

#include <linux/netfilter/nf_conntrack_common.h>

#include "datapath/packet.h"
#include "state/pernet.h"

int bloomnf_conntrack_get(struct net *net, struct netlink_ext_ack *extack);
void bloomnf_conntrack_put(struct net *net);

/* After tracking. */
enum ip_conntrack_info bloomnf_tracked_state(const struct sk_buff *skb);
bool bloomnf_is_tracked_as_reply(const struct sk_buff *skb);
bool bloomnf_is_reply(const struct bloomnf_packet *packet);
const __be32 *bloomnf_original_destination(const struct sk_buff *skb, const __be32 *destination);
__be16 bloomnf_original_port(const struct bloomnf_packet *packet,
			     const struct bloomnf_transport *transport);
void bloomnf_note_zone(struct bloomnf_pernet *pernet, const struct sk_buff *skb);

/* At an early hook. */
bool bloomnf_can_foresee_tracking(const struct bloomnf_pernet *pernet,
				  const struct net_device *dev);
bool bloomnf_may_be_reply(const struct bloomnf_pernet *pernet, const struct bloomnf_packet *packet);

#endif /* _BLOOMNF_CONNTRACK_H */
