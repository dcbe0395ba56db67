// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "core/sample.h"

void bloomnf_sampler_init(struct bloomnf_sampler *sampler)
{
	spin_lock_init(&sampler->lock);
}

void bloomnf_sampler_destroy(struct bloomnf_sampler *sampler)
{
	kfree(sampler->ring);
}

static void note_match(void *matches, const struct bloomnf_list *list)
{
	bloomnf_ids_add(matches, list->id);
}

static void name_lists(struct bloomnf_sample *sample, const struct bloomnf_holders *holders,
		       const struct bloomnf_meta *meta)
{
	struct bloomnf_ids matches = {};
	const struct bloomnf_list *list;

	bloomnf_evaluate(holders, meta, note_match, &matches);
	sample->nr_lists = 0;
	bloomnf_for_each_list(list, holders->snapshot)
		if (sample->nr_lists < BLOOMNF_SAMPLE_LISTS &&
		    bloomnf_ids_has(&matches, list->id) &&
		    list->policy.action == BLOOMNF_ACTION_DROP)
			memcpy(sample->lists[sample->nr_lists++], list->name, sizeof(list->name));
}

/* Under the RCU read lock. */
void bloomnf_sampler_record(struct bloomnf_sampler *sampler, const struct bloomnf_holders *holders,
			    struct bloomnf_key key)
{
	struct bloomnf_sample *sample;

	spin_lock_bh(&sampler->lock);
	if (sampler->budget) {
		WRITE_ONCE(sampler->budget, sampler->budget - 1);
		sample = &sampler->ring[sampler->taken++ % BLOOMNF_SAMPLES];
		sample->direction = key.meta.direction;
		sample->address = bloomnf_prefix_of(key.family, key.addr,
						    bloomnf_family_bits(key.family));
		strscpy(sample->interface, key.meta.interface, sizeof(sample->interface));
		name_lists(sample, holders, &key.meta);
	}
	spin_unlock_bh(&sampler->lock);
}

/* Reports what is left of the samples from *@cursor on, moves the cursor past
 * them and renews the budget. @report must not sleep.
 */
int bloomnf_sampler_poll(struct bloomnf_sampler *sampler, u64 *cursor,
			 int (*report)(void *arg, const struct bloomnf_sample *sample), void *arg)
{
	struct bloomnf_sample *ring = NULL;
	int err = 0;
	u64 next;

	if (!READ_ONCE(sampler->ring)) {
		ring = kcalloc(BLOOMNF_SAMPLES, sizeof(*ring), GFP_KERNEL);
		if (!ring)
			return -ENOMEM;
	}

	spin_lock_bh(&sampler->lock);
	if (!sampler->ring) {
		WRITE_ONCE(sampler->ring, ring);
		ring = NULL;
	}
	next = max(*cursor, sampler->taken - min_t(u64, sampler->taken, BLOOMNF_SAMPLES));
	for (; next < sampler->taken && !err; next++)
		err = report(arg, &sampler->ring[next % BLOOMNF_SAMPLES]);
	*cursor = sampler->taken;
	WRITE_ONCE(sampler->budget, BLOOMNF_SAMPLES);
	spin_unlock_bh(&sampler->lock);

	kfree(ring);
	return err;
}
