/* SPDX-License-Identifier: GPL-2.0 */
/* All that the module takes from connection tracking, which it does not link to. */
#ifndef _BLOOMNF_CONNTRACK_H
#define _BLOOMNF_CONNTRACK_H

#include <linux/netlink.h>
#include <linux/skbuff.h>

int bloomnf_conntrack_get(struct net *net, struct netlink_ext_ack *extack);
void bloomnf_conntrack_put(struct net *net);

bool bloomnf_is_reply(const struct sk_buff *skb);
__be16 bloomnf_port_on_arrival(const struct sk_buff *skb, u8 protocol, __be16 port);

#endif /* _BLOOMNF_CONNTRACK_H */
