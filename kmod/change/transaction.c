// SPDX-License-Identifier: GPL-2.0
#include "change/autoban.h"
#include "change/revision.h"
#include "change/trail.h"
#include "change/transaction.h"
#include "change/upkeep.h"
#include "change/widen.h"
#include "datapath/hooks.h"

/* Returns the clone to edit, which may take @new_lists more, or an ERR_PTR(). Its
 * generation has risen; a transaction that changes no list takes that back.
 */
struct bloomnf_snapshot *bloomnf_transaction_begin(struct bloomnf_pernet *pernet, u32 new_lists)
{
	struct bloomnf_snapshot *next;

	if (mutex_lock_killable(&pernet->transaction_mutex))
		return ERR_PTR(-EINTR);

	next = bloomnf_snapshot_clone(bloomnf_locked_snapshot(pernet), new_lists);
	if (!next) {
		mutex_unlock(&pernet->transaction_mutex);
		return ERR_PTR(-ENOMEM);
	}
	next->generation++;
	if (!next->table && bloomnf_snapshot_new_table(next))
		return ERR_PTR(bloomnf_transaction_end(pernet, next, NULL, -ENOMEM));
	return next;
}

static void publish(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next)
{
	u64 sums[BLOOMNF_NR_COUNTERS];

	if (next->prefilter != bloomnf_locked_snapshot(pernet)->prefilter) {
		bloomnf_counters_sum(pernet->counters, sums);
		next->probes_before = sums[BLOOMNF_PROBES];
		next->false_positives_before = sums[BLOOMNF_FALSE_POSITIVES];
	}
	bloomnf_stamp_lists(pernet, next);
	bloomnf_trail_lists(pernet, next);
	bloomnf_table_set_lock(next->table, &pernet->edit_mutex);
	/* A packet that meets one new pointer and one old gets either verdict. */
	rcu_assign_pointer(pernet->snapshot, next);
	rcu_assign_pointer(pernet->prefilter, next->prefilter);
}

static void follow_new_widths(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *old,
			      const struct bloomnf_snapshot *next)
{
	const struct bloomnf_list *list, *before;

	bloomnf_for_each_list(list, next) {
		before = bloomnf_snapshot_by_id(old, list->id);
		if (before && before->added == list->added &&
		    memcmp(before->policy.widen, list->policy.widen, sizeof(list->policy.widen)))
			bloomnf_widen_list(pernet, list);
	}
}

static int commit(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
		  struct bloomnf_change *adding)
{
	struct bloomnf_list *list = adding ? bloomnf_snapshot_find(next, adding->name) : NULL;
	int err = list ? bloomnf_edit_reserve(pernet, next, list, adding) : 0;
	struct bloomnf_snapshot *old = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_list *before;

	if (err) {
		before = bloomnf_snapshot_find(old, adding->name);
		if (!before || !before->undo)
			bloomnf_rollbacks_clear(&list->added->rollbacks);
		return err;
	}
	publish(pernet, next);
	if (list) {
		adding->changed = bloomnf_edit_add(pernet, list, &adding->batch);
		bloomnf_widen_added(pernet, list, &adding->batch);
	}
	follow_new_widths(pernet, old, next);
	return 0;
}

/* A destroyed list's entries leave the table before another list can get its id. */
static void retire(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *old)
{
	struct bloomnf_snapshot *now = bloomnf_locked_snapshot(pernet);
	struct bloomnf_list *list;

	if (old != &bloomnf_empty_snapshot)
		synchronize_rcu();

	mutex_lock(&pernet->edit_mutex);
	bloomnf_for_each_list(list, old) {
		if (old->table != now->table || bloomnf_snapshot_by_id(now, list->id))
			continue;
		bloomnf_edit_clear(pernet, list);
		bloomnf_widen_list(pernet, list);
		bloomnf_top_forget(now->top, list->id);
	}
	bloomnf_unlock_and_schedule(pernet);
}

/* Hooks stay for the namespace's life: removing one flushes every NFQUEUE there. Tracking
 * costs too much to stay, unless a revert will need it.
 */
static void release_unneeded(struct bloomnf_pernet *pernet)
{
	const struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	unsigned long needs = snapshot->needs;
	const struct bloomnf_list *list;

	bloomnf_for_each_list(list, snapshot)
		if (list->undo && list->undo->has_policy)
			needs |= bloomnf_policy_needs(&list->undo->policy);
	if (!(needs & BIT(BLOOMNF_NEEDS_CONNTRACK)))
		bloomnf_release_need(pernet, BLOOMNF_NEEDS_CONNTRACK);
}

/* Commits, with the entries of @adding unless that is NULL. Aborts instead if @err is set, or if
 * those entries or a new rule's meter do not fit. Returns the error.
 */
int bloomnf_transaction_end(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			    struct bloomnf_change *adding, int err)
{
	struct bloomnf_snapshot *old = bloomnf_locked_snapshot(pernet);

	lockdep_assert_held(&pernet->transaction_mutex);
	bloomnf_snapshot_compile(next);
	if (!err)
		err = bloomnf_update_meters(pernet, next);
	if (!err)
		bloomnf_update_prefilter(pernet, next);

	mutex_lock(&pernet->edit_mutex);
	pernet->next_prefilter = NULL;
	err = err ?: commit(pernet, next, adding);
	bloomnf_unlock_and_schedule(pernet);

	if (!err)
		retire(pernet, old);
	bloomnf_snapshot_free(err ? next : old, err ? old : next);
	release_unneeded(pernet);
	mutex_unlock(&pernet->transaction_mutex);
	return err;
}
