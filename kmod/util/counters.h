/* SPDX-License-Identifier: GPL-2.0 */
/* Per-CPU packet counters. */
#ifndef _BLOOMNF_COUNTERS_H
#define _BLOOMNF_COUNTERS_H

#include <linux/percpu.h>
#include <linux/u64_stats_sync.h>

#define BLOOMNF_NR_COUNTERS 8

/* The owner of a set gives the slots their meaning. */
struct bloomnf_counters {
	u64_stats_t slots[BLOOMNF_NR_COUNTERS];
	struct u64_stats_sync sync;
};

/* This CPU's slots may be changed between these two. Safe in any context: the hook is
 * preemptible under PREEMPT_RT, and behind an NFQUEUE.
 */
static __always_inline struct bloomnf_counters *
bloomnf_count_begin(struct bloomnf_counters __percpu *counters, unsigned long *flags)
{
	struct bloomnf_counters *mine = get_cpu_ptr(counters);

	*flags = u64_stats_update_begin_irqsave(&mine->sync);
	return mine;
}

static __always_inline void bloomnf_count_end(struct bloomnf_counters *mine, unsigned long flags)
{
	u64_stats_update_end_irqrestore(&mine->sync, flags);
	put_cpu_ptr(mine);
}

/* Adds 1 to slot @event and @amount to slot @total. */
static __always_inline void bloomnf_count(struct bloomnf_counters __percpu *counters,
					  unsigned int event, unsigned int total,
					  unsigned int amount)
{
	unsigned long flags;
	struct bloomnf_counters *mine = bloomnf_count_begin(counters, &flags);

	u64_stats_inc(&mine->slots[event]);
	u64_stats_add(&mine->slots[total], amount);
	bloomnf_count_end(mine, flags);
}

static __always_inline void bloomnf_count_event(struct bloomnf_counters __percpu *counters,
						unsigned int event)
{
	unsigned long flags;
	struct bloomnf_counters *mine = bloomnf_count_begin(counters, &flags);

	u64_stats_inc(&mine->slots[event]);
	bloomnf_count_end(mine, flags);
}

struct bloomnf_counters __percpu *bloomnf_counters_alloc(void);
void bloomnf_counters_sum(struct bloomnf_counters __percpu *counters,
			  u64 sums[BLOOMNF_NR_COUNTERS]);

#endif /* _BLOOMNF_COUNTERS_H */
