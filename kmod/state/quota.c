// SPDX-License-Identifier: GPL-2.0
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>

#include "state/quota.h"

static unsigned int max_memory_mb;
module_param(max_memory_mb, uint, 0644);
MODULE_PARM_DESC(max_memory_mb, "Cap on lists and filters, in MiB (0: half of RAM)");

static DEFINE_SPINLOCK(lock);
static u64 total;

static s64 memory_cap(void)
{
	u64 cap = (u64)READ_ONCE(max_memory_mb) * SZ_1M;

	/* Entries cannot live in high memory. */
	return cap ?: (u64)(totalram_pages() - totalhigh_pages()) * (PAGE_SIZE / 2);
}

static s64 autoban_cap(void)
{
	return (u64)memory_cap() / BLOOMNF_AUTOBAN_SHARE;
}

/* Lists may have grown past the cap as deletions split their ranges. */
static s64 restore_limit(void)
{
	return memory_cap() + (memory_cap() >> 3);
}

static u64 charge_of(const struct bloomnf_quota *quota)
{
	return max(quota->used, quota->staged + quota->staged_allow);
}

static void add_to(struct bloomnf_quota *quota, u64 *member, s64 bytes)
{
	lockdep_assert_held(&lock);
	total -= charge_of(quota);
	*member += bytes;
	total += charge_of(quota);
}

/* A revert cannot be refused, so the part that it would bring back stays charged. */
static u64 price_of_loaded(const struct bloomnf_list *list)
{
	enum bloomnf_family family;
	u64 reverted = 0;

	if (list->undo)
		bloomnf_for_each_family(family)
			reverted += bloomnf_ranges_memory(list->undo->loaded[family]);
	return max_t(u64, reverted, bloomnf_list_loaded_memory(list));
}

/* Of the allow lists, or of the others. */
static u64 price_of_lists(const struct bloomnf_snapshot *snapshot, bool allows)
{
	const struct bloomnf_list *list;
	u64 price = 0;

	bloomnf_for_each_list(list, snapshot)
		if (bloomnf_list_allows(list) == allows)
			price += price_of_loaded(list) + READ_ONCE(list->added->price);
	return price;
}

/* A restore does not stage this, and so is not refused for it. */
static u64 price_of_policies(const struct bloomnf_snapshot *snapshot)
{
	const struct bloomnf_list *list;
	u64 price = 0;

	bloomnf_for_each_list(list, snapshot)
		price += READ_ONCE(list->widened->price) +
			 bloomnf_protected_memory(list->policy.protected) +
			 max(bloomnf_meter_memory(list->meter),
			     bloomnf_meter_memory(list->undo ? list->undo->meter : NULL));
	return price;
}

static u64 price_of_prefilter(const struct bloomnf_snapshot *snapshot)
{
	return snapshot->prefilter ? bloomnf_prefilter_memory(snapshot->prefilter) : 0;
}

/* The part of those prices that is left out of the cap, and a sixteenth for their filter keys. */
static u64 price_of_autobans(const struct bloomnf_snapshot *snapshot)
{
	const struct bloomnf_list *list;
	u64 price = 0;

	bloomnf_for_each_list(list, snapshot)
		if (bloomnf_policy_has_rule(&list->policy))
			price += READ_ONCE(list->added->price) + READ_ONCE(list->widened->price);
	price += min_t(u64, price >> 4, price_of_prefilter(snapshot));
	return min_t(u64, price, autoban_cap());
}

/* No entry takes as much as this, with its comment and its widened prefix. */
bool bloomnf_quota_fits_autoban(const struct bloomnf_snapshot *snapshot)
{
	return price_of_autobans(snapshot) + SZ_1K <= autoban_cap();
}

static u64 price_of(const struct bloomnf_snapshot *snapshot)
{
	return price_of_lists(snapshot, false) + price_of_lists(snapshot, true) +
	       price_of_policies(snapshot) - price_of_autobans(snapshot) +
	       bloomnf_snapshot_index_memory(snapshot) + (snapshot->top ? BLOOMNF_LARGE_TOP : 0) +
	       (u64)snapshot->nr_lists * BLOOMNF_SMALL_TOP + price_of_prefilter(snapshot);
}

/* Under the edit mutex, after every change. */
void bloomnf_quota_update(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot)
{
	u64 price = price_of(snapshot);

	spin_lock(&lock);
	add_to(quota, &quota->used, price - quota->used);
	spin_unlock(&lock);
}

/* What all namespaces would take if this one had @snapshot. */
static s64 total_with(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot)
{
	u64 others;

	spin_lock(&lock);
	others = total - charge_of(quota);
	spin_unlock(&lock);
	return others + price_of(snapshot);
}

/* By how much @snapshot may grow; negative if it is over the cap. Changes in two
 * namespaces at once may both take the last bytes.
 */
s64 bloomnf_quota_left(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot,
		       bool for_allow_list)
{
	return memory_cap() -
	       (for_allow_list ? price_of_lists(snapshot, true) : total_with(quota, snapshot));
}

/* What is optional leaves half of the cap to what must fit. */
u64 bloomnf_quota_spare(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot)
{
	return max_t(s64, (memory_cap() >> 1) - total_with(quota, snapshot), 0);
}

static bool is_restorable(const struct bloomnf_snapshot *snapshot)
{
	return price_of_lists(snapshot, false) <= restore_limit() + price_of_autobans(snapshot) &&
	       price_of_lists(snapshot, true) <= restore_limit();
}

/* For the changes that may pass the cap: a cut, and an action to or from allow. */
int bloomnf_quota_keep_restorable(const struct bloomnf_snapshot *now,
				  const struct bloomnf_snapshot *next)
{
	return is_restorable(now) && !is_restorable(next) ? -ENOSPC : 0;
}

/* Charges staged memory, or with negative @bytes returns it. This is all that limits a restore. */
int bloomnf_quota_stage(struct bloomnf_quota *quota, bool for_allow_list, s64 bytes)
{
	u64 *staged = for_allow_list ? &quota->staged_allow : &quota->staged;
	s64 limit = restore_limit();
	int err = 0;

	spin_lock(&lock);
	if (!for_allow_list)
		limit += autoban_cap() - (s64)(total - charge_of(quota));
	if (bytes > 0 && *staged + bytes > max_t(s64, limit, quota->used))
		err = -ENOSPC;
	else
		add_to(quota, staged, bytes);
	spin_unlock(&lock);
	return err;
}

/* Allocators have no extended ACK, so each request calls this last to set the message. */
void bloomnf_explain_shortage(int err, struct netlink_ext_ack *extack)
{
	if (err == -ENOMEM)
		NL_SET_ERR_MSG(extack, "the kernel is out of memory");
	else if (err == -ENOSPC && !extack->_msg)
		NL_SET_ERR_MSG(extack,
			       "over the memory cap: /sys/module/bloomnf/parameters/max_memory_mb");
}
