// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "lookup/ranges.h"
#include "util/memory.h"

static u32 nr_buckets(u32 nr_points)
{
	return rounddown_pow_of_two(max(nr_points / BLOOMNF_POINTS_PER_BUCKET, 2U));
}

static u32 nr_slices(u32 nr_points)
{
	return DIV_ROUND_UP(nr_points, BLOOMNF_POINTS_PER_BUCKET);
}

/* Offsets in the one allocation. */
struct layout {
	u64 points, padding, opens, index, slices, size;
};

static struct layout lay_out(enum bloomnf_family family, u32 nr_points)
{
	struct layout at;

	at.points = L1_CACHE_ALIGN(sizeof(struct bloomnf_ranges));
	at.padding = at.points + (u64)nr_points * bloomnf_family_bytes(family);
	at.opens = ALIGN(at.padding + BLOOMNF_WINDOW * bloomnf_family_bytes(family), sizeof(long));
	at.index = at.opens + BITS_TO_LONGS(nr_points) * sizeof(long);
	at.slices = at.index + (nr_buckets(nr_points) + 1) * sizeof(u32);
	at.size = at.slices +
		  (family == BLOOMNF_IPV6 ? (nr_slices(nr_points) + 1) * sizeof(u32) : 0);
	return at;
}

/* What bloomnf_ranges_alloc() would ask for. */
u64 bloomnf_ranges_size(enum bloomnf_family family, u32 hosts, u32 spans)
{
	return hosts || spans ? lay_out(family, hosts + 2 * spans).size : 0;
}

/* Returns NULL for no ranges, or an ERR_PTR(). The counts are below 2^30. */
struct bloomnf_ranges *bloomnf_ranges_alloc(enum bloomnf_family family, u32 hosts, u32 spans)
{
	struct layout at = lay_out(family, hosts + 2 * spans);
	struct bloomnf_ranges *ranges;

	if (!hosts && !spans)
		return NULL;
	ranges = bloomnf_alloc(at.size);
	if (IS_ERR(ranges))
		return ranges;

	memset((void *)ranges + at.padding, 0xff, at.opens - at.padding);
	ranges->points4 = (void *)ranges + at.points;
	ranges->opens = (void *)ranges + at.opens;
	ranges->index = (void *)ranges + at.index;
	if (family == BLOOMNF_IPV6)
		ranges->slice_index = (void *)ranges + at.slices;
	ranges->family = family;
	ranges->max_points = hosts + 2 * spans;
	ranges->max_ranges = hosts + spans;
	ranges->size = at.size;
	refcount_set(&ranges->users, 1);
	return ranges;
}

struct bloomnf_ranges *bloomnf_ranges_get(struct bloomnf_ranges *ranges)
{
	if (ranges)
		refcount_inc(&ranges->users);
	return ranges;
}

void bloomnf_ranges_put(struct bloomnf_ranges *ranges)
{
	if (ranges && refcount_dec_and_test(&ranges->users))
		kvfree(ranges);
}

size_t bloomnf_ranges_memory(const struct bloomnf_ranges *ranges)
{
	return ranges ? bloomnf_footprint(ranges->size) : 0;
}

static void push_point(struct bloomnf_ranges *ranges, struct bloomnf_addr addr)
{
	if (ranges->family == BLOOMNF_IPV4)
		ranges->points4[ranges->nr_points++] = addr.hi >> 32;
	else
		ranges->points6[ranges->nr_points++] = addr;
}

static bool leaves_gap(const struct bloomnf_ranges *ranges, struct bloomnf_addr first)
{
	struct bloomnf_addr end;

	if (!ranges->nr_points)
		return true;

	end = bloomnf_ranges_point(ranges, ranges->family, ranges->nr_points - 1);
	end = bloomnf_range_of(ranges->family, end, end).last;
	return bloomnf_addr_below(end, first) && !bloomnf_addr_equal(bloomnf_addr_next(end), first);
}

/* -EINVAL if @range is reversed or out of order; -E2BIG if it was not announced. */
int bloomnf_ranges_append(struct bloomnf_ranges *ranges, const struct bloomnf_range *range)
{
	bool host;

	if (!ranges)
		return -E2BIG;
	if (bloomnf_addr_below(range->last, range->first) || !leaves_gap(ranges, range->first))
		return -EINVAL;
	host = bloomnf_range_is_host(ranges->family, range);
	if (ranges->nr_points + (host ? 1 : 2) > ranges->max_points)
		return -E2BIG;

	push_point(ranges, range->first);
	if (!host) {
		__set_bit(ranges->nr_points - 1, ranges->opens);
		push_point(ranges, range->last);
	}
	ranges->nr_ranges++;
	return 0;
}

static u64 offset_of_point(const struct bloomnf_ranges *ranges, u32 pos)
{
	return bloomnf_ranges_offset(ranges, bloomnf_ranges_point(ranges, ranges->family, pos));
}

static u32 bucket_of_point(const struct bloomnf_ranges *ranges, u32 pos)
{
	return offset_of_point(ranges, pos) >> ranges->shift;
}

static u32 slice_of_point(const struct bloomnf_ranges *ranges, u32 pos)
{
	return bloomnf_ranges_slice(ranges, offset_of_point(ranges, pos));
}

