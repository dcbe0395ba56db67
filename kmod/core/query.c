// SPDX-License-Identifier: GPL-2.0
/* The verdict changes only at the interfaces and ports that the address's lists name, so it is
 * enough to try those. Each try_*() returns 1 at the first drop, else 0, or an error.
 */
#include <linux/netdevice.h>

#include "core/query.h"

/* All this is under the RCU read lock. Two lists that use every limit need 8,580. */
#define MAX_TRIES 16384

struct trial {
	struct net *net;
	const struct bloomnf_holders *holders;
	const struct bloomnf_query *query;
	struct bloomnf_meta meta;
	u32 tries;
};

static bool can_decide(const struct trial *trial, const struct bloomnf_list *list)
{
	return bloomnf_ids_has(&trial->holders->ids, list->id) &&
	       (list->policy.action == BLOOMNF_ACTION_DROP ||
		list->policy.action == BLOOMNF_ACTION_ALLOW);
}

static int try_port(struct trial *trial, u8 protocol, u32 port)
{
	if (port > U16_MAX)
		return 0;
	if (++trial->tries > MAX_TRIES)
		return -E2BIG;

	trial->meta.port_state = protocol ? BLOOMNF_HAS_PORT : BLOOMNF_NO_PORT;
	trial->meta.protocol = protocol;
	trial->meta.port = port;
	return bloomnf_evaluate(trial->holders, &trial->meta, NULL, NULL).drop;
}

/* A run of dropped ports begins with a drop list's range, or after an allow list's. */
static int try_ports(struct trial *trial, const struct net_device *other_interface)
{
	const struct bloomnf_ports *ports = &trial->query->port;
	const struct bloomnf_list *list;
	int result;
	u32 i;

	trial->meta.other_interface = other_interface ? other_interface->name : NULL;
	result = try_port(trial, ports->protocol, ports->first);
	if (ports->protocol)
		return result;

	bloomnf_for_each_list(list, trial->holders->snapshot) {
		for (i = 0; !result && i < list->policy.nr_ports && can_decide(trial, list); i++) {
			ports = &list->policy.ports[i];
			result = try_port(trial, ports->protocol,
					  list->policy.action == BLOOMNF_ACTION_DROP ?
						  ports->first :
						  ports->last + 1);
		}
	}
	return result;
}

/* The interface need not exist. VRFs count as they are now. */
static int try_interface(struct trial *trial, const char *name)
{
	struct net_device *dev = dev_get_by_name_rcu(trial->net, name), *port;
	struct list_head *iter;
	int result;

	trial->meta.interface = name;
	/* An alternative name finds a device too, but no scope matches by one. */
	if (!dev || strncmp(dev->name, name, IFNAMSIZ))
		return try_ports(trial, NULL);
	if (netif_is_l3_slave(dev))
		return try_ports(trial, netdev_master_upper_dev_get_rcu(dev));

	iter = &dev->adj_list.lower;
	port = netif_is_l3_master(dev) ? netdev_next_lower_dev_rcu(dev, &iter) : NULL;
	do {
		result = try_ports(trial, port);
	} while (!result && port && (port = netdev_next_lower_dev_rcu(dev, &iter)));
	return result;
}

/* No name has a slash, so that stands for what only the wildcard matches. */
static int try_scope(struct trial *trial, const struct bloomnf_scope *scope)
{
	char name[IFNAMSIZ];

	strscpy(name, scope->name, sizeof(name));
	if (scope->wildcard)
		strlcat(name, "/", sizeof(name));
	return try_interface(trial, name);
}

static int try_direction(struct trial *trial, u8 direction)
{
	const struct bloomnf_list *list;
	int result;
	u32 i;

	trial->meta.direction = direction;
	result = try_interface(trial, trial->query->interface ?: "");
	if (trial->query->interface)
		return result;

	bloomnf_for_each_list(list, trial->holders->snapshot)
		for (i = 0; !result && i < list->policy.nr_interfaces && can_decide(trial, list);
		     i++)
			result = try_scope(trial, &list->policy.interfaces[i]);
	return result;
}

/* Returns 1 or 0, or an error. A reply is never dropped where another packet is not. */
int bloomnf_is_blocked(struct net *net, const struct bloomnf_holders *holders,
		       const struct bloomnf_query *query, struct netlink_ext_ack *extack)
{
	struct trial trial = { net, holders, query };
	const struct bloomnf_list *list;
	u32 directions = 0;
	int result = 0;

	bloomnf_for_each_list(list, holders->snapshot)
		if (can_decide(&trial, list) && list->policy.action == BLOOMNF_ACTION_DROP)
			directions |= bloomnf_policy_direction(&list->policy);
	directions &= query->direction ?: BLOOMNF_DIRECTION_BOTH;

	if (directions & BLOOMNF_DIRECTION_IN)
		result = try_direction(&trial, BLOOMNF_DIRECTION_IN);
	if (!result && directions & BLOOMNF_DIRECTION_OUT)
		result = try_direction(&trial, BLOOMNF_DIRECTION_OUT);
	if (result < 0)
		NL_SET_ERR_MSG(extack, "too many combinations; ask about one interface or port");
	return result;
}
