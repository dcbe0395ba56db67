// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/random.h>
#include <net/netns/generic.h>

#include "core/pernet.h"

/* Upkeep holds the mutex and walks whole lists, so it rests between runs: for a
 * second, or four times as long as it took. Neither of its jobs is urgent.
 */
#define MIN_REST_NS ((s64)NSEC_PER_SEC)
#define FAILURE_REST_NS (5 * MIN_REST_NS)
#define REST_FACTOR 4

/* Jiffies stand still in a suspend, and overflow in a long timeout. */
#define MAX_SLEEP_NS (600 * MIN_REST_NS)

static const struct bloomnf_hook_ops *hook;
static struct workqueue_struct *upkeep_queue;
static unsigned int net_id;

struct bloomnf_blocklist *bloomnf_blocklist_of(const struct net *net)
{
	return net_generic(net, net_id);
}

/* The hook then stays for the namespace's life: removing one flushes every
 * NFQUEUE there.
 */
int bloomnf_attach(struct bloomnf_blocklist *blocklist)
{
	int err = blocklist->attached ? 0 : hook->attach(blocklist);

	blocklist->attached = !err;
	return err;
}

/* Follows every change. The time is absolute, so more changes never put it off. */
static void plan_upkeep(struct bloomnf_blocklist *blocklist)
{
	const struct bloomnf_view *view = bloomnf_locked_view(blocklist);
	const struct bloomnf_list *list;
	s64 due = BLOOMNF_FOREVER, wait;

	if (bloomnf_filter_is_worn(view->filter, view->target_ppm))
		due = 0;
	bloomnf_for_each_list(list, view)
		due = min(due, list->added->next_expiry);
	if (due == BLOOMNF_FOREVER)
		return;

	wait = max(due, blocklist->rest_until) - ktime_get_boottime_ns();
	wait = clamp_t(s64, wait, 0, MAX_SLEEP_NS);
	mod_delayed_work(upkeep_queue, &blocklist->upkeep, wait ? nsecs_to_jiffies(wait) + 1 : 0);
}

/* A draft in which lists will differ. */
struct bloomnf_view *bloomnf_draft_change(struct bloomnf_blocklist *blocklist, u32 new_lists)
{
	struct bloomnf_view *draft = bloomnf_view_draft(bloomnf_locked_view(blocklist), new_lists);

	if (draft)
		draft->generation++;
	return draft;
}

/* Gives @draft a filter of its own, with a new salt. At most once a draft. */
int bloomnf_refilter(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft,
		     enum bloomnf_room room)
{
	u64 sums[BLOOMNF_NR_COUNTERS];
	struct bloomnf_filter *filter;
	struct bloomnf_salt salt;

	get_random_bytes(&salt, sizeof(salt));
	filter = bloomnf_filter_build(draft->lists, draft->nr_lists, draft->target_ppm, room,
				      &salt);
	if (IS_ERR(filter)) {
		atomic64_inc(&blocklist->rebuild_failures);
		return PTR_ERR(filter);
	}

	bloomnf_counters_sum(blocklist->counters, sums);
	draft->probes_before = sums[BLOOMNF_PROBES];
	draft->false_positives_before = sums[BLOOMNF_FALSE_POSITIVES];
	draft->filter = filter;
	draft->rebuilds++;
	return 0;
}

/* Publishes @draft, or abandons it, if there is one, when @err is set. Returns @err. */
int bloomnf_conclude(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft, int err)
{
	struct bloomnf_view *old = bloomnf_locked_view(blocklist);

	if (err) {
		if (draft)
			bloomnf_view_free(draft, old);
		return err;
	}

	bloomnf_view_sort(draft);
	rcu_assign_pointer(blocklist->view, draft);
	if (old != &bloomnf_unused_view)
		synchronize_rcu();
	bloomnf_view_free(old, draft);
	plan_upkeep(blocklist);
	return 0;
}

int bloomnf_replace_filter(struct bloomnf_blocklist *blocklist, u32 target_ppm,
			   enum bloomnf_room room)
{
	struct bloomnf_view *draft = bloomnf_view_draft(bloomnf_locked_view(blocklist), 0);
	int err;

	if (!draft) {
		atomic64_inc(&blocklist->rebuild_failures);
		return -ENOMEM;
	}
	draft->target_ppm = target_ppm;
	err = bloomnf_refilter(blocklist, draft, room);
	return bloomnf_conclude(blocklist, draft, err);
}

