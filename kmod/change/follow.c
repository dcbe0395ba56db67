// SPDX-License-Identifier: GPL-2.0
#include <linux/inetdevice.h>
#include <linux/rtnetlink.h>
#include <net/addrconf.h>

#include "change/autoban.h"
#include "change/follow.h"
#include "change/upkeep.h"
#include "change/widen.h"

/* Routes that never rest long enough to be followed are read again after this. */
#define UNREST_JIFFIES (600 * HZ)

static int route_event(struct notifier_block *block, unsigned long event, void *info)
{
	struct bloomnf_pernet *pernet = container_of(block, struct bloomnf_pernet, route_notifier);

	if (bloomnf_note_gateways(pernet->gateways, rcu_dereference(pernet->own_networks), event,
				  info))
		mod_delayed_work(system_dfl_wq, &pernet->networks_work, 0);
	return NOTIFY_DONE;
}

int bloomnf_follow_networks(struct bloomnf_pernet *pernet, const struct bloomnf_policy *policy)
{
	struct bloomnf_protected *networks;

	lockdep_assert_held(&pernet->transaction_mutex);
	if (!bloomnf_policy_widens(policy) && !bloomnf_policy_has_rule(policy))
		return 0;

	if (!rcu_access_pointer(pernet->own_networks)) {
		/* Either this finds an address, or its notifier sees the flag. */
		smp_store_mb(pernet->follows_networks, true);
		networks = bloomnf_own_networks(pernet->net, NULL);
		if (!networks)
			return -ENOMEM;
		rcu_assign_pointer(pernet->own_networks, networks);
	}
	if (!bloomnf_policy_has_rule(policy) || pernet->gateways)
		return 0;

	/* Pairs with the worker, which reads the routes. */
	smp_store_release(&pernet->gateways, bloomnf_gateways_alloc());
	mod_delayed_work(system_dfl_wq, &pernet->networks_work, 0);
	return pernet->gateways ? 0 : -ENOMEM;
}

/* Returns whether they have changed. */
static bool update_networks(struct bloomnf_pernet *pernet, struct bloomnf_gateways *gateways)
{
	struct bloomnf_protected *networks, *old;
	const struct bloomnf_snapshot *snapshot;
	const struct bloomnf_list *list;
	bool changed;

	/* A device that goes down announces the end of each address before that has gone. */
	rtnl_lock();
	networks = bloomnf_own_networks(pernet->net, gateways);
	rtnl_unlock();

	mutex_lock(&pernet->transaction_mutex);
	mutex_lock(&pernet->edit_mutex);
	snapshot = bloomnf_locked_snapshot(pernet);
	old = bloomnf_locked_networks(pernet);
	changed = networks && !bloomnf_protected_equal(networks, old);
	if (changed)
		rcu_assign_pointer(pernet->own_networks, networks);
	if (!networks) {
		bloomnf_widen_later(pernet);
	} else if (changed || pernet->lacks_bans) {
		pernet->lacks_bans = false;
		bloomnf_for_each_list(list, snapshot) {
			bloomnf_lift_own_bans(pernet, list);
			bloomnf_widen_list(pernet, list);
		}
	}
	bloomnf_unlock_and_schedule(pernet);
	mutex_unlock(&pernet->transaction_mutex);

	if (changed)
		synchronize_rcu();
	bloomnf_protected_put(changed ? old : networks);
	return changed;
}

static void ignore_routes(struct bloomnf_pernet *pernet)
{
	if (pernet->follows_routes)
		unregister_fib_notifier(pernet->net, &pernet->route_notifier);
	pernet->follows_routes = false;
}

/* A notifier is first shown all routes. A gateway may have left the networks of the addresses. */
static void read_routes(struct bloomnf_pernet *pernet)
{
	ignore_routes(pernet);
	pernet->route_notifier.notifier_call = route_event;
	pernet->follows_routes = !register_fib_notifier(pernet->net, &pernet->route_notifier, NULL,
							NULL);
	if (!pernet->follows_routes)
		queue_delayed_work(system_dfl_wq, &pernet->networks_work, UNREST_JIFFIES);
}

void bloomnf_networks_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     networks_work);
	/* See bloomnf_follow_networks(). */
	struct bloomnf_gateways *gateways = smp_load_acquire(&pernet->gateways);
	bool changed;

	if (READ_ONCE(pernet->is_dying))
		return;
	changed = update_networks(pernet, gateways);
	if (!gateways || (!changed && pernet->follows_routes))
		return;
	read_routes(pernet);
	/* An automatic ban waits for this run, but not for the next. */
	update_networks(pernet, gateways);
}

/* For a namespace that is dying. The worker and the notifier start each other. */
void bloomnf_stop_following(struct bloomnf_pernet *pernet)
{
	cancel_delayed_work_sync(&pernet->networks_work);
	ignore_routes(pernet);
	cancel_delayed_work_sync(&pernet->networks_work);
	kvfree(pernet->gateways);
	bloomnf_protected_put(rcu_dereference_protected(pernet->own_networks, true));
}

/* A dying namespace loses its devices before its state. */
static int networks_changed(const struct net_device *dev)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(dev_net(dev));

	/* Pairs with bloomnf_follow_networks(). */
	smp_mb();
	if (READ_ONCE(pernet->follows_networks))
		mod_delayed_work(system_dfl_wq, &pernet->networks_work, 0);
	return NOTIFY_DONE;
}

static int ipv4_event(struct notifier_block *block, unsigned long event, void *ifa)
{
	return networks_changed(((struct in_ifaddr *)ifa)->ifa_dev->dev);
}

static int ipv6_event(struct notifier_block *block, unsigned long event, void *ifa)
{
	return networks_changed(((struct inet6_ifaddr *)ifa)->idev->dev);
}

static struct notifier_block ipv4_notifier = { .notifier_call = ipv4_event };
static struct notifier_block ipv6_notifier = { .notifier_call = ipv6_event };

int __init bloomnf_follow_register(void)
{
	int err = register_inetaddr_notifier(&ipv4_notifier);

	if (err)
		return err;

	err = register_inet6addr_notifier(&ipv6_notifier);
	if (err)
		unregister_inetaddr_notifier(&ipv4_notifier);
	return err;
}

void bloomnf_follow_unregister(void)
{
	unregister_inet6addr_notifier(&ipv6_notifier);
	unregister_inetaddr_notifier(&ipv4_notifier);
}
