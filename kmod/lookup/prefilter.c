// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lookup/prefilter.h"
#include "util/memory.h"

/* Single addresses are never wide, so only the other entries need a fine table.
 * IPv6 can afford a larger one, because traffic meets only a few of its regions.
 */
#define REGIONS_PER_SPAN 8
#define MIN_REGIONS 256
#define MAX_REGIONS(family) ((family) == BLOOMNF_IPV4 ? SZ_64K : SZ_1M)

/* A key flags one region only, so no region may be smaller than a /24 or a /32. */
static_assert(MAX_REGIONS(BLOOMNF_IPV4) <= BIT(24) && MAX_REGIONS(BLOOMNF_IPV6) <= BIT(32 - 4));

/* What a pass does with one range. The pass returns the sum of the results. */
typedef unsigned int range_fn(struct bloomnf_prefilter *filter, enum bloomnf_family family,
			      struct bloomnf_range range);

/* Flags the regions of a wide range. Returns how many were not flagged before. */
static __always_inline unsigned int mark_wide(struct bloomnf_prefilter *filter,
					      enum bloomnf_family family,
					      struct bloomnf_range range)
{
	u8 *region = bloomnf_prefilter_region(filter, family, range.first);
	u8 *last = bloomnf_prefilter_region(filter, family, range.last);
	unsigned int fresh = 0, level;

	if (bloomnf_choose_level(family, range, &level))
		return 0;

	for (; region <= last; region++) {
		if (*region & BLOOMNF_REGION_WIDE)
			continue;
		WRITE_ONCE(*region, BLOOMNF_REGION_WIDE);
		fresh++;
	}
	return fresh;
}

/* Goes through the keys of @range outside wide regions. Inserts each with @insert,
 * and returns how many were new; without @insert, only counts them.
 */
static __always_inline unsigned int walk_keys(struct bloomnf_prefilter *filter,
					      enum bloomnf_family family,
					      struct bloomnf_range range,
					      bool (*insert)(struct bloomnf_bloom *bloom,
							     struct bloomnf_addr key, u32 tag))
{
	struct bloomnf_addr key = range.first;
	unsigned int count = 0, level, left;
	u8 *region;

	left = bloomnf_choose_level(family, range, &level);
	for (; left; left--, key = bloomnf_level_next(family, level, key)) {
		region = bloomnf_prefilter_region(filter, family, key);
		if (*region & BLOOMNF_REGION_WIDE)
			continue;
		if (insert && !(*region & BIT(level)))
			WRITE_ONCE(*region, *region | BIT(level));
		count += !insert || insert(&filter->bloom, key, bloomnf_level_tag(family, level));
	}
	return count;
}

static __always_inline unsigned int count_keys(struct bloomnf_prefilter *filter,
					       enum bloomnf_family family,
					       struct bloomnf_range range)
{
	return walk_keys(filter, family, range, NULL);
}

static __always_inline unsigned int fill_keys(struct bloomnf_prefilter *filter,
					      enum bloomnf_family family,
					      struct bloomnf_range range)
{
	return walk_keys(filter, family, range, bloomnf_bloom_fill);
}

/* Returns the number of keys that have gone stale. */
static unsigned int forget_range(struct bloomnf_prefilter *filter, enum bloomnf_family family,
				 struct bloomnf_range range)
{
	unsigned int level;

	if (!bloomnf_choose_level(family, range, &level))
		filter->drift[family] += bloomnf_prefilter_region(filter, family, range.last) -
					 bloomnf_prefilter_region(filter, family, range.first) + 1;
	return count_keys(filter, family, range);
}

static __always_inline u64 walk_loaded(struct bloomnf_prefilter *filter,
				       const struct bloomnf_set *set, enum bloomnf_family family,
				       range_fn *fn)
{
	const struct bloomnf_ranges *ranges = set->loaded[family];
	struct bloomnf_range range;
	u32 pos = 0, done = 0;
	u64 sum = 0;

	while (bloomnf_ranges_next(ranges, family, &pos, &range)) {
		sum += fn(filter, family, range);
		if (++done % SZ_1K == 0)
			cond_resched();
	}
	return sum;
}

static __always_inline u64 walk_sets(struct bloomnf_prefilter *filter,
				     const struct bloomnf_set *sets, u32 nr_sets, range_fn *fn)
{
	const struct bloomnf_entry *entry;
	const struct bloomnf_set *set;
	u64 sum = 0;

	for (set = sets; set < sets + nr_sets; set++) {
		sum += walk_loaded(filter, set, BLOOMNF_IPV4, fn);
		sum += walk_loaded(filter, set, BLOOMNF_IPV6, fn);
		bloomnf_for_each_entry(entry, set->added) {
			sum += fn(filter, entry->prefix.family,
				  bloomnf_prefix_range(&entry->prefix));
			cond_resched();
		}
	}
	return sum;
}

