// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Keys
 *
 * A probe for each prefix length would cost more than the lists do, so keys
 * exist at a few lengths only, the levels. An entry becomes the keys that cover
 * it exactly, at the shortest length that can, if they are at most MAX_KEYS:
 *
 *	192.0.2.0/30	four /32 keys
 *	198.18.0.0/23	two /24 keys
 *	192.0.2.0/25	wide: it would take 128
 *	10.0.0.0/8	wide
 *
 * A wide entry has no keys. It flags the regions that it touches, where the
 * lists must then be asked, and where other entries need no keys either. So a
 * list of wide prefixes gets a small filter, and a "maybe" for an address on no
 * list is always chance or a stale key, either of which a rebuild cures.
 */
#include <linux/err.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lookup/prefilter.h"
#include "util/memory.h"

/* A range takes 8 bytes in a list, and as many keys take 10. */
#define MAX_KEYS 8

/* Single addresses are never wide, so only the other entries need a fine table.
 * IPv6 can afford a larger one, because traffic meets only a few of its regions.
 */
#define REGIONS_PER_SPAN 8
#define MIN_REGIONS 256
#define MAX_REGIONS(family) ((family) == BLOOMNF_IPV4 ? SZ_64K : SZ_1M)

/* A key flags one region only, so no region may be smaller than a /24 or a /32. */
static_assert(MAX_REGIONS(BLOOMNF_IPV4) <= BIT(24) && MAX_REGIONS(BLOOMNF_IPV6) <= BIT(32 - 4));

enum step {
	STEP_MARK, /* flag the regions of wide entries */
	STEP_COUNT, /* count the keys outside those */
	STEP_FILL, /* insert them into a filter that has no readers */
	STEP_ADD, /* flag and insert under the readers' eyes */
	STEP_FORGET, /* count what has gone stale */
};

static struct bloomnf_addr next_key(struct bloomnf_addr key, unsigned int len)
{
	return bloomnf_addr_next(bloomnf_addr_last(key, len));
}

/* Returns how many keys of which level stand for @range, or 0 if it is wide. */
static unsigned int choose_keys(enum bloomnf_family family, const struct bloomnf_range *range,
				unsigned int *level)
{
	struct bloomnf_addr key = range->first;
	unsigned int len, count;

	/* Every range is aligned at level 0. */
	*level = bloomnf_nr_levels(family);
	do {
		len = bloomnf_level_len(family, --*level);
	} while (!bloomnf_addr_equal(range->first, bloomnf_addr_first(range->first, len)) ||
		 !bloomnf_addr_equal(range->last, bloomnf_addr_last(range->last, len)));

	for (count = 1; count <= MAX_KEYS; count++, key = next_key(key, len))
		if (bloomnf_addr_equal(bloomnf_addr_last(key, len), range->last))
			return count;
	return 0;
}

static void visit_wide(struct bloomnf_filter *filter, enum step step, enum bloomnf_family family,
		       const struct bloomnf_range *range)
{
	u8 *region = bloomnf_filter_region(filter, family, range->first);
	u8 *last = bloomnf_filter_region(filter, family, range->last);

	if (step == STEP_FORGET)
		filter->drift[family] += last - region + 1;
	if (step != STEP_MARK && step != STEP_ADD)
		return;

	for (; region <= last; region++) {
		if (*region & BLOOMNF_REGION_WIDE)
			continue;
		WRITE_ONCE(*region, BLOOMNF_REGION_WIDE);
		filter->drift[family] += step == STEP_ADD;
	}
}

static __always_inline bool visit_key(struct bloomnf_filter *filter, enum step step,
				      enum bloomnf_family family, struct bloomnf_addr key,
				      unsigned int level)
{
	u8 *region = bloomnf_filter_region(filter, family, key);
	u32 tag = bloomnf_level_tag(family, level);

	if (step == STEP_MARK || *region & BLOOMNF_REGION_WIDE)
		return false;
	if (step == STEP_COUNT || step == STEP_FORGET)
		return true;

	if (!(*region & BIT(level)))
		WRITE_ONCE(*region, *region | BIT(level));
	if (step == STEP_FILL)
		return bloomnf_bloom_fill(&filter->bloom, key, tag);
	bloomnf_bloom_add(&filter->bloom, key, tag);
	return true;
}

/* Returns the number of keys that @step counted. */
static unsigned int visit_range(struct bloomnf_filter *filter, enum step step,
				enum bloomnf_family family, struct bloomnf_range range)
{
	unsigned int counted = 0, level, left;
	struct bloomnf_addr key = range.first;

	left = choose_keys(family, &range, &level);
	if (!left)
		visit_wide(filter, step, family, &range);
	for (; left; left--, key = next_key(key, bloomnf_level_len(family, level)))
		counted += visit_key(filter, step, family, key, level);
	return counted;
}

static __always_inline u64 visit_loaded(struct bloomnf_filter *filter, enum step step,
					enum bloomnf_family family,
					const struct bloomnf_ranges *ranges)
{
	struct bloomnf_range range;
	u32 pos = 0, done = 0;
	u64 counted = 0;

	while (bloomnf_ranges_next(ranges, family, &pos, &range)) {
		/* Most of a large list, and most of the time that it takes to load. */
		if (bloomnf_range_is_host(family, &range))
			counted += visit_key(filter, step, family, range.first, 0);
		else
			counted += visit_range(filter, step, family, range);
		if (++done % SZ_1K == 0)
			cond_resched();
	}
	return counted;
}

