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

/* Adds 1 to slot @event and @amount to slot @total. Safe in any context: the
 * hook is preemptible under PREEMPT_RT, and behind an NFQUEUE. On 64-bit
 * machines this is two additions.
 */
static __always_inline void bloomnf_count(struct bloomnf_counters __percpu *counters,
					  unsigned int event, unsigned int total,
					  unsigned int amount)
{
	struct bloomnf_counters *mine = get_cpu_ptr(counters);
	unsigned long flags;

	flags = u64_stats_update_begin_irqsave(&mine->sync);
	u64_stats_inc(&mine->slots[event]);
	if (!__builtin_constant_p(amount) || amount)
		u64_stats_add(&mine->slots[total], amount);
	u64_stats_update_end_irqrestore(&mine->sync, flags);
	put_cpu_ptr(counters);
}

static __always_inline void bloomnf_count_event(struct bloomnf_counters __percpu *counters,
						unsigned int event)
{
	bloomnf_count(counters, event, event, 0);
}

struct bloomnf_counters __percpu *bloomnf_counters_alloc(void);
void bloomnf_counters_sum(struct bloomnf_counters __percpu *counters,
			  u64 sums[BLOOMNF_NR_COUNTERS]);

#endif /* _BLOOMNF_COUNTERS_H */
