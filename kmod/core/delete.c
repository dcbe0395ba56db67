// SPDX-License-Identifier: GPL-2.0
/* Deletion: from the added part in place, from the loaded part by copy. */
#include <linux/sort.h>

#include "core/operations.h"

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

static int cut_list(struct bloomnf_view *draft, struct bloomnf_list *list,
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
		list->loaded[family] = rest;
		list->generation = draft->generation;
	}
	return 0;
}

/* What is left of a range lies under the old keys, so the filter can stay. Those
 * keys say too much now, though, so all of them count as stale.
 */
static void forget_cut(struct bloomnf_filter *filter, const struct bloomnf_list *old,
		       const struct bloomnf_batch *holes)
{
	u32 done[BLOOMNF_FAMILIES] = {}, pos;
	const struct bloomnf_prefix *hole;
	const struct bloomnf_ranges *ranges;
	struct bloomnf_range range;

	for (hole = holes->prefixes; hole < holes->prefixes + holes->count; hole++) {
		ranges = old->loaded[hole->family];
		pos = max(done[hole->family], bloomnf_ranges_seek(ranges, hole->addr));
		while (bloomnf_ranges_next(ranges, hole->family, &pos, &range) &&
		       !bloomnf_addr_below(bloomnf_prefix_range(hole).last, range.first)) {
			bloomnf_filter_forget(filter, hole->family, range);
			done[hole->family] = pos;
			cond_resched();
		}
		cond_resched();
	}
}

static int cut_lists(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_view *view = bloomnf_locked_view(blocklist), *draft;
	struct bloomnf_batch *holes = &change->batch;
	int err = 0;
	u32 i;

	draft = bloomnf_draft_change(blocklist, 0);
	if (!draft)
		return -ENOMEM;

	sort(holes->prefixes, holes->count, sizeof(*holes->prefixes), hole_cmp, NULL);
	for (i = 0; i < draft->nr_lists && !err; i++)
		if (deletes_from(change, &draft->lists[i]))
			err = cut_list(draft, &draft->lists[i], change);

	for (i = 0; i < draft->nr_lists && !err; i++) {
		if (draft->lists[i].generation != draft->generation)
			continue;
		forget_cut(view->filter, &view->lists[i], holes);
		if (change->was_cut)
			change->was_cut(change->arg, view->lists[i].name);
	}
	return bloomnf_conclude(blocklist, draft, err);
}

static bool needs_cut(const struct bloomnf_view *view, const struct bloomnf_change *change)
{
	const struct bloomnf_list *list;
	enum bloomnf_family family;

	bloomnf_for_each_list(list, view)
		bloomnf_for_each_family(family)
			if (deletes_from(change, list) &&
			    hits_ranges(&change->batch, list->loaded[family]))
				return true;
	return false;
}

static void del_entries(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_view *view = bloomnf_locked_view(blocklist);
	const struct bloomnf_prefix *prefix;
	struct bloomnf_entry *entry;
	struct bloomnf_list *list;
	u32 i;

	bloomnf_for_each_list(list, view) {
		if (!deletes_from(change, list))
			continue;
		for (i = 0; i < change->batch.count && list->added->count; i++) {
			prefix = &change->batch.prefixes[i];
			entry = bloomnf_entries_find(list->added, prefix);
			if (entry) {
				bloomnf_begin_edit(blocklist, list, false);
				bloomnf_entries_del(list->added, entry);
				bloomnf_filter_forget(view->filter, prefix->family,
						      bloomnf_prefix_range(prefix));
				change->changed++;
			}
			cond_resched();
		}
	}
	if (change->changed)
		bloomnf_end_edit(blocklist);
}

/* Without a name, on every list but allow lists. May reorder the batch. */
int bloomnf_del(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_view *view;
	int err = 0;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	view = bloomnf_locked_view(blocklist);
	if (change->name && !bloomnf_view_find(view, change->name))
		err = bloomnf_no_such_list(change->extack);
	else if (needs_cut(view, change))
		err = cut_lists(blocklist, change);

	if (!err)
		del_entries(blocklist, change);
	mutex_unlock(&blocklist->mutex);
	return err;
}
