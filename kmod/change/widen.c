// SPDX-License-Identifier: GPL-2.0
#include <linux/inetdevice.h>
#include <linux/rtnetlink.h>
#include <linux/sizes.h>
#include <net/addrconf.h>

#include "change/schedule.h"
#include "change/widen.h"
#include "policy/networks.h"
#include "util/memory.h"

#define RETRY_JIFFIES (10 * HZ)

int bloomnf_widen_prepare(struct bloomnf_pernet *pernet, const struct bloomnf_policy *policy)
{
	lockdep_assert_held(&pernet->transaction_mutex);
	if (!bloomnf_policy_widens(policy) || pernet->own_networks)
		return 0;

	/* Either this finds an address, or its notifier sees the flag. */
	smp_store_mb(pernet->follows_networks, true);
	mutex_lock(&pernet->edit_mutex);
	pernet->own_networks = bloomnf_own_networks(pernet->net);
	mutex_unlock(&pernet->edit_mutex);
	return pernet->own_networks ? 0 : -ENOMEM;
}

/* Returns whether @offender stands for a wider prefix, and gives that. */
static bool find_ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		     const struct bloomnf_prefix *offender, struct bloomnf_prefix *ban)
{
	unsigned int len;

	for (len = list->policy.widen[offender->family]; len && len < offender->len; len++) {
		*ban = bloomnf_prefix_of(offender->family, offender->addr, len);
		if (!bloomnf_ranges_overlap(pernet->own_networks->ranges[ban->family], ban))
			return true;
	}
	return false;
}

static void try_again_later(struct bloomnf_pernet *pernet)
{
	pernet->lacks_bans = true;
	if (!pernet->is_dying)
		queue_delayed_work(system_dfl_wq, &pernet->widen_work, RETRY_JIFFIES);
}

/* A list that is being restored is in no snapshot yet, and gets a prefilter of its own. */
static struct bloomnf_entry *new_ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
				     const struct bloomnf_prefix *wide)
{
	const struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	bool is_live = snapshot->table == list->widened->table;
	s64 left = bloomnf_quota_left(&pernet->quota, snapshot, false);

	if (left <= (s64)(is_live ? 0 : list->widened->price) ||
	    (list->widened->count % SZ_1K == SZ_1K - 1 && !bloomnf_system_can_spare(SZ_1M)) ||
	    bloomnf_entries_insert(list->widened, wide, false))
		return NULL;
	if (is_live)
		bloomnf_edit_add_keys(pernet, wide);
	return bloomnf_entries_find(list->widened, wide);
}

static void extend_ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		       struct bloomnf_entry *offender)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(offender), wide;
	s64 expiry = atomic64_read(&offender->expiry);
	struct bloomnf_entry *ban;

	if (!find_ban(pernet, list, &prefix, &wide))
		return;
	ban = bloomnf_entries_find(list->widened, &wide) ?: new_ban(pernet, list, &wide);
	if (!ban)
		try_again_later(pernet);
	else if (atomic64_read(&ban->expiry) < expiry)
		bloomnf_entries_set_expiry(list->widened, ban, expiry);
}

/* Makes it end with the last entry that stands for it, or at once if none does. */
static void shorten_ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			struct bloomnf_entry *ban)
{
	struct bloomnf_prefix wide = bloomnf_entry_prefix(ban), prefix, theirs;
	const struct bloomnf_entry *entry = bloomnf_entries_seek(list->added, &wide);
	s64 expiry = BLOOMNF_RESERVED;

	for (; entry && expiry < atomic64_read(&ban->expiry); entry = bloomnf_entry_next(entry)) {
		prefix = bloomnf_entry_prefix(entry);
		if (!bloomnf_prefix_cmp(&prefix, &wide))
			continue;
		/* What holds for the first entry within holds for all. */
		if (!bloomnf_prefix_overlaps(&prefix, &wide) ||
		    (expiry == BLOOMNF_RESERVED &&
		     (!find_ban(pernet, list, &prefix, &theirs) || theirs.len != wide.len)))
			break;
		expiry = max(expiry, atomic64_read(&entry->expiry));
		cond_resched();
	}
	if (expiry == BLOOMNF_RESERVED)
		bloomnf_edit_remove(pernet, list->widened, ban);
	else
		bloomnf_entries_set_expiry(list->widened, ban, expiry);
}

