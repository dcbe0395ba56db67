/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded part of a list, for one family: a sorted array that never changes. */
#ifndef _BLOOMNF_RANGES_H
#define _BLOOMNF_RANGES_H

#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/prefetch.h>
#include <linux/refcount.h>

#include "util/addr.h"

/* A search ends by looking at this many points, however few its bucket has, so
 * that it has no branch to mispredict. As many highest addresses pad the array.
 */
#define BLOOMNF_WINDOW 15

/* Each step before that divides the points into this many parts. */
#define BLOOMNF_WAYS 8

/* Up to twice this many points share a bucket or a slice, if they are spread evenly. */
#define BLOOMNF_POINTS_PER_BUCKET 4

/**
 * struct bloomnf_ranges - disjoint ranges, as their end points
 * @index: for each bucket and one more, the number of points before it
 * @slice_index: the same for slices, which only IPv6 has
 * @points4: the points in ascending order, for IPv4
 * @points6: the same for IPv6
 * @opens: a bit for each point, set if the next point ends the same range
 * @base: the top 64 bits of the first point
 * @last_offset: the top 64 bits of the last point, less @base
 * @shift: turns such an offset into a bucket
 * @family: which of the two arrays there is
 * @nr_points: one for a single address, two for a longer range
 * @nr_ranges: ranges of both kinds
 * @max_points: what was announced, and @nr_points once sealed
 * @max_ranges: likewise
 * @size: of the one allocation that holds all this
 * @users: its list, in however many snapshots, and each dump
 *
 * An address is in the set if the highest point not above it is the address
 * itself, or opens a range:
 *
 *	ranges	3	7-12	20
 *	points	3	7  12	20
 *	opens	0	1  0	0
 *
 * The empty set is NULL. Functions that only read accept that.
 */
struct bloomnf_ranges {
	u32 *index;
	u32 *slice_index;
	union {
		u32 *points4;
		struct bloomnf_addr *points6;
	};
	unsigned long *opens;
	u64 base;
	u64 last_offset;
	u32 shift;
	enum bloomnf_family family;
	u32 nr_points;
	u32 nr_ranges;
	u32 max_points;
	u32 max_ranges;
	size_t size;
	refcount_t users;
};

/* The inline functions take the family, so that a constant one picks the code. */
static __always_inline struct bloomnf_addr bloomnf_ranges_point(const struct bloomnf_ranges *ranges,
								enum bloomnf_family family,
								size_t pos)
{
	return family == BLOOMNF_IPV4 ? bloomnf_addr_v4(ranges->points4[pos]) :
					ranges->points6[pos];
}

/* What a search looks for. Unless @exact, only the top half of an IPv6 address counts. */
struct bloomnf_sought {
	struct bloomnf_addr addr;
	enum bloomnf_family family;
	bool exact;
};

/* 1 if the point at @pos is not above @sought, else 0. Positions are size_t, because u32 could
 * wrap around, and so would cost an instruction for each sum.
 */
static __always_inline size_t bloomnf_ranges_reached(const struct bloomnf_ranges *ranges,
						     struct bloomnf_sought sought, size_t pos)
{
	if (sought.family == BLOOMNF_IPV4)
		return ranges->points4[pos] <= (u32)(sought.addr.hi >> 32);
	if (sought.exact)
		return !bloomnf_addr_below(sought.addr, ranges->points6[pos]);
	return ranges->points6[pos].hi <= sought.addr.hi;
}

/* A step of a k-ary search: moves @pos past up to @runs runs of @run points that it has reached.
 * The reads do not depend on each other, so the step waits for memory once.
 */
static __always_inline size_t bloomnf_ranges_skip(const struct bloomnf_ranges *ranges,
						  struct bloomnf_sought sought, size_t pos,
						  size_t run, size_t runs)
{
	size_t reached = 0, i;

#pragma GCC unroll 8
	for (i = 1; i <= runs; i++)
		reached += bloomnf_ranges_reached(ranges, sought, pos + i * run - 1);
	return pos + reached * run;
}

/* The number of points that are not above @sought, given that it is from @pos to @end. */
static __always_inline size_t bloomnf_ranges_search(const struct bloomnf_ranges *ranges,
						    struct bloomnf_sought sought, size_t pos,
						    size_t end)
{
	size_t left, run;

	/* Real lists crowd into few buckets. */
	for (left = end - pos; left > BLOOMNF_WINDOW; left -= (BLOOMNF_WAYS - 1) * run) {
		run = (left + 1) / BLOOMNF_WAYS;
		pos = bloomnf_ranges_skip(ranges, sought, pos, run, BLOOMNF_WAYS - 1);
	}
	/* Points past @end are above @sought, so they do no harm. */
	pos = bloomnf_ranges_skip(ranges, sought, pos, 4, 3);
	pos = bloomnf_ranges_skip(ranges, sought, pos, 1, 3);
	return min_t(size_t, pos, ranges->nr_points);
}

size_t bloomnf_ranges_break_tie(const struct bloomnf_ranges *ranges, struct bloomnf_addr addr,
				size_t pos, size_t end);

/* The buckets span only what is listed, which may be a single network. */
static __always_inline u64 bloomnf_ranges_offset(const struct bloomnf_ranges *ranges,
						 struct bloomnf_addr addr)
{
	return min(addr.hi - ranges->base, ranges->last_offset);
}

