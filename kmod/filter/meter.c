// SPDX-License-Identifier: GPL-2.0
#include <linux/bitfield.h>
#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/random.h>

#include "filter/bloom.h"
#include "filter/meter.h"
#include "uapi/bloomnf.h"
#include "util/memory.h"

/* A tick is 4 ms, and STATE_UNTIL lasts for nine years after boot. */
#define TICK_SHIFT 22

/* A place is free from its tick on. Each newcomer has a later tick or a higher score than the
 * one before, so an exchange of the state succeeds only while the key is the same.
 */
#define STATE_COUNT GENMASK_ULL(19, 0)
#define STATE_SCORE GENMASK_ULL(27, 20)
#define STATE_UNTIL GENMASK_ULL(63, 28)
static_assert(BLOOMNF_MAX_AUTOBAN_LIMIT < STATE_COUNT);

/* These two never expire, and nobody can push them out. */
#define CONVICTED U64_MAX
#define CHANGING_KEY (U64_MAX - 1)

/* No IPv6 packet comes from a multicast address. */
#define IPV4_KEYS GENMASK_ULL(63, 32)

/* What a source at the limit adds to a counter or a score, at most. */
#define STEPS_TO_LIMIT 128

/* The hash spreads sources evenly, so these stand for all. */
#define SAMPLED_BLOCKS 256

#define for_each_place(place, block)                                                            \
	for ((place) = (block)->candidates; (place) < (block)->candidates + BLOOMNF_METER_WAYS; \
	     (place)++)

/* Returns the meter, or an ERR_PTR(). */
struct bloomnf_meter *bloomnf_meter_alloc(u32 limit, u32 window_s)
{
	size_t size = bloomnf_meter_size(limit);
	struct bloomnf_meter *meter = bloomnf_alloc(size);

	if (IS_ERR(meter))
		return meter;
	meter->counters = bloomnf_counters_alloc();
	if (!meter->counters) {
		kvfree(meter);
		return ERR_PTR(-ENOMEM);
	}
	get_random_bytes(&meter->salt, sizeof(meter->salt));
	meter->nr_blocks = (size - sizeof(*meter)) / sizeof(*meter->blocks);
	meter->limit = limit;
	meter->skip_below = limit > STEPS_TO_LIMIT ? U32_MAX - U32_MAX / limit * STEPS_TO_LIMIT : 0;
	/* The coarse clock lags, and that must never make a window too long. */
	meter->window = ((u64)(window_s ?: 1) * NSEC_PER_SEC - 2 * TICK_NSEC) >> TICK_SHIFT;
	refcount_set(&meter->users, 1);
	return meter;
}

/* These three take NULL. */
struct bloomnf_meter *bloomnf_meter_get(struct bloomnf_meter *meter)
{
	if (meter)
		refcount_inc(&meter->users);
	return meter;
}

void bloomnf_meter_put(struct bloomnf_meter *meter)
{
	if (!meter || !refcount_dec_and_test(&meter->users))
		return;
	free_percpu(meter->counters);
	kvfree(meter);
}

size_t bloomnf_meter_memory(const struct bloomnf_meter *meter)
{
	return meter ? bloomnf_meter_size(meter->limit) : 0;
}

static u64 key_of(const struct bloomnf_prefix *source)
{
	return source->family == BLOOMNF_IPV4 ? IPV4_KEYS | source->addr.hi >> 32 : source->addr.hi;
}

static struct bloomnf_prefix source_of(u64 key)
{
	if ((key & IPV4_KEYS) == IPV4_KEYS)
		return (struct bloomnf_prefix){ bloomnf_addr_v4(key), BLOOMNF_IPV4, 32 };
	return (struct bloomnf_prefix){ { key }, BLOOMNF_IPV6, 64 };
}

static u64 make_state(u64 until, u64 score, u64 count)
{
	return FIELD_PREP(STATE_UNTIL, until) | FIELD_PREP(STATE_SCORE, min_t(u64, score, U8_MAX)) |
	       FIELD_PREP(STATE_COUNT, count);
}

/* 0 for a free place. */
static unsigned int score_of(u64 state, u64 tick)
{
	return FIELD_GET(STATE_UNTIL, state) > tick ? FIELD_GET(STATE_SCORE, state) : 0;
}

