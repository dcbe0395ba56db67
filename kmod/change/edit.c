// SPDX-License-Identifier: GPL-2.0
#include "change/edit.h"
#include "change/revision.h"
#include "change/trail.h"

/* The mutex stays held until bloomnf_edit_add(), so that nobody meets a reserved entry. */
int bloomnf_edit_reserve(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot,
			 const struct bloomnf_list *list, struct bloomnf_change *change)
{
	s64 max_bytes = bloomnf_quota_left(&pernet->quota, snapshot, bloomnf_list_allows(list));

	lockdep_assert_held(&pernet->edit_mutex);
	change->batch.unconfirmed = change->revert_after;
	return bloomnf_list_reserve(list, &change->batch, max_bytes, change->extack);
}

/* Before an entry for @prefix comes into force. */
void bloomnf_edit_add_keys(struct bloomnf_pernet *pernet, const struct bloomnf_prefix *prefix)
{
	struct bloomnf_range range = bloomnf_prefix_range(prefix);

	lockdep_assert_held(&pernet->edit_mutex);
	bloomnf_prefilter_add(bloomnf_locked_snapshot(pernet)->prefilter, prefix->family, range);
	if (pernet->next_prefilter)
		bloomnf_prefilter_add(pernet->next_prefilter, prefix->family, range);
}

/* Puts reserved entries into force. Returns how many were not before. */
u32 bloomnf_edit_add(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		     const struct bloomnf_batch *batch)
{
	u32 fresh, i;

	lockdep_assert_held(&pernet->edit_mutex);
	for (i = 0; i < batch->count; i++) {
		bloomnf_edit_add_keys(pernet, &batch->prefixes[i]);
		if (!batch->unconfirmed)
			bloomnf_stamp_entry(pernet, list->added, &batch->prefixes[i]);
		cond_resched();
	}
	bloomnf_table_begin_edit(list->added->table);
	fresh = bloomnf_entries_activate(list->added, batch, ktime_get_boottime_ns());
	bloomnf_trail_batch(pernet, list->added, batch);
	return fresh;
}

/* For a live entry, bloomnf_table_begin_edit() comes first. */
void bloomnf_edit_remove(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries,
			 struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);
	struct bloomnf_range range = bloomnf_prefix_range(&prefix);

	lockdep_assert_held(&pernet->edit_mutex);
	if (bloomnf_entry_is_live(entry))
		bloomnf_trail_entry(pernet, entries, entry, BLOOMNF_RESERVED);
	bloomnf_entries_remove(entries, entry);
	bloomnf_prefilter_forget(bloomnf_locked_snapshot(pernet)->prefilter, prefix.family, range);
	if (pernet->next_prefilter)
		bloomnf_prefilter_forget(pernet->next_prefilter, prefix.family, range);
}

/* Ends a step of long work. Returns true if it let other edits in, so the caller needs the
 * transaction mutex.
 */
bool bloomnf_edit_step(struct bloomnf_pernet *pernet)
{
	if (++pernet->edit_steps % BLOOMNF_EDIT_CHUNK)
		return false;

	lockdep_assert_held(&pernet->transaction_mutex);
	mutex_unlock(&pernet->edit_mutex);
	cond_resched();
	mutex_lock(&pernet->edit_mutex);
	return true;
}

/* Long work on @entries of @list. @visit may remove its entry. What is added meanwhile may be
 * visited, or not.
 */
void bloomnf_edit_walk(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		       struct bloomnf_entries *entries, bloomnf_visit_fn *visit)
{
	struct bloomnf_entry *entry, *next;
	struct bloomnf_prefix from = {};

	while ((entry = bloomnf_entries_seek(entries, &from))) {
		bloomnf_table_begin_edit(entries->table);
		do {
			next = bloomnf_entry_next(entry);
			visit(pernet, list, entry);
			if (!next)
				return;
			from = bloomnf_entry_prefix(next);
			entry = next;
		} while (!bloomnf_edit_step(pernet));
	}
}

static void clear_entry(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			struct bloomnf_entry *entry)
{
	bloomnf_stamp_all_entries(pernet, list->added);
	list->added->generation++;
	bloomnf_edit_remove(pernet, list->added, entry);
}

/* Removes the added entries. Up to a chunk of them need no transaction mutex. */
void bloomnf_edit_clear(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	pernet->edit_steps = 0;
	bloomnf_edit_walk(pernet, list, list->added, clear_entry);
}
