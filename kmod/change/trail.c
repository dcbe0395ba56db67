// SPDX-License-Identifier: GPL-2.0
#include <linux/audit.h>
#include <linux/random.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "change/trail.h"

#define MAX_BYTES SZ_16M

static const char *author_of_change(struct bloomnf_pernet *pernet)
{
	if (current_work() == &pernet->revert_work.work)
		return "revert";
	if (current_work() == &pernet->ban_work.work ||
	    current_work() == &pernet->networks_work.work)
		return "autoban";
	return current->comm;
}

static bool takes_entries(const struct bloomnf_pernet *pernet)
{
	return pernet->trail_cursor && pernet->trail_bytes < MAX_BYTES / 2;
}

/* Returns NULL if there is no trail, or no longer. */
static struct bloomnf_record *append(struct bloomnf_pernet *pernet, const char *list, u32 parts,
				     const char *comment)
{
	size_t list_size = strlen(list) + 1, comment_size = strlen(comment) + 1;
	struct bloomnf_record *record = NULL;

	lockdep_assert_held(&pernet->edit_mutex);
	if (pernet->trail_cursor && pernet->trail_bytes < MAX_BYTES)
		record = kzalloc(struct_size(record, list, list_size + comment_size),
				 GFP_NOWAIT | __GFP_NOWARN);
	if (!record) {
		bloomnf_trail_close(pernet);
		return NULL;
	}

	record->time = ktime_get_boottime_ns();
	record->parts = parts;
	record->login_uid = audit_get_loginuid(current);
	strscpy(record->author, author_of_change(pernet), sizeof(record->author));
	memcpy(record->list, list, list_size);
	record->comment = memcpy(record->list + list_size, comment, comment_size);
	list_add_tail(&record->node, &pernet->trail);
	pernet->trail_bytes += ksize(record);
	return record;
}

/* For an entry that now has @expiry. Widened entries, and those of a list that has gone, follow
 * from other records.
 */
void bloomnf_trail_entry(struct bloomnf_pernet *pernet, const struct bloomnf_entries *entries,
			 const struct bloomnf_entry *entry, s64 expiry)
{
	const struct bloomnf_comment *comment = bloomnf_note_comment(bloomnf_entry_note(entry));
	const struct bloomnf_list *list;
	struct bloomnf_record *record;

	if (!pernet->trail_cursor)
		return;
	list = bloomnf_snapshot_by_id(bloomnf_locked_snapshot(pernet), entries->id);
	if (!list || list->added != entries)
		return;

	if (!takes_entries(pernet)) {
		record = list_last_entry(&pernet->trail, struct bloomnf_record, node);
		if (record->parts != BLOOMNF_LIST_PART_ADDED || strcmp(record->list, list->name) ||
		    strcmp(record->author, author_of_change(pernet)) ||
		    !uid_eq(record->login_uid, audit_get_loginuid(current)))
			append(pernet, list->name, BLOOMNF_LIST_PART_ADDED, "");
		return;
	}
	record = append(pernet, list->name, 0, comment ? comment->text : "");
	if (record) {
		record->prefix = bloomnf_entry_prefix(entry);
		record->expiry = expiry;
	}
}

/* For an addition, once it is in force. */
void bloomnf_trail_batch(struct bloomnf_pernet *pernet, const struct bloomnf_entries *entries,
			 const struct bloomnf_batch *batch)
{
	const struct bloomnf_entry *entry;
	bool wants_more = pernet->trail_cursor;
	u32 i;

	for (i = 0; wants_more && i < batch->count; i++) {
		wants_more = takes_entries(pernet);
		entry = bloomnf_entries_find(entries, &batch->prefixes[i]);
		bloomnf_trail_entry(pernet, entries, entry, atomic64_read(&entry->expiry));
		cond_resched();
	}
}

/* For a clone, as it is published. */
void bloomnf_trail_lists(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next)
{
	struct bloomnf_snapshot *old = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_list *list, *before;
	u32 parts;

	if (!pernet->trail_cursor)
		return;

	bloomnf_for_each_list(list, old)
		if (!bloomnf_snapshot_find(next, list->name))
			append(pernet, list->name, BLOOMNF_LIST_PART_GONE, "");
	bloomnf_for_each_list(list, next) {
		before = bloomnf_snapshot_find(old, list->name);
		parts = next->restores != old->restores ? BLOOMNF_LIST_PART_ADDED : 0;
		if (!before || memcmp(&before->policy, &list->policy, sizeof(list->policy)))
			parts |= BLOOMNF_LIST_PART_POLICY;
		if (before ? memcmp(before->loaded, list->loaded, sizeof(list->loaded)) :
			     bloomnf_list_nr_loaded(list))
			parts |= BLOOMNF_LIST_PART_LOADED;
		if (parts)
			append(pernet, list->name, parts, "");
	}
}

/* Returns the number of the first record, or of the next if there is none. */
u64 bloomnf_trail_open(struct bloomnf_pernet *pernet)
{
	/* It is never 0, and has room to count. */
	if (!pernet->trail_cursor)
		pernet->trail_cursor = (get_random_u64() >> 2) + 1;
	return pernet->trail_cursor;
}

/* Frees the oldest records, until @take fails. Without it, frees all. */
void bloomnf_trail_take(struct bloomnf_pernet *pernet,
			int (*take)(void *arg, const struct bloomnf_record *record), void *arg)
{
	struct bloomnf_record *record, *next;

	list_for_each_entry_safe(record, next, &pernet->trail, node) {
		if (take && take(arg, record))
			break;
		pernet->trail_cursor++;
		pernet->trail_bytes -= ksize(record);
		list_del(&record->node);
		kfree(record);
		cond_resched();
	}
}

void bloomnf_trail_close(struct bloomnf_pernet *pernet)
{
	bloomnf_trail_take(pernet, NULL, NULL);
	pernet->trail_cursor = 0;
}
