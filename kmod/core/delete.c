// SPDX-License-Identifier: GPL-2.0
/* Deletion: from the added part in place, from the loaded part by copy. */
#include <linux/sort.h>

#include "core/operations.h"
#include "core/transaction.h"

static bool deletes_from(const struct bloomnf_change *change, const struct bloomnf_list *list)
{
	if (change->name)
		return !strcmp(list->name, change->name);
	return list->policy.action != BLOOMNF_ACTION_ALLOW;
}

static bool hits_ranges(const struct bloomnf_batch *batch, const struct bloomnf_ranges *ranges)
{
	u32 i;

	for (i = 0; ranges && i < batch->count; i++) {
		if (bloomnf_ranges_overlap(ranges, &batch->prefixes[i]))
			return true;
		cond_resched();
	}
	return false;
}

/* sort() never yields by itself. */
static int hole_cmp(const void *a, const void *b)
{
	cond_resched();
	return bloomnf_prefix_cmp(a, b);
}

static int cut_list(struct bloomnf_snapshot *next, struct bloomnf_list *list,
		    const struct bloomnf_change *change)
{
	const struct bloomnf_batch *holes = &change->batch;
	struct bloomnf_ranges *rest;
	enum bloomnf_family family;

	bloomnf_for_each_family(family) {
		if (!hits_ranges(holes, list->set.loaded[family]))
			continue;
		rest = bloomnf_ranges_cut(list->set.loaded[family], holes->prefixes, holes->count);
		if (IS_ERR(rest))
			return PTR_ERR(rest);
		list->set.loaded[family] = rest;
		list->generation = next->generation;
	}
	return 0;
}

/* The old Bloom keys still cover what is left of a range, so the prefilter can stay.
 * They also cover the holes, so all of them count as stale.
 */
static void forget_cut(struct bloomnf_prefilter *filter, const struct bloomnf_list *old,
		       const struct bloomnf_batch *holes)
{
	u32 done[BLOOMNF_FAMILIES] = {}, pos;
	const struct bloomnf_prefix *hole;
	const struct bloomnf_ranges *ranges;
	struct bloomnf_range range;

	for (hole = holes->prefixes; hole < holes->prefixes + holes->count; hole++) {
		ranges = old->set.loaded[hole->family];
		pos = max(done[hole->family], bloomnf_ranges_seek(ranges, hole->addr));
		while (bloomnf_ranges_next(ranges, hole->family, &pos, &range) &&
		       !bloomnf_addr_below(bloomnf_prefix_range(hole).last, range.first)) {
			bloomnf_prefilter_forget(filter, hole->family, range);
			done[hole->family] = pos;
			cond_resched();
		}
		cond_resched();
	}
}

static int cut_lists(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet), *next;
	struct bloomnf_batch *holes = &change->batch;
	int err = 0;
	u32 i;

	next = bloomnf_transaction_begin(pernet, 0);
	if (!next)
		return -ENOMEM;

	sort(holes->prefixes, holes->count, sizeof(*holes->prefixes), hole_cmp, NULL);
	for (i = 0; i < next->nr_lists && !err; i++)
		if (deletes_from(change, &next->lists[i]))
			err = cut_list(next, &next->lists[i], change);

	for (i = 0; i < next->nr_lists && !err; i++) {
		if (next->lists[i].generation != next->generation)
			continue;
		forget_cut(snapshot->prefilter, &snapshot->lists[i], holes);
		if (change->was_cut)
			change->was_cut(change->arg, snapshot->lists[i].name);
	}
	return bloomnf_transaction_end(pernet, next, err);
}

static bool needs_cut(const struct bloomnf_snapshot *snapshot, const struct bloomnf_change *change)
{
	const struct bloomnf_list *list;
	enum bloomnf_family family;

	bloomnf_for_each_list(list, snapshot)
		bloomnf_for_each_family(family)
			if (deletes_from(change, list) &&
			    hits_ranges(&change->batch, list->set.loaded[family]))
				return true;
	return false;
}

static void del_entries(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_prefix *prefix;
	struct bloomnf_entry *entry;
	struct bloomnf_list *list;
	u32 i;

	bloomnf_for_each_list(list, snapshot) {
		if (!deletes_from(change, list))
			continue;
		for (i = 0; i < change->batch.count && list->set.added->count; i++) {
			prefix = &change->batch.prefixes[i];
			entry = bloomnf_entries_find(list->set.added, prefix);
			if (entry) {
				bloomnf_begin_edit(pernet, list, false);
				bloomnf_entries_del(list->set.added, entry);
				bloomnf_prefilter_forget(snapshot->prefilter, prefix->family,
							 bloomnf_prefix_range(prefix));
				change->changed++;
			}
			cond_resched();
		}
	}
	if (change->changed)
		bloomnf_end_edit(pernet);
}

/* Without a name, on every list but allow lists. May reorder the batch. */
int bloomnf_del(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot;
	int err = 0;

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	snapshot = bloomnf_locked_snapshot(pernet);
	if (change->name && !bloomnf_snapshot_find(snapshot, change->name))
		err = bloomnf_no_such_list(change->extack);
	else if (needs_cut(snapshot, change))
		err = cut_lists(pernet, change);

	if (!err)
		del_entries(pernet, change);
	bloomnf_pernet_unlock(pernet);
	return err;
}
