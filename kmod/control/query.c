// SPDX-License-Identifier: GPL-2.0
/* The verdict changes only at the interfaces, ports and protected addresses that the address's
 * lists name, so it is enough to try those. At the limits that is long work, so it is done on a
 * copy of the policies, and may sleep.
 */
#include <linux/mm.h>
#include <linux/netdevice.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "control/query.h"

/* Few addresses are on more. */
#define USUAL_LISTS 4

/* The bit of a policy is its place in @policies. Each of @by_port has those that match a port,
 * and @protecting those that are for the protected address in hand.
 */
struct trial {
	struct net *net;
	const struct bloomnf_query *query;
	struct bloomnf_masks masks[BLOOMNF_ID_LONGS];
	struct bloomnf_policy *policies;
	struct bloomnf_ids *by_port;
	struct bloomnf_ids protecting;
	u32 nr_policies, nr_ports;
	u32 direction;
	bool has_protected;
};

/* Counts them all, also beyond the @capacity. Takes references only if they fit. */
static void copy_policies(struct trial *trial, const struct bloomnf_listing *listing, u32 capacity)
{
	const struct bloomnf_list *list;
	u32 i;

	trial->nr_policies = 0;
	bloomnf_for_each_list(list, listing->snapshot)
		if (bloomnf_ids_has(&listing->ids, list->id) && trial->nr_policies++ < capacity)
			trial->policies[trial->nr_policies - 1] = list->policy;
	for (i = 0; trial->nr_policies <= capacity && i < trial->nr_policies; i++)
		bloomnf_protected_get(trial->policies[i].protected);
}

static int look_up(struct trial *trial, struct bloomnf_pernet *pernet,
		   const struct bloomnf_prefix *host)
{
	const size_t size = sizeof(*trial->policies) +
			    (BLOOMNF_MAX_PORTS + 1) * sizeof(*trial->by_port);
	const struct bloomnf_query *query = trial->query;
	struct bloomnf_listing listing;
	u32 capacity;
	int err = 0;

	do {
		capacity = max_t(u32, trial->nr_policies, USUAL_LISTS);
		kvfree(trial->by_port);
		trial->by_port = kvmalloc_array(capacity, size, GFP_KERNEL);
		if (!trial->by_port)
			return -ENOMEM;
		trial->policies = (void *)(trial->by_port + capacity * (BLOOMNF_MAX_PORTS + 1));

		rcu_read_lock();
		bloomnf_lookup(&pernet->snapshot, host->family, host->addr, &listing);
		copy_policies(trial, &listing, capacity);
		if (trial->nr_policies <= capacity && query->describe)
			err = query->describe(query->arg, host, host != &query->host, &listing);
		rcu_read_unlock();
	} while (trial->nr_policies > capacity);
	return err;
}

/* Protocol 0 stands for a packet without ports. */
static void add_port(struct trial *trial, u8 protocol, u16 port)
{
	bool may_begin = protocol == IPPROTO_UDP ? !bloomnf_is_ephemeral(trial->net, port) :
						   protocol != IPPROTO_SCTP;
	struct bloomnf_ids *matching = &trial->by_port[trial->nr_ports++];
	const struct bloomnf_policy *policy = trial->policies;
	u32 i;

	*matching = (struct bloomnf_ids){};
	for (i = 0; i < trial->nr_policies; i++, policy++)
		if ((may_begin || !bloomnf_policy_is_stateless(policy)) &&
		    (!policy->nr_ports ||
		     bloomnf_ports_hold(policy->ports, policy->nr_ports, protocol, port)))
			bloomnf_ids_add(matching, i);
	cond_resched();
}

/* Only where a drop list begins to apply, or an allow list ends, can more be dropped. */
static void compile(struct trial *trial)
{
	const struct bloomnf_ports *asked = &trial->query->port, *ports;
	const struct bloomnf_policy *policy;
	u32 i;

	add_port(trial, asked->protocol, asked->first);
	for (i = 0; i < trial->nr_policies; i++) {
		policy = &trial->policies[i];
		bloomnf_masks_add(&trial->masks[BIT_WORD(i)], BIT_MASK(i), policy);
		trial->has_protected |= !!policy->protected;
		for (ports = policy->ports;
		     !asked->protocol && ports < policy->ports + policy->nr_ports; ports++)
			add_port(trial, ports->protocol,
				 policy->action == BLOOMNF_ACTION_ALLOW ? ports->last + 1 :
									  ports->first);
	}
}

static bool drops_a_port(struct trial *trial, const char *name, const struct net_device *partner)
{
	struct bloomnf_ids applying = {};
	struct bloomnf_verdict verdict;
	unsigned long lists;
	u32 i, word;

	for (i = 0; i < trial->nr_policies; i++)
		if (bloomnf_ids_has(&trial->protecting, i) &&
		    bloomnf_policy_direction(&trial->policies[i]) & trial->direction &&
		    bloomnf_scope_covers(&trial->policies[i], name, partner ? partner->name : NULL))
			bloomnf_ids_add(&applying, i);

	for (i = 0; i < trial->nr_ports; i++) {
		verdict = (struct bloomnf_verdict){};
		for (word = 0; word < BITS_TO_LONGS(trial->nr_policies); word++) {
			lists = applying.bits[word] & trial->by_port[i].bits[word];
			bloomnf_verdict_add(&verdict, &trial->masks[word],
					    (struct bloomnf_matches){ lists, lists });
		}
		if (bloomnf_verdict_drops(&verdict))
			return true;
	}
	return false;
}

