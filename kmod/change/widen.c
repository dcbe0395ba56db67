// SPDX-License-Identifier: GPL-2.0
#include <linux/sizes.h>

#include "change/widen.h"
#include "util/memory.h"

#define RETRY_JIFFIES (10 * HZ)

/* Returns whether @offender stands for a wider prefix, and gives that. */
static bool find_ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		     const struct bloomnf_prefix *offender, struct bloomnf_prefix *ban)
{
	unsigned int len;

	for (len = list->policy.widen[offender->family]; len && len < offender->len; len++) {
		*ban = bloomnf_prefix_of(offender->family, offender->addr, len);
		if (!bloomnf_protects_any(bloomnf_locked_networks(pernet), ban))
			return true;
	}
	return false;
}

void bloomnf_widen_later(struct bloomnf_pernet *pernet)
{
	pernet->lacks_bans = true;
	if (!pernet->is_dying)
		queue_delayed_work(system_dfl_wq, &pernet->networks_work, RETRY_JIFFIES);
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
		bloomnf_widen_later(pernet);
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
