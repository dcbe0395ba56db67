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

static void let_others_in(struct bloomnf_pernet *pernet)
{
	lockdep_assert_held(&pernet->transaction_mutex);
	mutex_unlock(&pernet->edit_mutex);
	cond_resched();
	mutex_lock(&pernet->edit_mutex);
}

/* Ends a step of long work. Returns true if it let other edits in, so the caller needs the
 * transaction mutex.
 */
bool bloomnf_edit_step(struct bloomnf_pernet *pernet)
{
	if (++pernet->edit_steps % BLOOMNF_EDIT_CHUNK)
		return false;

	let_others_in(pernet);
	return true;
}

/* Removes up to a chunk of entries, from *@from on. Returns whether more are left there. */
static bool clear_chunk(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries,
			struct bloomnf_prefix *from)
{
	struct bloomnf_entry *entry = bloomnf_entries_seek(entries, from), *next;
	u32 budget;

	bloomnf_table_begin_edit(entries->table);
	bloomnf_stamp_all_entries(pernet, entries);
	entries->generation++;
	for (budget = BLOOMNF_EDIT_CHUNK; entry && budget; budget--, entry = next) {
		next = bloomnf_entry_next(entry);
		bloomnf_edit_remove(pernet, entries, entry);
	}
	if (entry)
		*from = bloomnf_entry_prefix(entry);
	return entry;
}

/* More than a chunk needs the transaction mutex. What is added meanwhile may go too, or stay. */
void bloomnf_edit_clear(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries)
{
	struct bloomnf_prefix from = {};

	while (clear_chunk(pernet, entries, &from))
		let_others_in(pernet);
}
