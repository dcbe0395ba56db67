// SPDX-License-Identifier: GPL-2.0
#include <linux/netdevice.h>

#include "core/evaluate.h"

static bool drops(const struct bloomnf_holders *holders, const char *interface,
		  const struct net_device *vrf_peer)
{
	const struct bloomnf_meta meta = { interface, vrf_peer ? vrf_peer->name : NULL };

	return bloomnf_evaluate(holders, &meta, NULL, NULL).drop;
}

/* Tries each key that the hook would make for a packet on @interface. */
static bool drops_on(struct net *net, const struct bloomnf_holders *holders, const char *interface)
{
	struct net_device *dev = dev_get_by_name_rcu(net, interface), *port;
	struct list_head *iter;

	/* An alternative name finds a device too, but no scope matches by one. */
	if (!dev || strncmp(dev->name, interface, IFNAMSIZ))
		return drops(holders, interface, NULL);
	if (netif_is_l3_slave(dev))
		return drops(holders, interface, netdev_master_upper_dev_get_rcu(dev));

	iter = &dev->adj_list.lower;
	port = netif_is_l3_master(dev) ? netdev_next_lower_dev_rcu(dev, &iter) : NULL;
	do {
		if (drops(holders, interface, port))
			return true;
	} while (port && (port = netdev_next_lower_dev_rcu(dev, &iter)));
	return false;
}

/* Whether some interface drops the address. It need not exist; VRFs count as they are now. */
bool bloomnf_is_blocked(struct net *net, const struct bloomnf_holders *holders)
{
	const struct bloomnf_list *list;
	u32 i;

	if (drops(holders, "", NULL))
		return true;

	/* The other interfaces worth trying are those that a drop list with it names. */
	bloomnf_for_each_list(list, holders->snapshot) {
		if (list->policy.action != BLOOMNF_ACTION_DROP ||
		    !bloomnf_ids_has(&holders->ids, list->id))
			continue;
		for (i = 0; i < list->policy.nr_interfaces; i++)
			if (drops_on(net, holders, list->policy.interfaces[i]))
				return true;
	}
	return false;
}
