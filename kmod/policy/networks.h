/* SPDX-License-Identifier: GPL-2.0 */
/* What no widened or automatic ban may cover. */
#ifndef _BLOOMNF_NETWORKS_H
#define _BLOOMNF_NETWORKS_H

#include <net/fib_notifier.h>
#include <net/net_namespace.h>

#include "policy/protected.h"

#define BLOOMNF_MAX_GATEWAYS 1024

/* The latest gateways that lay in no network of an address, such as those of onlink routes. To
 * forget one would take a count of its routes.
 */
struct bloomnf_gateways {
	spinlock_t lock; /* guards the rest */
	u32 nr_seen;
	struct bloomnf_prefix ring[BLOOMNF_MAX_GATEWAYS];
};

struct bloomnf_gateways *bloomnf_gateways_alloc(void);
bool bloomnf_note_gateways(struct bloomnf_gateways *gateways, const struct bloomnf_protected *known,
			   enum fib_event_type event, struct fib_notifier_info *info);

/* The networks in which a namespace has an address, those that stand for all of IPv4, and its
 * @gateways unless that is NULL. Returns NULL without memory.
 */
struct bloomnf_protected *bloomnf_own_networks(struct net *net, struct bloomnf_gateways *gateways);

#endif /* _BLOOMNF_NETWORKS_H */