/* Comes before entries are added to @list, or deleted from it, in place. */
void bloomnf_begin_edit(struct bloomnf_blocklist *blocklist, const struct bloomnf_list *list,
			bool adds)
{
	bool allows = list->policy.action == BLOOMNF_ACTION_ALLOW;
	enum bloomnf_edit edit = adds == allows ? BLOOMNF_EDIT_ADMITS : BLOOMNF_EDIT_BLOCKS;

	if (blocklist->last_edit != BLOOMNF_EDIT_NONE && blocklist->last_edit != edit)
		cond_synchronize_rcu(blocklist->last_edit_cookie);
	blocklist->last_edit = edit;
}

void bloomnf_end_edit(struct bloomnf_blocklist *blocklist)
{
	blocklist->last_edit_cookie = get_state_synchronize_rcu();
	plan_upkeep(blocklist);
}

static void forget_expired(void *filter, const struct bloomnf_prefix *prefix)
{
	bloomnf_filter_forget(filter, prefix->family, bloomnf_prefix_range(prefix));
}

static void upkeep(struct work_struct *work)
{
	struct bloomnf_blocklist *blocklist;
	s64 start, end, rest = MIN_REST_NS;
	struct bloomnf_list *list;
	struct bloomnf_view *view;

	blocklist = container_of(to_delayed_work(work), struct bloomnf_blocklist, upkeep);
	mutex_lock(&blocklist->mutex);
	view = bloomnf_locked_view(blocklist);
	start = ktime_get_boottime_ns();
	/* A change may have queued this run before the last one set the rest. */
	if (start < blocklist->rest_until)
		goto out;

	bloomnf_for_each_list(list, view)
		bloomnf_entries_sweep(list->added, start, forget_expired, view->filter);

	/* If this fails the old filter stays: still right, only less useful. */
	if (bloomnf_filter_is_worn(view->filter, view->target_ppm) &&
	    bloomnf_replace_filter(blocklist, view->target_ppm, BLOOMNF_ROOM_TO_GROW))
		rest = FAILURE_REST_NS;

	end = ktime_get_boottime_ns();
	blocklist->rest_until = end + max(rest, REST_FACTOR * (end - start));
out:
	plan_upkeep(blocklist);
	mutex_unlock(&blocklist->mutex);
}

static int __net_init blocklist_init(struct net *net)
{
	struct bloomnf_blocklist *blocklist = bloomnf_blocklist_of(net);

	blocklist->counters = bloomnf_counters_alloc();
	if (!blocklist->counters)
		return -ENOMEM;

	RCU_INIT_POINTER(blocklist->view, &bloomnf_unused_view);
	blocklist->net = net;
	mutex_init(&blocklist->mutex);
	INIT_DELAYED_WORK(&blocklist->upkeep, upkeep);
	bloomnf_staging_init(&blocklist->staging);
	bloomnf_watch_init(&blocklist->watch);
	return 0;
}

/* No request can arrive any more, and a grace period follows. */
static void __net_exit blocklist_pre_exit(struct net *net)
{
	struct bloomnf_blocklist *blocklist = bloomnf_blocklist_of(net);

	if (blocklist->attached)
		hook->detach(blocklist);
}

static void __net_exit blocklist_exit(struct net *net)
{
	struct bloomnf_blocklist *blocklist = bloomnf_blocklist_of(net);

	cancel_delayed_work_sync(&blocklist->upkeep);
	bloomnf_view_free(rcu_dereference_protected(blocklist->view, true), &bloomnf_unused_view);
	bloomnf_staging_destroy(&blocklist->staging);
	bloomnf_watch_destroy(&blocklist->watch);
	mutex_destroy(&blocklist->mutex);
	free_percpu(blocklist->counters);
}

static struct pernet_operations net_ops = {
	.init = blocklist_init,
	.pre_exit = blocklist_pre_exit,
	.exit = blocklist_exit,
	.id = &net_id,
	.size = sizeof(struct bloomnf_blocklist),
};

int bloomnf_blocklists_register(const struct bloomnf_hook_ops *hook_ops)
{
	int err;

	hook = hook_ops;
	upkeep_queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	if (!upkeep_queue)
		return -ENOMEM;

	err = register_pernet_subsys(&net_ops);
	if (err)
		destroy_workqueue(upkeep_queue);
	return err;
}

void bloomnf_blocklists_unregister(void)
{
	unregister_pernet_subsys(&net_ops);
	destroy_workqueue(upkeep_queue);
}