static __always_inline void fill_index(const struct bloomnf_ranges *ranges, u32 *index, u32 count,
				       u32 (*place_of)(const struct bloomnf_ranges *, u32))
{
	u32 next = 0, place, pos;

	for (pos = 0; pos < ranges->nr_points; pos++) {
		for (place = place_of(ranges, pos); next <= place; next++)
			index[next] = pos;
		if (pos % SZ_64K == 0)
			cond_resched();
	}
	memset32(index + next, pos, count + 1 - next);
}

/* Builds the index. -EINVAL unless exactly what was announced has come. */
int bloomnf_ranges_seal(struct bloomnf_ranges *ranges)
{
	u32 count;

	if (!ranges)
		return 0;
	count = ranges->nr_points;
	if (count != ranges->max_points || ranges->nr_ranges != ranges->max_ranges)
		return -EINVAL;

	ranges->base = bloomnf_ranges_point(ranges, ranges->family, 0).hi;
	ranges->last_offset = bloomnf_ranges_point(ranges, ranges->family, count - 1).hi -
			      ranges->base;
	ranges->shift = max(fls64(ranges->last_offset) - fls(nr_buckets(count) - 1), 0);

	fill_index(ranges, ranges->index, nr_buckets(count), bucket_of_point);
	if (ranges->family == BLOOMNF_IPV6)
		fill_index(ranges, ranges->slice_index, nr_slices(count), slice_of_point);
	return 0;
}

/* For an IPv6 address that has the top half of a point above it. */
size_t bloomnf_ranges_break_tie(const struct bloomnf_ranges *ranges, struct bloomnf_addr addr,
				size_t pos, size_t end)
{
	const struct bloomnf_sought sought = { addr, BLOOMNF_IPV6, .exact = true };

	return bloomnf_ranges_search(ranges, sought, pos, end);
}

/* The position of the first range that does not end below @addr. */
u32 bloomnf_ranges_seek(const struct bloomnf_ranges *ranges, struct bloomnf_addr addr)
{
	u32 pos = ranges ? bloomnf_ranges_rank(ranges, ranges->family, addr) : 0;

	if (pos && bloomnf_addr_equal(addr, bloomnf_ranges_point(ranges, ranges->family, pos - 1)))
		pos--;
	if (pos && test_bit(pos - 1, ranges->opens))
		pos--;
	return pos;
}

bool bloomnf_ranges_overlap(const struct bloomnf_ranges *ranges,
			    const struct bloomnf_prefix *prefix)
{
	struct bloomnf_range range;
	u32 pos;

	if (!ranges || ranges->family != prefix->family)
		return false;

	pos = bloomnf_ranges_seek(ranges, prefix->addr);
	return bloomnf_ranges_next(ranges, ranges->family, &pos, &range) &&
	       !bloomnf_addr_below(bloomnf_prefix_range(prefix).last, range.first);
}

/* A cut runs twice: without @rest to count, then to fill it. */
struct cut {
	enum bloomnf_family family;
	const struct bloomnf_prefix *hole, *end;
	struct bloomnf_ranges *rest;
	u32 hosts, spans;
};

static void keep(struct cut *cut, struct bloomnf_addr first, struct bloomnf_addr last)
{
	struct bloomnf_range range = { first, last };

	if (cut->rest)
		WARN_ON_ONCE(bloomnf_ranges_append(cut->rest, &range));
	else if (bloomnf_range_is_host(cut->family, &range))
		cut->hosts++;
	else
		cut->spans++;
}

static void cut_range(struct cut *cut, struct bloomnf_range range)
{
	struct bloomnf_range hole;

	for (; cut->hole < cut->end && cut->hole->family <= cut->family; cut->hole++) {
		hole = bloomnf_prefix_range(cut->hole);
		if (cut->hole->family < cut->family || bloomnf_addr_below(hole.last, range.first))
			continue;
		if (bloomnf_addr_below(range.last, hole.first))
			break;

		if (bloomnf_addr_below(range.first, hole.first))
			keep(cut, range.first, bloomnf_addr_prev(hole.first));
		/* This hole may reach into the next range too. */
		if (!bloomnf_addr_below(hole.last, range.last))
			return;
		range.first = bloomnf_addr_next(hole.last);
	}
	keep(cut, range.first, range.last);
}

static void cut_all(struct cut *cut, const struct bloomnf_ranges *ranges,
		    const struct bloomnf_prefix *holes)
{
	struct bloomnf_range range;
	u32 pos = 0, done = 0;

	cut->hole = holes;
	while (bloomnf_ranges_next(ranges, cut->family, &pos, &range)) {
		cut_range(cut, range);
		if (++done % SZ_16K == 0)
			cond_resched();
	}
}

/* Returns a copy without @holes, NULL if nothing is left, or an ERR_PTR().
 * The holes are in the order of bloomnf_prefix_cmp(), and may overlap.
 */
struct bloomnf_ranges *bloomnf_ranges_cut(const struct bloomnf_ranges *ranges,
					  const struct bloomnf_prefix *holes, u32 nr_holes)
{
	struct cut cut = { .family = ranges->family, .end = holes + nr_holes };

	cut_all(&cut, ranges, holes);
	cut.rest = bloomnf_ranges_alloc(cut.family, cut.hosts, cut.spans);
	if (IS_ERR_OR_NULL(cut.rest))
		return cut.rest;

	cut_all(&cut, ranges, holes);
	WARN_ON_ONCE(bloomnf_ranges_seal(cut.rest));
	return cut.rest;
}