static u64 visit_lists(struct bloomnf_filter *filter, enum step step,
		       const struct bloomnf_list *lists, u32 nr_lists)
{
	const struct bloomnf_entry *entry;
	const struct bloomnf_list *list;
	u64 counted = 0;

	for (list = lists; list < lists + nr_lists; list++) {
		counted += visit_loaded(filter, step, BLOOMNF_IPV4, list->loaded[BLOOMNF_IPV4]);
		counted += visit_loaded(filter, step, BLOOMNF_IPV6, list->loaded[BLOOMNF_IPV6]);
		bloomnf_for_each_entry(entry, list->added) {
			counted += visit_range(filter, step, entry->prefix.family,
					       bloomnf_prefix_range(&entry->prefix));
			cond_resched();
		}
	}
	return counted;
}

static int alloc_regions(struct bloomnf_regions *regions, enum bloomnf_family family,
			 const struct bloomnf_list *lists, u32 nr_lists)
{
	u64 spans = 0;
	u8 *flags;
	u32 i;

	for (i = 0; i < nr_lists; i++)
		spans += bloomnf_ranges_spans(lists[i].loaded[family]) +
			 bloomnf_entries_spans(lists[i].added, family);

	regions->count = clamp_t(u64, spans * REGIONS_PER_SPAN, MIN_REGIONS, MAX_REGIONS(family));
	regions->count = roundup_pow_of_two(regions->count);
	regions->shift = (family == BLOOMNF_IPV4 ? 64 : 60) - ilog2(regions->count);

	flags = bloomnf_alloc(regions->count);
	if (IS_ERR(flags))
		return PTR_ERR(flags);
	regions->flags = flags;
	return 0;
}

static int fill_bloom(struct bloomnf_filter *filter, const struct bloomnf_list *lists, u32 nr_lists,
		      struct bloomnf_shape shape, const struct bloomnf_salt *salt)
{
	int err;

	bloomnf_bloom_destroy(&filter->bloom);
	err = bloomnf_bloom_init(&filter->bloom, shape, salt);
	if (!err)
		bloomnf_bloom_seal(&filter->bloom, visit_lists(filter, STEP_FILL, lists, nr_lists));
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
struct bloomnf_filter *bloomnf_filter_build(const struct bloomnf_list *lists, u32 nr_lists,
					    u32 target_ppm, enum bloomnf_room room,
					    const struct bloomnf_salt *salt)
{
	struct bloomnf_filter *filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	struct bloomnf_shape shape, smaller;
	enum bloomnf_family family;
	int err;

	if (!filter)
		return ERR_PTR(-ENOMEM);

	bloomnf_for_each_family(family) {
		err = alloc_regions(&filter->regions[family], family, lists, nr_lists);
		if (err)
			goto err_free;
	}
	visit_lists(filter, STEP_MARK, lists, nr_lists);

	shape = bloomnf_bloom_shape(room * visit_lists(filter, STEP_COUNT, lists, nr_lists),
				    target_ppm);
	err = fill_bloom(filter, lists, nr_lists, shape, salt);
	if (err)
		goto err_free;

	smaller = bloomnf_bloom_shape(room * distinct_keys(&filter->bloom), target_ppm);
	if (smaller.nr_blocks < shape.nr_blocks - shape.nr_blocks / 50) {
		err = fill_bloom(filter, lists, nr_lists, smaller, salt);
		if (err)
			goto err_free;
	}
	return filter;

err_free:
	bloomnf_filter_free(filter);
	return ERR_PTR(err);
}

void bloomnf_filter_free(struct bloomnf_filter *filter)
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
void bloomnf_filter_add(struct bloomnf_filter *filter, const struct bloomnf_prefix *prefix)
{
	visit_range(filter, STEP_ADD, prefix->family, bloomnf_prefix_range(prefix));
}

/* Other entries may share the bits, so they stay until the next rebuild. */
void bloomnf_filter_forget(struct bloomnf_filter *filter, enum bloomnf_family family,
			   struct bloomnf_range range)
{
	atomic64_add(visit_range(filter, STEP_FORGET, family, range), &filter->stale_keys);
}

void bloomnf_filter_forget_list(struct bloomnf_filter *filter, const struct bloomnf_list *list)
{
	atomic64_add(visit_lists(filter, STEP_FORGET, list, 1), &filter->stale_keys);
}

/* Whether a rebuild is due. The measured rate has no say: it follows the
 * traffic, and one busy false positive would force rebuild after rebuild.
 */
bool bloomnf_filter_is_worn(const struct bloomnf_filter *filter, u32 target_ppm)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		if (filter->drift[family] > filter->regions[family].count / 16)
			return true;

	return 2 * bloomnf_bloom_predicted_ppm(&filter->bloom) > 3 * target_ppm ||
	       4 * atomic64_read(&filter->stale_keys) > atomic64_read(&filter->bloom.keys);
}

/* Needs only the RCU read lock. */
size_t bloomnf_filter_memory(const struct bloomnf_filter *filter)
{
	return kmalloc_size_roundup(sizeof(*filter)) +
	       bloomnf_footprint(filter->regions[BLOOMNF_IPV4].count) +
	       bloomnf_footprint(filter->regions[BLOOMNF_IPV6].count) +
	       bloomnf_footprint(bloomnf_bloom_bits(&filter->bloom) / BITS_PER_BYTE);
}
