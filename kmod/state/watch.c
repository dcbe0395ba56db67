// SPDX-License-Identifier: GPL-2.0
#include <linux/rculist.h>
#include <linux/slab.h>

#include "state/watch.h"

void bloomnf_watchers_init(struct bloomnf_watchers *watchers)
{
	INIT_LIST_HEAD(&watchers->all);
	mutex_init(&watchers->mutex);
}

static void free_watcher(struct bloomnf_watcher *watcher)
{
	free_percpu(watcher->matched);
	bloomnf_top_free(watcher->victims);
	bloomnf_top_free(watcher->offenders);
	kfree(watcher);
}

/* No packet or request can arrive any more. */
void bloomnf_watchers_destroy(struct bloomnf_watchers *watchers)
{
	struct bloomnf_watcher *watcher, *next;

	list_for_each_entry_safe(watcher, next, &watchers->all, node)
		free_watcher(watcher);
	mutex_destroy(&watchers->mutex);
}

static void set_budget(struct bloomnf_watchers *watchers, struct bloomnf_watcher *watcher,
		       u32 budget)
{
	lockdep_assert_held(&watcher->lock);
	atomic_add(!!budget - !!watcher->budget, &watchers->with_budget);
	WRITE_ONCE(watcher->budget, budget);
}

static struct bloomnf_watcher *find_watcher(struct bloomnf_watchers *watchers, u32 portid)
{
	struct bloomnf_watcher *watcher;

	lockdep_assert_held(&watchers->mutex);
	list_for_each_entry(watcher, &watchers->all, node)
		if (watcher->portid == portid)
			return watcher;
	return NULL;
}

/* For a socket that has closed. */
void bloomnf_watchers_release(struct bloomnf_watchers *watchers, u32 portid)
{
	struct bloomnf_watcher *watcher;

	mutex_lock(&watchers->mutex);
	watcher = find_watcher(watchers, portid);
	if (watcher) {
		spin_lock_bh(&watcher->lock);
		set_budget(watchers, watcher, 0);
		spin_unlock_bh(&watcher->lock);
		atomic_sub(bloomnf_watcher_has_filter(watcher), &watchers->with_filter);
		list_del_rcu(&watcher->node);
	}
	mutex_unlock(&watchers->mutex);
	if (watcher) {
		synchronize_rcu();
		free_watcher(watcher);
	}
}

static bool is_full(const struct bloomnf_watchers *watchers)
{
	const struct bloomnf_watcher *watcher;
	u32 count = 0;

	list_for_each_entry(watcher, &watchers->all, node)
		count += watcher->portid != 0;
	return count >= BLOOMNF_MAX_WATCHERS;
}

/* Makes one with @filter if @portid has none. Returns it, or an ERR_PTR(). */
struct bloomnf_watcher *bloomnf_watcher_get(struct bloomnf_watchers *watchers, u32 portid,
					    const struct bloomnf_watch_filter *filter,
					    struct netlink_ext_ack *extack)
{
	struct bloomnf_watcher *watcher = find_watcher(watchers, portid);

	if (watcher)
		return watcher;
	if (portid && is_full(watchers)) {
		NL_SET_ERR_MSG(extack, "a namespace is limited to 16 watchers");
		return ERR_PTR(-ENOSPC);
	}

	watcher = kzalloc(sizeof(*watcher), GFP_KERNEL);
	if (!watcher)
		return ERR_PTR(-ENOMEM);
	watcher->matched = bloomnf_counters_alloc();
	watcher->victims = bloomnf_top_alloc(BLOOMNF_SMALL_TOP);
	if (filter->tallies)
		watcher->offenders = bloomnf_top_alloc(BLOOMNF_SMALL_TOP);
	if (!watcher->matched || !watcher->victims || (filter->tallies && !watcher->offenders)) {
		free_watcher(watcher);
		return ERR_PTR(-ENOMEM);
	}
	watcher->portid = portid;
	watcher->filter = *filter;
	spin_lock_init(&watcher->lock);
	atomic_add(bloomnf_watcher_has_filter(watcher), &watchers->with_filter);
	list_add_rcu(&watcher->node, &watchers->all);
	return watcher;
}

/* Reports what is left of the samples from *@cursor on, moves the cursor past
 * them and renews the budget. @report must not sleep.
 */
int bloomnf_watcher_poll(struct bloomnf_watchers *watchers, struct bloomnf_watcher *watcher,
			 u64 *cursor, int (*report)(void *arg, const struct bloomnf_sample *sample),
			 void *arg)
{
	int err = 0;
	u64 next;

	spin_lock_bh(&watcher->lock);
	next = max(*cursor, watcher->taken - min_t(u64, watcher->taken, BLOOMNF_SAMPLES));
	for (; next < watcher->taken && !err; next++)
		err = report(arg, &watcher->ring[next % BLOOMNF_SAMPLES]);
	*cursor = watcher->taken;
	set_budget(watchers, watcher, watcher->filter.tallies ? 0 : BLOOMNF_SAMPLES);
	spin_unlock_bh(&watcher->lock);
	return err;
}

