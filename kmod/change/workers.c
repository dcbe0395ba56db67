// SPDX-License-Identifier: GPL-2.0
/* A namespace's workers for GC, and for merges and rebuilds. */
#include <linux/ktime.h>

#include "change/transaction.h"
#include "change/upkeep.h"

/* Merges and rebuilds are never urgent, so their worker pauses four times as long as it took. */
#define PAUSE_FACTOR 4
#define FAILURE_PAUSE_NS (5 * (s64)NSEC_PER_SEC)

/* Frees one chunk. If more is due, it comes straight back. */
void bloomnf_gc_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     gc_work);
	s64 now = ktime_get_boottime_ns();
	struct bloomnf_snapshot *snapshot;
	u32 budget = BLOOMNF_EDIT_CHUNK;
	struct bloomnf_entry *entry;
	struct bloomnf_list *list;

	mutex_lock(&pernet->edit_mutex);
	snapshot = bloomnf_locked_snapshot(pernet);
	bloomnf_for_each_list(list, snapshot) {
		/* These come first, because the next run is timed by the others. */
		for (; budget && (entry = bloomnf_entries_find_due(list->widened, now)); budget--)
			bloomnf_edit_remove(pernet, list->widened, entry);
		for (; budget && (entry = bloomnf_entries_find_due(list->added, now)); budget--)
			bloomnf_edit_remove(pernet, list->added, entry);
	}
	bloomnf_unlock_and_schedule(pernet);
}

/* Whatever fails, the old structure stays: still right, only slower. */
static int optimize(struct bloomnf_pernet *pernet)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	int merge_err = 0, rebuild_err = 0;
	bool merge, rebuild;

	if (IS_ERR(next))
		return PTR_ERR(next);
	next->generation--;

	mutex_lock(&pernet->edit_mutex);
	merge = bloomnf_merge_is_due(pernet, next);
	rebuild = bloomnf_rebuild_is_due(next);
	mutex_unlock(&pernet->edit_mutex);
	if (!merge && !rebuild) {
		bloomnf_transaction_end(pernet, next, NULL, -EALREADY);
		return 0;
	}

	if (rebuild)
		rebuild_err = bloomnf_rebuild_prefilter(pernet, next, BLOOMNF_HEADROOM);
	if (merge)
		merge_err = bloomnf_merge(next, bloomnf_quota_spare(&pernet->quota, next));
	if (merge_err && merge_err != -EAGAIN) {
		mutex_lock(&pernet->edit_mutex);
		pernet->unmergeable = next->generation;
		mutex_unlock(&pernet->edit_mutex);
	}
	bloomnf_transaction_end(pernet, next, NULL, 0);
	return rebuild_err;
}

void bloomnf_optimize_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     optimize_work);
	s64 start = ktime_get_boottime_ns(), pause = 0, end;

	/* A change may have queued this run before the last one set the pause. Only this
	 * work writes that.
	 */
	if (start >= pernet->optimize_not_before && optimize(pernet))
		pause = FAILURE_PAUSE_NS;

	end = ktime_get_boottime_ns();
	mutex_lock(&pernet->edit_mutex);
	pernet->optimize_not_before = max(pernet->optimize_not_before,
					  end + max(pause, PAUSE_FACTOR * (end - start)));
	bloomnf_unlock_and_schedule(pernet);
}
