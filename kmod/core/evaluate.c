// SPDX-License-Identifier: GPL-2.0
#include <linux/netdevice.h>

#include "core/evaluate.h"

static bool drops(const struct bloomnf_snapshot *snapshot, const struct bloomnf_prefix *host,
		  const char *interface, const struct net_device *vrf_peer)
{
	const struct bloomnf_key key = {
		.source = host->addr,
		.family = host->family,
		.meta = { interface, vrf_peer ? vrf_peer->name : NULL },
	};

	return bloomnf_evaluate(snapshot, &key, NULL, NULL).drop;
}

/* Tries each key that the hook would make for a packet on @interface. */
static bool drops_on(struct net *net, const struct bloomnf_snapshot *snapshot,
		     const struct bloomnf_prefix *host, const char *interface)
{
	struct net_device *dev = dev_get_by_name_rcu(net, interface), *port;
	struct list_head *iter;

	/* An alternative name finds a device too, but no scope matches by one. */
	if (!dev || strncmp(dev->name, interface, IFNAMSIZ))
		return drops(snapshot, host, interface, NULL);
	if (netif_is_l3_slave(dev))
		return drops(snapshot, host, interface, netdev_master_upper_dev_get_rcu(dev));

	iter = &dev->adj_list.lower;
	port = netif_is_l3_master(dev) ? netdev_next_lower_dev_rcu(dev, &iter) : NULL;
	do {
		if (drops(snapshot, host, interface, port))
			return true;
	} while (port && (port = netdev_next_lower_dev_rcu(dev, &iter)));
	return false;
}

/* Whether @host is dropped on some interface. It need not exist; VRFs count as they are now. */
bool bloomnf_is_blocked(struct net *net, const struct bloomnf_snapshot *snapshot,
			const struct bloomnf_prefix *host)
{
	const struct bloomnf_list *list;
	struct bloomnf_ids ids;
	u32 i;

	if (drops(snapshot, host, "", NULL))
		return true;

	/* The other interfaces worth trying are those that a drop list with @host names. */
	bloomnf_lookup(snapshot, host->family, host->addr, &ids);
	bloomnf_for_each_list(list, snapshot) {
		if (list->policy.action != BLOOMNF_ACTION_DROP || !bloomnf_ids_has(&ids, list->id))
			continue;
		for (i = 0; i < list->policy.nr_interfaces; i++)
			if (drops_on(net, snapshot, host, list->policy.interfaces[i]))
				return true;
	}
	return false;
}
