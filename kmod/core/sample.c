// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "core/sample.h"

void bloomnf_watch_init(struct bloomnf_watch *watch)
{
	spin_lock_init(&watch->lock);
}

void bloomnf_watch_destroy(struct bloomnf_watch *watch)
{
	kfree(watch->ring);
}

static void name_lists(struct bloomnf_sample *sample, const struct bloomnf_view *view,
		       const struct sk_buff *skb, const struct nf_hook_state *state)
{
	const struct bloomnf_list *list;

	sample->nr_lists = 0;
	bloomnf_for_each_list(list, view)
		if (sample->nr_lists < BLOOMNF_SAMPLE_LISTS &&
		    list->policy.action == BLOOMNF_ACTION_DROP &&
		    bloomnf_policy_applies(&list->policy, skb, state) &&
		    bloomnf_list_holds(list, sample->source.family, sample->source.addr))
			memcpy(sample->lists[sample->nr_lists++], list->name, sizeof(list->name));
}

/* Under the RCU read lock. */
void bloomnf_watch_record(struct bloomnf_watch *watch, const struct bloomnf_view *view,
			  enum bloomnf_family family, struct bloomnf_addr source,
			  const struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct bloomnf_sample *sample;

	spin_lock_bh(&watch->lock);
	if (watch->budget) {
		WRITE_ONCE(watch->budget, watch->budget - 1);
		sample = &watch->ring[watch->taken++ % BLOOMNF_SAMPLES];
		sample->source = bloomnf_prefix_of(family, source, bloomnf_family_bits(family));
		strscpy(sample->interface, state->in->name, sizeof(sample->interface));
		name_lists(sample, view, skb, state);
	}
	spin_unlock_bh(&watch->lock);
}

/* Reports what is left of the samples from *@cursor on, moves the cursor past
 * them and renews the budget. @report must not sleep.
 */
int bloomnf_watch_poll(struct bloomnf_watch *watch, u64 *cursor,
		       int (*report)(void *arg, const struct bloomnf_sample *sample), void *arg)
{
	struct bloomnf_sample *ring = NULL;
	int err = 0;
	u64 next;

	if (!READ_ONCE(watch->ring)) {
		ring = kcalloc(BLOOMNF_SAMPLES, sizeof(*ring), GFP_KERNEL);
		if (!ring)
			return -ENOMEM;
	}

	spin_lock_bh(&watch->lock);
	if (!watch->ring) {
		WRITE_ONCE(watch->ring, ring);
		ring = NULL;
	}
	next = max(*cursor, watch->taken - min_t(u64, watch->taken, BLOOMNF_SAMPLES));
	for (; next < watch->taken && !err; next++)
		err = report(arg, &watch->ring[next % BLOOMNF_SAMPLES]);
	*cursor = watch->taken;
	WRITE_ONCE(watch->budget, BLOOMNF_SAMPLES);
	spin_unlock_bh(&watch->lock);

	kfree(ring);
	return err;
}