/* Returns NULL unless it has matched. */
static const struct bloomnf_list *find_match(const struct bloomnf_event *event, const char *name)
{
	const struct bloomnf_snapshot *snapshot = event->snapshot;
	unsigned int id;

	for_each_set_bit(id, event->lists->bits, BLOOMNF_NR_IDS)
		if (!strcmp(bloomnf_list_of(snapshot, id)->name, name))
			return bloomnf_list_of(snapshot, id);
	return NULL;
}

static bool passes(const struct bloomnf_watch_filter *filter, const struct bloomnf_event *event)
{
	if (filter->has_prefix && !bloomnf_prefix_overlaps(&filter->within, event->address) &&
	    !bloomnf_prefix_overlaps(&filter->within, &event->flow.source) &&
	    !bloomnf_prefix_overlaps(&filter->within, &event->flow.destination))
		return false;
	return filter->list[0] ? !!find_match(event, filter->list) : event->dropped;
}

/* The list that is watched comes first, and then those that drop. */
static void fill_sample(struct bloomnf_sample *sample, const struct bloomnf_event *event,
			const struct bloomnf_list *watched)
{
	const struct bloomnf_list *list;

	sample->address = *event->address;
	sample->flow = event->flow;
	sample->direction = event->direction;
	sample->action = event->dropped ? BLOOMNF_ACTION_DROP : watched->policy.action;
	strscpy(sample->interface, event->interface, sizeof(sample->interface));
	sample->nr_lists = 0;
	if (watched)
		memcpy(sample->lists[sample->nr_lists++], watched->name, sizeof(watched->name));
	bloomnf_for_each_list(list, event->snapshot)
		if (sample->nr_lists < BLOOMNF_SAMPLE_LISTS && list != watched &&
		    bloomnf_ids_has(event->lists, list->id) &&
		    list->policy.action == BLOOMNF_ACTION_DROP)
			memcpy(sample->lists[sample->nr_lists++], list->name, sizeof(list->name));
}

static bool take_sample(struct bloomnf_watchers *watchers, struct bloomnf_watcher *watcher,
			const struct bloomnf_event *event)
{
	bool wanted;

	if (!READ_ONCE(watcher->budget))
		return false;

	spin_lock_bh(&watcher->lock);
	wanted = watcher->budget;
	if (wanted) {
		set_budget(watchers, watcher, watcher->budget - 1);
		fill_sample(&watcher->ring[watcher->taken++ % BLOOMNF_SAMPLES], event,
			    find_match(event, watcher->filter.list));
	}
	spin_unlock_bh(&watcher->lock);
	return wanted;
}

/* A victim is also counted without its port, which a flood may choose at random. */
static void count_victim(struct bloomnf_top *victims, const struct bloomnf_event *event)
{
	const struct bloomnf_flow *flow = &event->flow;
	struct bloomnf_endpoint endpoint = { .addr = flow->destination.addr,
					     .family = flow->destination.family,
					     .apart = true };

	bloomnf_top_add(victims, &endpoint, event->weight, event->lists);
	endpoint.apart = false;
	endpoint.has_protocol = true;
	endpoint.protocol = flow->protocol;
	endpoint.port = flow->destination_port;
	endpoint.has_port = flow->has_ports;
	bloomnf_top_add(victims, &endpoint, event->weight, event->lists);
}

static void tally(struct bloomnf_watcher *watcher, const struct bloomnf_event *event)
{
	const struct bloomnf_endpoint port = { .direction = event->direction,
					       .protocol = event->flow.protocol,
					       .port = event->flow.destination_port,
					       .has_protocol = true,
					       .has_port = event->flow.has_ports,
					       .apart = event->endpoint->apart };

	bloomnf_top_add(watcher->victims, &port, event->weight, event->lists);
	bloomnf_top_add(watcher->offenders, event->endpoint, event->weight, event->lists);
	if (event->direction == BLOOMNF_DIRECTION_OUT)
		bloomnf_count(watcher->matched, BLOOMNF_WATCHED_OUTBOUND, event->weight);
}

/* Under the RCU read lock. */
void bloomnf_watchers_notify(struct bloomnf_watchers *watchers, const struct bloomnf_event *event)
{
	struct bloomnf_watcher *watcher;

	list_for_each_entry_rcu(watcher, &watchers->all, node) {
		if (!passes(&watcher->filter, event))
			continue;
		if (bloomnf_watcher_has_filter(watcher))
			bloomnf_count(watcher->matched, BLOOMNF_WATCHED, 1);
		if (watcher->filter.tallies)
			tally(watcher, event);
		else if (!take_sample(watchers, watcher, event) && event->weight && watcher->portid)
			count_victim(watcher->victims, event);
	}
}