/* Under the RCU read lock. VRFs count as they are now. */
static bool drops_on_device(struct trial *trial, const char *name)
{
	struct net_device *dev = dev_get_by_name_rcu(trial->net, name), *port;
	struct list_head *iter;
	bool drops;

	/* An alternative name finds a device too, but no scope matches by one. */
	if (!dev || strncmp(dev->name, name, IFNAMSIZ))
		return drops_a_port(trial, name, NULL);
	if (netif_is_l3_slave(dev))
		return drops_a_port(trial, name, netdev_master_upper_dev_get_rcu(dev));

	iter = &dev->adj_list.lower;
	port = netif_is_l3_master(dev) ? netdev_next_lower_dev_rcu(dev, &iter) : NULL;
	do {
		drops = drops_a_port(trial, name, port);
	} while (!drops && port && (port = netdev_next_lower_dev_rcu(dev, &iter)));
	return drops;
}

static bool drops_on_interface(struct trial *trial, const char *name)
{
	bool drops;

	rcu_read_lock();
	drops = drops_on_device(trial, name);
	rcu_read_unlock();
	cond_resched();
	return drops;
}

/* As with ports. */
static bool drops_in_scopes(struct trial *trial, const struct bloomnf_policy *policy)
{
	bool allows = policy->action == BLOOMNF_ACTION_ALLOW;
	const struct bloomnf_scope *scope;
	char name[IFNAMSIZ];

	for (scope = policy->interfaces; scope < policy->interfaces + policy->nr_interfaces;
	     scope++) {
		if (scope->negated != allows)
			continue;
		strscpy(name, scope->name, sizeof(name));
		/* No name has a slash, so that stands for what only the wildcard matches. */
		if (scope->wildcard)
			strlcat(name, "/", sizeof(name));
		if (drops_on_interface(trial, name))
			return true;
	}
	return false;
}

static bool drops_in_direction(struct trial *trial, u8 direction)
{
	const struct bloomnf_query *query = trial->query;
	bool drops;
	u32 i;

	if (query->direction && !(query->direction & direction))
		return false;

	trial->direction = direction;
	drops = drops_on_interface(trial, query->interface ?: "");
	for (i = 0; !drops && !query->interface && i < trial->nr_policies; i++)
		if (bloomnf_policy_direction(&trial->policies[i]) & direction)
			drops = drops_in_scopes(trial, &trial->policies[i]);
	return drops;
}

/* Without @near, it takes the worst: only the allow lists that are for all addresses apply. */
static bool drops_for(struct trial *trial, const struct bloomnf_prefix *near)
{
	const struct bloomnf_policy *policy;
	struct bloomnf_ids protecting = {};
	u32 i;

	for (i = 0; i < trial->nr_policies; i++) {
		policy = &trial->policies[i];
		if (!policy->protected ||
		    (near ? bloomnf_protects(policy->protected, near->family, near->addr) :
			    policy->action != BLOOMNF_ACTION_ALLOW))
			bloomnf_ids_add(&protecting, i);
	}
	cond_resched();
	/* Those were tried last, and dropped nothing. */
	if (!memcmp(&protecting, &trial->protecting, sizeof(protecting)))
		return false;

	trial->protecting = protecting;
	return drops_in_direction(trial, BLOOMNF_DIRECTION_IN) ||
	       drops_in_direction(trial, BLOOMNF_DIRECTION_OUT);
}

/* As with ports. Returns 1 or 0, or an error. */
static int drops_for_any(struct trial *trial, enum bloomnf_family family)
{
	struct bloomnf_prefix near = { .family = family };
	const struct bloomnf_policy *policy;
	struct bloomnf_position pos;
	struct bloomnf_range range;
	bool drops;

	drops = drops_for(trial, NULL);
	if (!drops || !trial->has_protected)
		return drops;
	trial->protecting = (struct bloomnf_ids){};
	if (drops_for(trial, &near))
		return 1;

	for (policy = trial->policies; policy < trial->policies + trial->nr_policies; policy++) {
		pos = (struct bloomnf_position){};
		while (policy->protected && bloomnf_ranges_next(policy->protected->ranges[family],
								family, &pos, &range)) {
			near.addr = policy->action == BLOOMNF_ACTION_ALLOW ?
					    bloomnf_addr_next(range.last) :
					    range.first;
			if (drops_for(trial, &near))
				return 1;
			if (fatal_signal_pending(current))
				return -EINTR;
		}
	}
	return 0;
}

static int lists_block(struct bloomnf_pernet *pernet, const struct bloomnf_query *query,
		       const struct bloomnf_prefix *host)
{
	struct trial trial = { pernet->net, query };
	int result = look_up(&trial, pernet, host);
	u32 i;

	if (!result) {
		compile(&trial);
		result = query->near.len ? drops_for(&trial, &query->near) :
					   drops_for_any(&trial, query->host.family);
	}
	for (i = 0; trial.by_port && i < trial.nr_policies; i++)
		bloomnf_protected_put(trial.policies[i].protected);
	kvfree(trial.by_port);
	return result;
}

/* Returns 1 or 0, or an error. A reply is never dropped where another packet is not. */
int bloomnf_is_blocked(struct bloomnf_pernet *pernet, const struct bloomnf_query *query)
{
	struct bloomnf_prefix ipv4 = { bloomnf_addr_v4(query->host.addr.lo), BLOOMNF_IPV4, 32 };
	int result = lists_block(pernet, query, &query->host);

	if (result < 0 || query->host.family == BLOOMNF_IPV4 ||
	    !bloomnf_embeds_ipv4(query->host.addr))
		return result;
	return lists_block(pernet, query, &ipv4) ?: result;
}
