/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the sources that send more than a limit, in a fixed amount of memory. Lock-free. */
#ifndef _BLOOMNF_METER_H
#define _BLOOMNF_METER_H

#include <linux/atomic.h>
#include <linux/refcount.h>

#include "policy/policy.h"
#include "util/counters.h"
#include "util/hash.h"

/**
 * DOC: Metering
 *
 * A counter for each source would be filled by spoofed ones. So only a few sources are
 * candidates, which are counted exactly, and a sketch chooses them: a counting Bloom filter
 * with conservative update (Estan and Varghese's multistage filter). It can only
 * overestimate, so it nominates and never convicts.
 *
 * A source hashes to a block, which has a part of the sketch and four candidates. While one
 * of those places is free, any source gets it, so without a flood the very first packet
 * over the limit convicts. Otherwise it must have a higher estimate than the weakest
 * candidate's score. To push out one that has sent n packets thus takes about n for each place
 * in the meter, because the salt hides where it is.
 *
 * Counters and scores have eight bits. Under a high limit only a random sample of the packets
 * raises them, so that no source saturates them without being convicted.
 *
 * A candidate's window begins with its nomination. A block's part of the sketch is cleared by
 * the first packet that finds it a window old, so nothing ever sweeps the meter.
 *
 * All CPUs share the counters, or a source could hide by spreading over them. Those of one
 * source stop being written once they are saturated, or once it is convicted. If two CPUs
 * raise one at the same moment, a nomination comes a packet later. Exact counts lose nothing.
 */
#define BLOOMNF_METER_STAGES 4
#define BLOOMNF_METER_COUNTERS 15
#define BLOOMNF_METER_WAYS 4

/* The key changes only while the state says so. meter.c has its fields. */
struct bloomnf_candidate {
	atomic64_t state;
	u64 key;
};

/* Two cache lines. @until is the low half of the tick at which the counters are cleared. */
struct bloomnf_meter_block {
	u32 until;
	u8 counters[BLOOMNF_METER_STAGES][BLOOMNF_METER_COUNTERS];
	struct bloomnf_candidate candidates[BLOOMNF_METER_WAYS];
} __aligned(128);

enum { BLOOMNF_METER_PACKETS, BLOOMNF_METER_FALSE_POSITIVES };

/**
 * struct bloomnf_meter - one allocation
 * @salt: of the hash
 * @nr_blocks: the length of @blocks
 * @limit: the packets that a source may send in a window
 * @window: in ticks
 * @skip_below: a packet whose random number is below this is no sample
 * @counters: of packets
 * @users: its list, and what would revert that
 * @next: the block from which convicts are taken next
 * @has_convict: a bit for each block
 * @blocks: the sketch and the candidates
 */
struct bloomnf_meter {
	struct bloomnf_salt salt;
	u32 nr_blocks;
	u32 limit;
	u32 window;
	u32 skip_below;
	struct bloomnf_counters __percpu *counters;
	refcount_t users;
	u32 next ____cacheline_aligned_in_smp;
	DECLARE_BITMAP(has_convict, BLOOMNF_METER_SIZE / sizeof(struct bloomnf_meter_block));
	struct bloomnf_meter_block blocks[];
};

/* What the first step of counting a packet leaves for the second. */
struct bloomnf_nomination {
	struct bloomnf_meter_block *block;
	struct bloomnf_candidate *place;
	u64 key;
	u64 tick;
	unsigned int estimate;
	bool is_sample;
};

/**
 * struct bloomnf_meter_stats - in millionths
 * @fill: the counters that are not 0
 * @fp_predicted: the chance that a source's first packet pushes a candidate out
 * @fp_measured: the packets that made a candidate which was pushed out before it sent another
 */
struct bloomnf_meter_stats {
	u32 fill;
	u32 fp_predicted;
	u32 fp_measured;
};

struct bloomnf_meter *bloomnf_meter_alloc(u32 limit, u32 window_s);
struct bloomnf_meter *bloomnf_meter_get(struct bloomnf_meter *meter);
void bloomnf_meter_put(struct bloomnf_meter *meter);
size_t bloomnf_meter_memory(const struct bloomnf_meter *meter);

/* @now is the coarse boot time. Sources are IPv4 hosts and IPv6 /64s. */
bool bloomnf_meter_nominates(struct bloomnf_meter *meter, const struct bloomnf_prefix *source,
			     s64 now, struct bloomnf_nomination *nomination);
bool bloomnf_meter_convicts(struct bloomnf_meter *meter,
			    const struct bloomnf_nomination *nomination);
struct bloomnf_meter_stats bloomnf_meter_stats(const struct bloomnf_meter *meter, s64 now);

/* The owner keeps callers apart. */
bool bloomnf_meter_take_convict(struct bloomnf_meter *meter, s64 now,
				struct bloomnf_prefix *source);

#endif /* _BLOOMNF_METER_H */
