// SPDX-License-Identifier: GPL-2.0
#include "core/edit.h"

/* Puts reserved entries into force. Returns how many were not before. */
u32 bloomnf_edit_add(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		     const struct bloomnf_batch *batch)
{
	struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_prefix *prefix;
	struct bloomnf_range range;
	u32 i;

	for (i = 0; i < batch->count; i++) {
		prefix = &batch->prefixes[i];
		range = bloomnf_prefix_range(prefix);
		bloomnf_prefilter_add(snapshot->prefilter, prefix->family, range);
		if (pernet->next_prefilter)
			bloomnf_prefilter_add(pernet->next_prefilter, prefix->family, range);
		cond_resched();
	}
	bloomnf_table_begin_edit(snapshot->table);
	return bloomnf_entries_activate(list->added, batch, ktime_get_boottime_ns());
}

/* For a live entry, bloomnf_table_begin_edit() comes first. */
void bloomnf_edit_remove(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries,
			 struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);
	struct bloomnf_range range = bloomnf_prefix_range(&prefix);

	bloomnf_entries_remove(entries, entry);
	bloomnf_prefilter_forget(bloomnf_locked_snapshot(pernet)->prefilter, prefix.family, range);
	if (pernet->next_prefilter)
		bloomnf_prefilter_forget(pernet->next_prefilter, prefix.family, range);
}

void bloomnf_edit_clear(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries)
{
	bloomnf_table_begin_edit(entries->table);
	entries->generation++;
	while (entries->count) {
		bloomnf_edit_remove(pernet, entries, bloomnf_entry_of(rb_first(&entries->tree)));
		cond_resched();
	}
}

void bloomnf_edit_yield(struct bloomnf_pernet *pernet)
{
	mutex_unlock(&pernet->edit_mutex);
	cond_resched();
	mutex_lock(&pernet->edit_mutex);
}
