/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of dropped packets, taken only when somebody has asked. */
#ifndef _BLOOMNF_SAMPLE_H
#define _BLOOMNF_SAMPLE_H

#include <linux/spinlock.h>

#include "core/evaluate.h"

#define BLOOMNF_SAMPLES 16
#define BLOOMNF_SAMPLE_LISTS 4

struct bloomnf_sample {
	struct bloomnf_prefix address;
	u32 direction;
	char interface[IFNAMSIZ];
	u32 nr_lists;
	char lists[BLOOMNF_SAMPLE_LISTS][BLOOMNF_MAX_NAME_LEN + 1];
};

/**
 * struct bloomnf_sampler - the last few samples
 * @budget: samples still wanted. Each poll renews it, so a flood takes the lock
 *	a few times a poll, and not at all once the watcher has gone.
 * @lock: guards everything; @budget may be read without it
 * @taken: samples so far
 * @ring: made by the first poll
 */
struct bloomnf_sampler {
	u32 budget;
	spinlock_t lock; /* see above */
	u64 taken;
	struct bloomnf_sample *ring;
};

static inline bool bloomnf_sampler_wants(const struct bloomnf_sampler *sampler)
{
	return READ_ONCE(sampler->budget);
}

void bloomnf_sampler_init(struct bloomnf_sampler *sampler);
void bloomnf_sampler_destroy(struct bloomnf_sampler *sampler);
void bloomnf_sampler_record(struct bloomnf_sampler *sampler, const struct bloomnf_holders *holders,
			    struct bloomnf_key key);
int bloomnf_sampler_poll(struct bloomnf_sampler *sampler, u64 *cursor,
			 int (*report)(void *arg, const struct bloomnf_sample *sample), void *arg);

#endif /* _BLOOMNF_SAMPLE_H */
