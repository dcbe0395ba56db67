// SPDX-License-Identifier: GPL-2.0
/* Deletion: from the added part in place, from the loaded part by copy. */
#include <linux/sort.h>

#include "change/edit.h"
#include "change/operations.h"
#include "change/revision.h"
#include "change/transaction.h"
#include "change/upkeep.h"
#include "change/widen.h"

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

static void sort_batch(struct bloomnf_batch *batch)
{
	sort(batch->prefixes, batch->count, sizeof(*batch->prefixes), hole_cmp, NULL);
}

static int cut_list(struct bloomnf_snapshot *next, struct bloomnf_list *list,
		    const struct bloomnf_change *change)
{
	const struct bloomnf_batch *holes = &change->batch;
	struct bloomnf_ranges *rest;
	enum bloomnf_family family;

	bloomnf_for_each_family(family) {
		if (!hits_ranges(holes, list->loaded[family]))
			continue;
		rest = bloomnf_ranges_cut(list->loaded[family], holes->prefixes, holes->count);
		if (IS_ERR(rest))
			return PTR_ERR(rest);
		bloomnf_snapshot_set_loaded(next, list, family, rest);
	}
	return 0;
}

static int cut_lists(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	struct bloomnf_list *list;
	int err = 0;

	if (IS_ERR(next))
		return PTR_ERR(next);

	sort_batch(&change->batch);
	bloomnf_for_each_list(list, next)
		if (!err && deletes_from(change, list))
			err = cut_list(next, list, change);
	if (!err)
		err = bloomnf_quota_keep_restorable(bloomnf_locked_snapshot(pernet), next);
	bloomnf_for_each_list(list, next)
		if (!err && list->generation == next->generation && change->was_cut)
			change->was_cut(change->arg, list->name);
	return bloomnf_transaction_end(pernet, next, NULL, err);
}

static bool needs_cut(const struct bloomnf_snapshot *snapshot, const struct bloomnf_change *change)
{
	const struct bloomnf_list *list;
	enum bloomnf_family family;

	bloomnf_for_each_list(list, snapshot)
		bloomnf_for_each_family(family)
			if (deletes_from(change, list) &&
			    hits_ranges(&change->batch, list->loaded[family]))
				return true;
	return false;
}

static void del_entries(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	struct bloomnf_entry *entry;
	struct bloomnf_list *list;
	u32 i;

	bloomnf_for_each_list(list, snapshot) {
		if (!deletes_from(change, list))
			continue;
		for (i = 0; i < change->batch.count && list->added->count; i++) {
			entry = bloomnf_entries_find(list->added, &change->batch.prefixes[i]);
			if (entry) {
				if (!change->changed++)
					bloomnf_table_begin_edit(snapshot->table);
				bloomnf_edit_remove(pernet, list->added, entry);
				bloomnf_stamp_entry(pernet, list->added,
						    &change->batch.prefixes[i]);
				list->added->generation++;
			}
			cond_resched();
		}
		if (change->changed && list->widened->count) {
			sort_batch(&change->batch);
			bloomnf_widen_deleted(pernet, list, &change->batch);
		}
	}
}

/* Without a name, on every list but allow lists. May reorder the batch. */
int bloomnf_del(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot;
	int err = 0;

	if (mutex_lock_killable(&pernet->edit_mutex))
		return -EINTR;
	snapshot = bloomnf_locked_snapshot(pernet);
	if (change->name && !bloomnf_snapshot_find(snapshot, change->name)) {
		err = bloomnf_no_such_list(change->extack);
	} else if (needs_cut(snapshot, change)) {
		mutex_unlock(&pernet->edit_mutex);
		err = cut_lists(pernet, change);
		mutex_lock(&pernet->edit_mutex);
	}

	if (!err)
		del_entries(pernet, change);
	bloomnf_unlock_and_schedule(pernet);
	return err;
}
