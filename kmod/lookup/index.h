/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded parts of several lists, merged so that one search answers for all. */
#ifndef _BLOOMNF_INDEX_H
#define _BLOOMNF_INDEX_H

#include "lookup/sweep.h"

/**
 * struct bloomnf_index - points in ascending order, each with a class; never changes
 * @buckets: IPv4: for each value of an address's top @bits, and one more, the number of
 *	points before it
 * @words: IPv4: a word of class 0, then one for each point. The bucket stands for the
 *	point's top bits, so the word has room for the class in its low @bits. Then padding.
 * @points: IPv6: the points, as single addresses
 * @classes: IPv6: 0, then the class of each point
 * @sets: for each class, the lists at its point and those after it
 * @bits: IPv4: enough for the number of classes too, however many there are
 * @nr_longs: the length of a set
 * @family: which pair of arrays there is
 * @weight: the points of the lists that it was built from
 * @size: of the allocation that holds all this but @points
 *
 * The last point that is not above an address decides. Class 0 has no lists.
 *
 *	list a	3	7-12
 *	list b		9	20
 *	points	3	7	9	13	20
 *	at	a	a	a, b	none	b
 *	after	none	a	a	none	none
 */
struct bloomnf_index {
	union {
		struct {
			u32 *buckets;
			u32 *words;
		};
		struct {
			struct bloomnf_ranges *points;
			u32 *classes;
		};
	};
	unsigned long *sets;
	u32 bits;
	u32 nr_longs;
	enum bloomnf_family family;
	u64 weight;
	size_t size;
};

/* 1 if the word at @pos is in the bucket and not above @key, else 0. */
static __always_inline u32 bloomnf_index_reached(const u32 *words, u32 pos, u32 end, u32 key)
{
	return (pos < end) & (words[pos] <= key);
}

static __always_inline u32 bloomnf_index_skip(const u32 *words, u32 pos, u32 end, u32 key, u32 run)
{
	return pos + run * (bloomnf_index_reached(words, pos + run - 1, end, key) +
			    bloomnf_index_reached(words, pos + 2 * run - 1, end, key) +
			    bloomnf_index_reached(words, pos + 3 * run - 1, end, key));
}

/* Returns twice the class, plus 1 unless @addr is the point. It searches as ranges.h does. */
static __always_inline u32 bloomnf_index_search4(const struct bloomnf_index *index, u32 addr)
{
	const u32 *bucket = &index->buckets[addr >> (32 - index->bits)], *words = index->words + 1;
	const u32 mask = BIT(index->bits) - 1, key = addr << index->bits | mask;
	u32 pos = bucket[0], left, half, word;

	left = bucket[1] - pos;
	if (left > BLOOMNF_WINDOW)
		bloomnf_prefetch_points(&words[pos], left, sizeof(*words));
	for (; left > BLOOMNF_WINDOW; left = half) {
		half = left / 2;
		pos += (left - half) & -(u32)(words[pos + half] <= key);
	}
	pos = bloomnf_index_skip(words, pos, bucket[1], key, 4);
	pos = bloomnf_index_skip(words, pos, bucket[1], key, 1);

	word = index->words[pos];
	return 2 * (word & mask) + ((pos == bucket[0]) | ((word | mask) != key));
}

static __always_inline u32 bloomnf_index_search6(const struct bloomnf_index *index,
						 struct bloomnf_addr addr)
{
	u32 rank = bloomnf_ranges_rank(index->points, BLOOMNF_IPV6, addr);

	if (!rank)
		return 0;
	return 2 * index->classes[rank] +
	       !bloomnf_addr_equal(addr, index->points->points6[rank - 1]);
}

/* The ids of the lists that hold @addr, in &bloomnf_index.nr_longs words. */
static __always_inline const unsigned long *bloomnf_index_lookup(const struct bloomnf_index *index,
								 enum bloomnf_family family,
								 struct bloomnf_addr addr)
{
	size_t set = family == BLOOMNF_IPV4 ? bloomnf_index_search4(index, addr.hi >> 32) :
					      bloomnf_index_search6(index, addr);

	return &index->sets[set * index->nr_longs];
}

struct bloomnf_index *bloomnf_index_build(struct bloomnf_cursor *cursors, u32 count, u64 room);
void bloomnf_index_free(struct bloomnf_index *index);
size_t bloomnf_index_memory(const struct bloomnf_index *index);

#endif /* _BLOOMNF_INDEX_H */
