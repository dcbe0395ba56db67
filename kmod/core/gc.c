// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "core/gc.h"
#include "core/transaction.h"

/* GC holds the mutex and walks whole lists, so it pauses between runs: for a
 * second, or four times as long as it took. Neither of its jobs is urgent.
 */
#define MIN_PAUSE_NS ((s64)NSEC_PER_SEC)
#define FAILURE_PAUSE_NS (5 * MIN_PAUSE_NS)
#define PAUSE_FACTOR 4

/* Jiffies stand still in a suspend, and overflow in a long timeout. */
#define MAX_SLEEP_NS (600 * MIN_PAUSE_NS)

static struct workqueue_struct *gc_queue;

/* Under the mutex, after every change. The time is absolute, so more changes
 * never put it off.
 */
void bloomnf_gc_schedule(struct bloomnf_pernet *pernet)
{
	const struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_list *list;
	s64 due = BLOOMNF_FOREVER, wait;

	if (snapshot->prefilter &&
	    bloomnf_prefilter_needs_rebuild(snapshot->prefilter, snapshot->target_ppm))
		due = 0;
	bloomnf_for_each_list(list, snapshot)
		due = min(due, list->set.added->next_expiry);
	if (due == BLOOMNF_FOREVER)
		return;

	wait = max(due, pernet->gc_not_before) - ktime_get_boottime_ns();
	wait = clamp_t(s64, wait, 0, MAX_SLEEP_NS);
	mod_delayed_work(gc_queue, &pernet->gc_work, wait ? nsecs_to_jiffies(wait) + 1 : 0);
}

static void forget_expired(void *filter, const struct bloomnf_prefix *prefix)
{
	bloomnf_prefilter_forget(filter, prefix->family, bloomnf_prefix_range(prefix));
}

void bloomnf_gc_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet;
	s64 start, end, pause = MIN_PAUSE_NS;
	struct bloomnf_list *list;
	struct bloomnf_snapshot *snapshot;

	pernet = container_of(to_delayed_work(work), struct bloomnf_pernet, gc_work);
	mutex_lock(&pernet->mutex);
	snapshot = bloomnf_locked_snapshot(pernet);
	start = ktime_get_boottime_ns();
	/* A change may have queued this run before the last one set the pause. */
	if (start < pernet->gc_not_before)
		goto out;

	bloomnf_for_each_list(list, snapshot)
		bloomnf_entries_gc(list->set.added, start, forget_expired, snapshot->prefilter);

	/* If this fails the old filter stays: still right, only less useful. */
	if (bloomnf_prefilter_needs_rebuild(snapshot->prefilter, snapshot->target_ppm) &&
	    bloomnf_replace_prefilter(pernet, snapshot->target_ppm, BLOOMNF_ROOM_TO_GROW))
		pause = FAILURE_PAUSE_NS;

	end = ktime_get_boottime_ns();
	pernet->gc_not_before = end + max(pause, PAUSE_FACTOR * (end - start));
out:
	bloomnf_gc_schedule(pernet);
	mutex_unlock(&pernet->mutex);
}

int bloomnf_gc_init(void)
{
	gc_queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return gc_queue ? 0 : -ENOMEM;
}

void bloomnf_gc_exit(void)
{
	destroy_workqueue(gc_queue);
}
