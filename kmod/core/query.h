/* SPDX-License-Identifier: GPL-2.0 */
/* Whether an address is blocked: whether some packet from it or to it would be dropped. */
#ifndef _BLOOMNF_QUERY_H
#define _BLOOMNF_QUERY_H

#include <net/net_namespace.h>

#include "core/evaluate.h"

/* Narrows the packets in question. What is zero does not. */
struct bloomnf_query {
	u32 direction;
	const char *interface;
	struct bloomnf_ports port;
};

int bloomnf_is_blocked(struct net *net, const struct bloomnf_holders *holders,
		       const struct bloomnf_query *query, struct netlink_ext_ack *extack);

#endif /* _BLOOMNF_QUERY_H */