static bool is_old(const struct bloomnf_meter *meter, const struct bloomnf_meter_block *block,
		   u64 tick)
{
	return READ_ONCE(block->until) - (u32)tick > meter->window;
}

/* Conservative update: only the lowest counters rise. Returns the estimate with this packet. */
static unsigned int add_to_sketch(struct bloomnf_meter_block *block, u32 seed, bool is_sample)
{
	u8 *counters[BLOOMNF_METER_STAGES], values[BLOOMNF_METER_STAGES], least = U8_MAX;
	unsigned int stage;

#pragma GCC unroll 4
	for (stage = 0; stage < BLOOMNF_METER_STAGES; stage++) {
		bloomnf_bloom_next_bit(&seed);
		counters[stage] =
			&block->counters[stage][reciprocal_scale(seed, BLOOMNF_METER_COUNTERS)];
		values[stage] = READ_ONCE(*counters[stage]);
		least = min(least, values[stage]);
	}
	if (least == U8_MAX || !is_sample)
		return min_t(unsigned int, least + 1, U8_MAX);

#pragma GCC unroll 4
	for (stage = 0; stage < BLOOMNF_METER_STAGES; stage++)
		WRITE_ONCE(*counters[stage], values[stage] + (values[stage] == least));
	return least + 1;
}

/* Counts a packet in the sketch. Returns whether its source is a candidate, or may become one. */
bool bloomnf_meter_nominates(struct bloomnf_meter *meter, const struct bloomnf_prefix *source,
			     s64 now, struct bloomnf_nomination *nomination)
{
	u64 key = key_of(source), tick = now >> TICK_SHIFT;
	u64 hash = bloomnf_hash((struct bloomnf_addr){ key }, 0, &meter->salt);
	bool is_sample = !meter->skip_below || get_random_u32() >= meter->skip_below;
	struct bloomnf_candidate *place, *weakest = NULL;
	struct bloomnf_meter_block *block;
	unsigned int least, score;

	block = &meter->blocks[reciprocal_scale(hash >> 32, meter->nr_blocks)];
	prefetch(block->candidates);
	bloomnf_count(meter->counters, BLOOMNF_METER_PACKETS, 1);
	if (unlikely(is_old(meter, block, tick))) {
		WRITE_ONCE(block->until, tick + meter->window);
		/* A count that this loses or keeps only moves a nomination. */
		data_race(memset(block->counters, 0, sizeof(block->counters)));
	}
	least = add_to_sketch(block, hash, is_sample);
	*nomination = (struct bloomnf_nomination){ block, NULL, key, tick, least, is_sample };

	for_each_place(place, block) {
		if (unlikely(READ_ONCE(place->key) == key)) {
			weakest = place;
			break;
		}
		score = score_of(atomic64_read(&place->state), tick);
		weakest = score < least ? place : weakest;
		least = min(least, score);
	}
	nomination->place = weakest;
	return weakest;
}

/* The state after one more packet. An @old one of 0 begins a window. */
static u64 next_state(const struct bloomnf_meter *meter,
		      const struct bloomnf_nomination *nomination, u64 old)
{
	u64 count = FIELD_GET(STATE_COUNT, old) + 1;

	if (count > meter->limit)
		return CONVICTED;
	return make_state(old ? FIELD_GET(STATE_UNTIL, old) : nomination->tick + meter->window,
			  max_t(u64, FIELD_GET(STATE_SCORE, old) + nomination->is_sample,
				nomination->estimate),
			  count);
}

/* Returns the new state, or 0 if another source has been quicker. */
static u64 take_place(struct bloomnf_meter *meter, const struct bloomnf_nomination *nomination,
		      u64 old)
{
	unsigned int score = score_of(old, nomination->tick);
	struct bloomnf_candidate *place = nomination->place;
	u64 new = next_state(meter, nomination, 0);

	if (score >= nomination->estimate ||
	    atomic64_cmpxchg(&place->state, old, CHANGING_KEY) != old)
		return 0;
	WRITE_ONCE(place->key, nomination->key);
	/* Whoever sees this state sees the key. */
	atomic64_set_release(&place->state, new);
	bloomnf_count(meter->counters, BLOOMNF_METER_FALSE_POSITIVES,
		      score && FIELD_GET(STATE_COUNT, old) == 1);
	return new;
}

