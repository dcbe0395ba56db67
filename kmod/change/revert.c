// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/slab.h>

#include "change/edit.h"
#include "change/revert.h"
#include "change/revision.h"
#include "change/trail.h"
#include "change/transaction.h"
#include "change/widen.h"

/* Jiffies stand still in a suspend, and overflow in a long wait. */
#define MAX_SLEEP_NS (10 * (s64)NSEC_PER_SEC)
#define RETRY_NS NSEC_PER_SEC

/* For a list of a clone, before @change edits it. An earlier unconfirmed change joins this one. */
int bloomnf_prepare_undo(struct bloomnf_pernet *pernet, struct bloomnf_list *list,
			 const struct bloomnf_change *change)
{
	struct bloomnf_undo *undo = kzalloc(sizeof(*undo), GFP_KERNEL);
	enum bloomnf_family family;

	if (!undo)
		return -ENOMEM;

	if (list->undo)
		*undo = *list->undo;
	bloomnf_for_each_family(family)
		bloomnf_ranges_get(undo->loaded[family]);
	undo->due = ktime_get_boottime_ns() + change->revert_after;
	undo->created |= change->created;
	if (!undo->has_policy && bloomnf_policy_would_change(&list->policy, &change->policy)) {
		undo->has_policy = true;
		undo->policy = list->policy;
		undo->meter = list->meter;
	}
	bloomnf_protected_get(undo->policy.protected);
	bloomnf_meter_get(undo->meter);
	undo->created_with_policy |= change->created && undo->has_policy;
	list->undo = undo;

	/* The work waits for this transaction to end, and then sets its own time. */
	mod_delayed_work(system_dfl_wq, &pernet->revert_work, 0);
	return 0;
}

/* After bloomnf_prepare_undo(), if the change replaces the loaded part. */
void bloomnf_undo_keep_loaded(struct bloomnf_list *list)
{
	struct bloomnf_undo *undo = list->undo;
	enum bloomnf_family family;

	if (undo->has_loaded)
		return;

	undo->has_loaded = true;
	undo->loaded_at = list->loaded_at;
	undo->owner = list->owner;
	bloomnf_for_each_family(family)
		undo->loaded[family] = bloomnf_ranges_get(list->loaded[family]);
}

static void confirm_entries(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries)
{
	struct bloomnf_rollback *rollback;
	struct bloomnf_prefix prefix;

	mutex_lock(&pernet->edit_mutex);
	while ((rollback = bloomnf_rollbacks_first(&entries->rollbacks))) {
		prefix = bloomnf_entry_prefix(rollback->entry);
		bloomnf_stamp_entry(pernet, entries, &prefix);
		bloomnf_rollback_forget(&entries->rollbacks, rollback->entry);
		cond_resched();
	}
	mutex_unlock(&pernet->edit_mutex);
}

int bloomnf_confirm(struct bloomnf_pernet *pernet, const char *name, struct netlink_ext_ack *extack)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	struct bloomnf_list *list;

	if (IS_ERR(next))
		return PTR_ERR(next);
	list = bloomnf_snapshot_find(next, name);
	if (!list || !list->undo) {
		NL_SET_ERR_MSG(extack, "the list has no unconfirmed change");
		return bloomnf_transaction_end(pernet, next, NULL, -ESRCH);
	}

	list->undo = NULL;
	confirm_entries(pernet, list->added);
	return bloomnf_transaction_end(pernet, next, NULL, 0);
}

static void revert_entries(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	struct bloomnf_entries *entries = list->added;
	s64 now = ktime_get_boottime_ns();
	struct bloomnf_rollback *rollback;
	struct bloomnf_entry *entry;

	mutex_lock(&pernet->edit_mutex);
	bloomnf_table_begin_edit(entries->table);
	while ((rollback = bloomnf_rollbacks_first(&entries->rollbacks))) {
		entry = rollback->entry;
		if (rollback->expiry > now) {
			bloomnf_entries_roll_back(entries, rollback);
			bloomnf_trail_entry(pernet, entries, entry, atomic64_read(&entry->expiry));
		} else {
			bloomnf_edit_remove(pernet, entries, entry);
		}
		entries->generation++;
		if (bloomnf_edit_step(pernet))
			bloomnf_table_begin_edit(entries->table);
	}
	bloomnf_widen_list(pernet, list);
	mutex_unlock(&pernet->edit_mutex);
}

/* The entries go first, so that none of them ever meets the old policy. */
static void revert_list(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			struct bloomnf_list *list)
{
	const struct bloomnf_undo *undo = list->undo;
	enum bloomnf_family family;

	revert_entries(pernet, list);
	pr_info("reverted the unconfirmed change to list %s\n", list->name);
	if (bloomnf_list_is_unconfirmed(list)) {
		bloomnf_snapshot_remove(next, list);
		return;
	}

	list->undo = NULL;
	if (undo->has_policy && undo->policy.protected != list->policy.protected)
		bloomnf_protected_get(undo->policy.protected);
	if (undo->has_policy && undo->meter != list->meter)
		list->meter = bloomnf_meter_get(undo->meter);
	if (undo->has_policy)
		list->policy = undo->policy;
	if (!undo->has_loaded)
		return;

	list->loaded_at = undo->loaded_at;
	list->owner = undo->owner;
	bloomnf_for_each_family(family)
		bloomnf_snapshot_set_loaded(next, list, family,
					    bloomnf_ranges_get(undo->loaded[family]));
}

static struct bloomnf_list *first_due(struct bloomnf_snapshot *snapshot)
{
	struct bloomnf_list *list, *first = NULL;

	bloomnf_for_each_list(list, snapshot)
		if (list->undo && (!first || list->undo->due < first->undo->due))
			first = list;
	return first;
}

/* Reverts one list at most. Returns the time until the next turn, or BLOOMNF_FOREVER. */
static s64 revert_due(struct bloomnf_pernet *pernet)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	struct bloomnf_list *list;
	s64 wait;

	if (IS_ERR(next))
		return RETRY_NS;

	list = first_due(next);
	wait = list ? list->undo->due - (s64)ktime_get_boottime_ns() : BLOOMNF_FOREVER;
	if (wait > 0) {
		bloomnf_transaction_end(pernet, next, NULL, -EALREADY);
		return wait;
	}

	revert_list(pernet, next, list);
	bloomnf_transaction_end(pernet, next, NULL, 0);
	return 0;
}

void bloomnf_revert_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     revert_work);
	s64 wait = revert_due(pernet);

	if (wait != BLOOMNF_FOREVER)
		queue_delayed_work(system_dfl_wq, &pernet->revert_work,
				   nsecs_to_jiffies(min(wait, MAX_SLEEP_NS)) + 1);
}