static int alloc_regions(struct bloomnf_regions *regions, enum bloomnf_family family,
			 const struct bloomnf_set *sets, u32 nr_sets)
{
	u64 spans = 0;
	u8 *flags;
	u32 i;

	for (i = 0; i < nr_sets; i++)
		spans += bloomnf_ranges_spans(sets[i].loaded[family]) +
			 bloomnf_entries_spans(sets[i].added, family);

	regions->count = clamp_t(u64, spans * REGIONS_PER_SPAN, MIN_REGIONS, MAX_REGIONS(family));
	regions->count = roundup_pow_of_two(regions->count);
	regions->shift = (family == BLOOMNF_IPV4 ? 64 : 60) - ilog2(regions->count);

	flags = bloomnf_alloc(regions->count);
	if (IS_ERR(flags))
		return PTR_ERR(flags);
	regions->flags = flags;
	return 0;
}

static int fill_bloom(struct bloomnf_prefilter *filter, const struct bloomnf_set *sets, u32 nr_sets,
		      struct bloomnf_shape shape, const struct bloomnf_salt *salt)
{
	int err;

	bloomnf_bloom_destroy(&filter->bloom);
	err = bloomnf_bloom_init(&filter->bloom, shape, salt);
	if (!err)
		bloomnf_bloom_seal(&filter->bloom, walk_sets(filter, sets, nr_sets, fill_keys));
	return err;
}

/* Lists overlap, and only a filled filter knows by how much: a key sets no new
 * bit if it is a duplicate, or by chance. The chance rose to the present rate
 * along a convex curve (for k = 1, nearly a line), so about half of that bounds
 * its mean.
 */
static u64 distinct_keys(const struct bloomnf_bloom *bloom)
{
	u32 chance_ppm = bloomnf_bloom_predicted_ppm(bloom) * 3 / 5;

	return div_u64(atomic64_read(&bloom->keys) * BLOOMNF_PPM, BLOOMNF_PPM - chance_ppm);
}

/* Returns the filter, or an ERR_PTR(). */
struct bloomnf_prefilter *bloomnf_prefilter_build(const struct bloomnf_set *sets, u32 nr_sets,
						  u32 target_ppm, enum bloomnf_room room,
						  const struct bloomnf_salt *salt)
{
	struct bloomnf_prefilter *filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	struct bloomnf_shape shape, smaller;
	enum bloomnf_family family;
	int err;

	if (!filter)
		return ERR_PTR(-ENOMEM);

	bloomnf_for_each_family(family) {
		err = alloc_regions(&filter->regions[family], family, sets, nr_sets);
		if (err)
			goto err_free;
	}
	walk_sets(filter, sets, nr_sets, mark_wide);

	shape = bloomnf_bloom_shape(room * walk_sets(filter, sets, nr_sets, count_keys),
				    target_ppm);
	err = fill_bloom(filter, sets, nr_sets, shape, salt);
	if (err)
		goto err_free;

	smaller = bloomnf_bloom_shape(room * distinct_keys(&filter->bloom), target_ppm);
	if (smaller.nr_blocks < shape.nr_blocks - shape.nr_blocks / 50) {
		err = fill_bloom(filter, sets, nr_sets, smaller, salt);
		if (err)
			goto err_free;
	}
	return filter;

err_free:
	bloomnf_prefilter_free(filter);
	return ERR_PTR(err);
}

void bloomnf_prefilter_free(struct bloomnf_prefilter *filter)
{
	enum bloomnf_family family;

	if (!filter)
		return;

	bloomnf_for_each_family(family)
		bloomnf_free(filter->regions[family].flags, filter->regions[family].count);
	bloomnf_bloom_destroy(&filter->bloom);
	kfree(filter);
}

/* Cannot fail. Past its size the filter only says "maybe" more often. */
void bloomnf_prefilter_add(struct bloomnf_prefilter *filter, const struct bloomnf_prefix *prefix)
{
	struct bloomnf_range range = bloomnf_prefix_range(prefix);

	filter->drift[prefix->family] += mark_wide(filter, prefix->family, range);
	walk_keys(filter, prefix->family, range, bloomnf_bloom_add);
}

/* Other entries may share the bits, so they stay until the next rebuild. */
void bloomnf_prefilter_forget(struct bloomnf_prefilter *filter, enum bloomnf_family family,
			      struct bloomnf_range range)
{
	atomic64_add(forget_range(filter, family, range), &filter->stale_keys);
}

void bloomnf_prefilter_forget_set(struct bloomnf_prefilter *filter, const struct bloomnf_set *set)
{
	atomic64_add(walk_sets(filter, set, 1, forget_range), &filter->stale_keys);
}

/* The measured rate is ignored: it depends on the traffic,
 * and one busy false positive would force rebuild after rebuild.
 */
bool bloomnf_prefilter_needs_rebuild(const struct bloomnf_prefilter *filter, u32 target_ppm)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		if (filter->drift[family] > filter->regions[family].count / 16)
			return true;

	return 2 * bloomnf_bloom_predicted_ppm(&filter->bloom) > 3 * target_ppm ||
	       4 * atomic64_read(&filter->stale_keys) > atomic64_read(&filter->bloom.keys);
}

/* Needs only the RCU read lock. */
size_t bloomnf_prefilter_memory(const struct bloomnf_prefilter *filter)
{
	return kmalloc_size_roundup(sizeof(*filter)) +
	       bloomnf_footprint(filter->regions[BLOOMNF_IPV4].count) +
	       bloomnf_footprint(filter->regions[BLOOMNF_IPV6].count) +
	       bloomnf_footprint(bloomnf_bloom_bits(&filter->bloom) / BITS_PER_BYTE);
}