/* After bloomnf_edit_add(), as a part of the same request. */
void bloomnf_widen_added(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			 const struct bloomnf_batch *batch)
{
	u32 i;

	lockdep_assert_held(&pernet->edit_mutex);
	for (i = 0; bloomnf_policy_widens(&list->policy) && i < batch->count; i++) {
		extend_ban(pernet, list, bloomnf_entries_find(list->added, &batch->prefixes[i]));
		cond_resched();
	}
}

/* After the entries have been removed, as a part of the same request. */
void bloomnf_widen_deleted(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			   const struct bloomnf_batch *sorted)
{
	struct bloomnf_prefix wide, done = {};
	struct bloomnf_entry *ban;
	u32 i;

	lockdep_assert_held(&pernet->edit_mutex);
	for (i = 0; list->widened->count && i < sorted->count; i++) {
		cond_resched();
		if (!find_ban(pernet, list, &sorted->prefixes[i], &wide) ||
		    !bloomnf_prefix_cmp(&wide, &done))
			continue;
		ban = bloomnf_entries_find(list->widened, &wide);
		if (ban)
			shorten_ban(pernet, list, ban);
		done = wide;
	}
}

/* Works them all out again. The new ones come first, so what stays banned has no gap. */
void bloomnf_widen_list(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	lockdep_assert_held(&pernet->edit_mutex);
	if (bloomnf_policy_widens(&list->policy))
		bloomnf_edit_walk(pernet, list, list->added, extend_ban);
	bloomnf_edit_walk(pernet, list, list->widened, shorten_ban);
}

void bloomnf_widen_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     widen_work);
	const struct bloomnf_snapshot *snapshot;
	struct bloomnf_protected *networks;
	const struct bloomnf_list *list;

	/* A device that goes down announces the end of each address before that has gone. */
	rtnl_lock();
	networks = bloomnf_own_networks(pernet->net);
	rtnl_unlock();

	mutex_lock(&pernet->transaction_mutex);
	mutex_lock(&pernet->edit_mutex);
	snapshot = bloomnf_locked_snapshot(pernet);
	if (!networks) {
		try_again_later(pernet);
	} else if (pernet->lacks_bans || !bloomnf_protected_equal(networks, pernet->own_networks)) {
		swap(networks, pernet->own_networks);
		pernet->lacks_bans = false;
		bloomnf_for_each_list(list, snapshot)
			bloomnf_widen_list(pernet, list);
	}
	bloomnf_unlock_and_schedule(pernet);
	mutex_unlock(&pernet->transaction_mutex);
	bloomnf_protected_put(networks);
}

/* A dying namespace loses its devices before its state. */
static int networks_changed(const struct net_device *dev)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(dev_net(dev));

	/* Pairs with bloomnf_widen_prepare(). */
	smp_mb();
	if (READ_ONCE(pernet->follows_networks))
		mod_delayed_work(system_dfl_wq, &pernet->widen_work, 0);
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

int __init bloomnf_widen_register(void)
{
	int err = register_inetaddr_notifier(&ipv4_notifier);

	if (err)
		return err;

	err = register_inet6addr_notifier(&ipv6_notifier);
	if (err)
		unregister_inetaddr_notifier(&ipv4_notifier);
	return err;
}

void bloomnf_widen_unregister(void)
{
	unregister_inet6addr_notifier(&ipv6_notifier);
	unregister_inetaddr_notifier(&ipv4_notifier);
}
