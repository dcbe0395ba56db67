// SPDX-License-Identifier: GPL-2.0
/* When upkeep is due. */
#include <linux/ktime.h>

#include "change/upkeep.h"

/* Jiffies stand still in a suspend, and overflow in a long timeout. */
#define MAX_SLEEP_NS (600 * (s64)NSEC_PER_SEC)

/* Verdicts are exact without merges and rebuilds, so a run of changes may gather first. */
#define DELAY_NS ((s64)NSEC_PER_SEC / 2)

static void schedule_gc(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot)
{
	const struct bloomnf_list *list;
	s64 due = BLOOMNF_FOREVER, wait;

	bloomnf_for_each_list(list, snapshot)
		due = min(due, bloomnf_entries_next_due(list->added));
	if (due == BLOOMNF_FOREVER)
		return;

	wait = clamp_t(s64, due - ktime_get_boottime_ns(), 0, MAX_SLEEP_NS);
	mod_delayed_work(system_dfl_wq, &pernet->gc_work, wait ? nsecs_to_jiffies(wait) + 1 : 0);
}

bool bloomnf_rebuild_is_due(const struct bloomnf_snapshot *snapshot)
{
	return snapshot->prefilter &&
	       bloomnf_prefilter_needs_rebuild(snapshot->prefilter, snapshot->target_ppm);
}

/* A merge finds out late that it will not fit, so it waits for the lists to change. */
bool bloomnf_merge_is_due(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot)
{
	lockdep_assert_held(&pernet->edit_mutex);
	return snapshot->generation != pernet->unmergeable && bloomnf_merge_would_pay(snapshot);
}

/* More changes never put the work off. */
static void schedule_optimize(struct bloomnf_pernet *pernet,
			      const struct bloomnf_snapshot *snapshot)
{
	s64 wait = max(pernet->optimize_not_before - (s64)ktime_get_boottime_ns(), DELAY_NS);

	if (bloomnf_rebuild_is_due(snapshot) || bloomnf_merge_is_due(pernet, snapshot))
		queue_delayed_work(system_dfl_wq, &pernet->optimize_work,
				   nsecs_to_jiffies(wait) + 1);
}

/* Ends every change. */
void bloomnf_unlock_and_schedule(struct bloomnf_pernet *pernet)
{
	const struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);

	bloomnf_quota_update(&pernet->quota, snapshot);
	if (!pernet->is_dying) {
		schedule_gc(pernet, snapshot);
		schedule_optimize(pernet, snapshot);
	}
	mutex_unlock(&pernet->edit_mutex);
}