/* For IPv4, and not for the empty set. Most buckets are no longer than a cache line or two. */
static __always_inline void bloomnf_ranges_prefetch(const struct bloomnf_ranges *ranges,
						    struct bloomnf_addr addr)
{
	const u32 *before = &ranges->index[bloomnf_ranges_offset(ranges, addr) >> ranges->shift];

	prefetch(&ranges->points4[(before[0] + before[1]) / 2]);
}

/* IPv6 is allocated so sparsely that a few buckets hold all points. So guess the
 * rank by interpolating within the bucket; a slice is a few such ranks. Any
 * guess that never falls as @offset rises is correct.
 */
static __always_inline u32 bloomnf_ranges_slice(const struct bloomnf_ranges *ranges, u64 offset)
{
	const u32 *before = &ranges->index[offset >> ranges->shift];
	/* Two shifts, because @shift may be 0. */
	u32 fraction = upper_32_bits(offset << 1 << (63 - ranges->shift));

	return (before[0] + reciprocal_scale(fraction, before[1] - before[0])) /
	       BLOOMNF_POINTS_PER_BUCKET;
}

/* The number of points that are not above @addr. */
static __always_inline size_t bloomnf_ranges_rank(const struct bloomnf_ranges *ranges,
						  enum bloomnf_family family,
						  struct bloomnf_addr addr)
{
	u64 offset = bloomnf_ranges_offset(ranges, addr);
	const u32 *before;
	size_t pos;

	if (addr.hi < ranges->base)
		return 0;

	if (family == BLOOMNF_IPV4)
		before = &ranges->index[offset >> ranges->shift];
	else
		before = &ranges->slice_index[bloomnf_ranges_slice(ranges, offset)];
	pos = bloomnf_ranges_search(ranges, (struct bloomnf_sought){ addr, family }, before[0],
				    before[1]);
	if (family == BLOOMNF_IPV6 && pos &&
	    unlikely(bloomnf_addr_below(addr, ranges->points6[pos - 1])))
		return bloomnf_ranges_break_tie(ranges, addr, before[0], pos - 1);
	return pos;
}

/* Not test_bit(): its x86 instruction is slow on memory. */
static __always_inline bool bloomnf_ranges_opens(const struct bloomnf_ranges *ranges, size_t pos)
{
	return ranges->opens[BIT_WORD(pos)] & BIT_MASK(pos);
}

static __always_inline bool bloomnf_ranges_hold(const struct bloomnf_ranges *ranges,
						enum bloomnf_family family,
						struct bloomnf_addr addr)
{
	size_t rank = ranges ? bloomnf_ranges_rank(ranges, family, addr) : 0;

	return rank && (bloomnf_addr_equal(addr, bloomnf_ranges_point(ranges, family, rank - 1)) ||
			bloomnf_ranges_opens(ranges, rank - 1));
}

/* Reads the range at *@pos, which starts at 0 or at what bloomnf_ranges_seek()
 * gave, and moves on. Returns false at the end.
 */
static __always_inline bool bloomnf_ranges_next(const struct bloomnf_ranges *ranges,
						enum bloomnf_family family, u32 *pos,
						struct bloomnf_range *range)
{
	u32 first = *pos, last;

	if (!ranges || first >= ranges->nr_points)
		return false;

	last = first + bloomnf_ranges_opens(ranges, first);
	*range = bloomnf_range_of(family, bloomnf_ranges_point(ranges, family, first),
				  bloomnf_ranges_point(ranges, family, last));
	*pos = last + 1;
	return true;
}

static inline u32 bloomnf_ranges_count(const struct bloomnf_ranges *ranges)
{
	return ranges ? ranges->nr_ranges : 0;
}

/* Ranges of more than one address. */
static inline u32 bloomnf_ranges_spans(const struct bloomnf_ranges *ranges)
{
	return ranges ? ranges->nr_points - ranges->nr_ranges : 0;
}

/* Allocate, append in ascending order, seal; only then read. */
struct bloomnf_ranges *bloomnf_ranges_alloc(enum bloomnf_family family, u32 hosts, u32 spans);
int bloomnf_ranges_append(struct bloomnf_ranges *ranges, const struct bloomnf_range *range);
int bloomnf_ranges_seal(struct bloomnf_ranges *ranges);
struct bloomnf_ranges *bloomnf_ranges_get(struct bloomnf_ranges *ranges);
void bloomnf_ranges_put(struct bloomnf_ranges *ranges);

u32 bloomnf_ranges_seek(const struct bloomnf_ranges *ranges, struct bloomnf_addr addr);
bool bloomnf_ranges_overlap(const struct bloomnf_ranges *ranges,
			    const struct bloomnf_prefix *prefix);
struct bloomnf_ranges *bloomnf_ranges_cut(const struct bloomnf_ranges *ranges,
					  const struct bloomnf_prefix *holes, u32 nr_holes);
u64 bloomnf_ranges_size(enum bloomnf_family family, u32 hosts, u32 spans);
size_t bloomnf_ranges_memory(const struct bloomnf_ranges *ranges);

#endif /* _BLOOMNF_RANGES_H */