/* Counts the packet exactly. Returns whether its source is over the limit, and awaits its ban. */
bool bloomnf_meter_convicts(struct bloomnf_meter *meter,
			    const struct bloomnf_nomination *nomination)
{
	struct bloomnf_candidate *place = nomination->place;
	u64 old, new;

	do {
		old = atomic64_read_acquire(&place->state);
		if (READ_ONCE(place->key) != nomination->key) {
			new = take_place(meter, nomination, old);
			break;
		}
		if (old >= CHANGING_KEY)
			return old == CONVICTED;
		new = next_state(meter, nomination, score_of(old, nomination->tick) ? old : 0);
	} while (atomic64_cmpxchg(&place->state, old, new) != old);
	if (new != CONVICTED)
		return false;

	/* Pairs with bloomnf_meter_take_convict(). */
	smp_mb__before_atomic();
	set_bit(nomination->block - meter->blocks, meter->has_convict);
	return true;
}

/* Returns false if there is none. Blocks take turns, so that no convict waits for ever. Its
 * count begins again, and its place is free from the next tick on.
 */
bool bloomnf_meter_take_convict(struct bloomnf_meter *meter, s64 now, struct bloomnf_prefix *source)
{
	struct bloomnf_candidate *place;

	for (;;) {
		meter->next = find_next_bit(meter->has_convict, meter->nr_blocks, meter->next);
		if (meter->next == meter->nr_blocks)
			meter->next = find_first_bit(meter->has_convict, meter->nr_blocks);
		/* This is a full barrier: a conviction is either seen, or sets the bit again. */
		if (meter->next == meter->nr_blocks ||
		    !test_and_clear_bit(meter->next, meter->has_convict))
			return false;

		for_each_place(place, &meter->blocks[meter->next]) {
			if (atomic64_read_acquire(&place->state) != CONVICTED)
				continue;
			*source = source_of(READ_ONCE(place->key));
			/* The key has been read before anybody can change it. */
			atomic64_set_release(&place->state,
					     make_state((now >> TICK_SHIFT) + 1, U8_MAX, 0));
			set_bit(meter->next++, meter->has_convict);
			return true;
		}
	}
}

static unsigned int counters_from(const u8 *stage, unsigned int least)
{
	unsigned int count = 0, i;

	for (i = 0; i < BLOOMNF_METER_COUNTERS; i++)
		count += READ_ONCE(stage[i]) >= least;
	return count;
}

/* A new source pushes the weakest out if all its counters have reached that score. */
static void add_block_stats(const struct bloomnf_meter_block *block, u64 tick,
			    struct bloomnf_meter_stats *sums)
{
	const struct bloomnf_candidate *place;
	unsigned int weakest = U8_MAX, stage;
	u32 chance = BLOOMNF_PPM;

	for_each_place(place, block)
		weakest = min(weakest, score_of(atomic64_read(&place->state), tick));
	for (stage = 0; stage < BLOOMNF_METER_STAGES; stage++) {
		sums->fill += counters_from(block->counters[stage], 1);
		chance = chance * counters_from(block->counters[stage], weakest) /
			 BLOOMNF_METER_COUNTERS;
	}
	sums->fp_predicted += weakest && weakest < U8_MAX ? chance : 0;
}

struct bloomnf_meter_stats bloomnf_meter_stats(const struct bloomnf_meter *meter, s64 now)
{
	const struct bloomnf_meter_block *block;
	struct bloomnf_meter_stats stats = {};
	u64 sums[BLOOMNF_NR_COUNTERS];

	for (block = meter->blocks; block < meter->blocks + SAMPLED_BLOCKS; block++)
		if (!is_old(meter, block, now >> TICK_SHIFT))
			add_block_stats(block, now >> TICK_SHIFT, &stats);
	stats.fill = div_u64((u64)stats.fill * BLOOMNF_PPM,
			     SAMPLED_BLOCKS * sizeof(block->counters));
	stats.fp_predicted /= SAMPLED_BLOCKS;

	bloomnf_counters_sum(meter->counters, sums);
	stats.fp_measured = mul_u64_u64_div_u64(sums[BLOOMNF_METER_FALSE_POSITIVES], BLOOMNF_PPM,
						sums[BLOOMNF_METER_PACKETS] ?: 1);
	return stats;
}
