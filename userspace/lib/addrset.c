// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/addrset.h"
#include "lib/sort.h"

int addrset_reserve(struct addrset *set, enum family family, size_t more)
{
	size_t capacity = set->count[family] + more;
	void *ranges;

	if (capacity <= set->capacity[family])
		return 0;
	capacity += capacity / 4 + 16;
	ranges = family == IPV4 ? reallocarray(set->v4, capacity, sizeof(*set->v4)) :
				  reallocarray(set->v6, capacity, sizeof(*set->v6));
	if (!ranges)
		return -ENOMEM;
	if (family == IPV4)
		set->v4 = ranges;
	else
		set->v6 = ranges;
	set->capacity[family] = capacity;
	return 0;
}

static void put(struct addrset *set, size_t index, const struct range *range)
{
	if (range->family == IPV4)
		set->v4[index] = (struct range4){ (uint32_t)range->first.lo,
						  (uint32_t)range->last.lo };
	else
		set->v6[index] = (struct range6){ range->first, range->last };
}

int addrset_add(struct addrset *set, const struct range *range)
{
	if (addrset_reserve(set, range->family, 1))
		return -ENOMEM;
	put(set, set->count[range->family]++, range);
	return 0;
}

int addrset_collect(const struct range *range, void *set)
{
	return addrset_add(set, range);
}

static size_t merge_ipv4(struct range4 *ranges, size_t count)
{
	struct range4 *kept = ranges;

	for (size_t i = 1; i < count; i++) {
		if (ranges[i].first > (uint64_t)kept->last + 1)
			*++kept = ranges[i];
		else if (ranges[i].last > kept->last)
			kept->last = ranges[i].last;
	}
	return kept - ranges + 1;
}

static size_t merge_ipv6(struct range6 *ranges, size_t count)
{
	struct range6 *kept = ranges;

	for (size_t i = 1; i < count; i++) {
		if (u128_cmp(ranges[i].first, kept->last) > 0 &&
		    u128_cmp(ranges[i].first, u128_add(kept->last, U128_ONE)))
			*++kept = ranges[i];
		else if (u128_cmp(ranges[i].last, kept->last) > 0)
			kept->last = ranges[i].last;
	}
	return kept - ranges + 1;
}

int addrset_normalise(struct addrset *set)
{
	if (set->count[IPV4]) {
		if (sort_ipv4(set->v4, set->count[IPV4]))
			return -ENOMEM;
		set->count[IPV4] = merge_ipv4(set->v4, set->count[IPV4]);
	}
	if (set->count[IPV6]) {
		sort_ipv6(set->v6, set->count[IPV6]);
		set->count[IPV6] = merge_ipv6(set->v6, set->count[IPV6]);
	}
	return 0;
}

void addrset_free(struct addrset *set)
{
	free(set->v4);
	free(set->v6);
	*set = (struct addrset){ 0 };
}

struct range addrset_get(const struct addrset *set, enum family family, size_t index)
{
	if (family == IPV6)
		return (struct range){ IPV6, set->v6[index].first, set->v6[index].last };
	return (struct range){ IPV4, { 0, set->v4[index].first }, { 0, set->v4[index].last } };
}

static int walk(const struct addrset *set, bool as_prefixes, range_fn fn, void *arg)
{
	int result = 0;

	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		for (size_t i = 0; !result && i < set->count[family]; i++) {
			struct range range = addrset_get(set, family, i);

			result = as_prefixes ? range_cover(&range, fn, arg) : fn(&range, arg);
		}
	}
	return result;
}

int addrset_walk(const struct addrset *set, range_fn fn, void *arg)
{
	return walk(set, false, fn, arg);
}

int addrset_walk_prefixes(const struct addrset *set, range_fn fn, void *arg)
{
	return walk(set, true, fn, arg);
}

int addrset_unite(struct addrset *set, const struct addrset *other)
{
	return addrset_walk(other, addrset_collect, set) ?: addrset_normalise(set);
}

/* Keeps what @holes leave of @rest from @kept on; returns the new @kept.
 * @hole only moves forward, so a whole subtraction is one pass over both sets.
 */
static size_t keep_between(struct addrset *set, size_t kept, struct range rest,
			   const struct addrset *holes, size_t *hole)
{
	for (; *hole < holes->count[rest.family]; ++*hole) {
		struct range cut = addrset_get(holes, rest.family, *hole);

		if (u128_cmp(cut.last, rest.first) < 0)
			continue;
		if (u128_cmp(cut.first, rest.last) > 0)
			break;
		if (u128_cmp(cut.first, rest.first) > 0) {
			struct range piece = rest;

			piece.last = u128_sub(cut.first, U128_ONE);
			put(set, kept++, &piece);
		}
		if (u128_cmp(cut.last, rest.last) >= 0)
			return kept;
		rest.first = u128_add(cut.last, U128_ONE);
	}
	put(set, kept++, &rest);
	return kept;
}

/* Works in place. A hole splits one range at most, so with the ranges moved up
 * by the number of holes, writing never overtakes reading.
 */
static int subtract_family(struct addrset *set, const struct addrset *holes, enum family family)
{
	size_t count = set->count[family], shift = holes->count[family];
	size_t kept = 0, hole = 0;

	if (!count || !shift)
		return 0;
	if (addrset_reserve(set, family, shift))
		return -ENOMEM;
	if (family == IPV4)
		memmove(set->v4 + shift, set->v4, count * sizeof(*set->v4));
	else
		memmove(set->v6 + shift, set->v6, count * sizeof(*set->v6));
	for (size_t i = 0; i < count; i++)
		kept = keep_between(set, kept, addrset_get(set, family, shift + i), holes, &hole);
	set->count[family] = kept;
	return 0;
}

int addrset_subtract(struct addrset *set, const struct addrset *other)
{
	return subtract_family(set, other, IPV4) ?: subtract_family(set, other, IPV6);
}

/* The index of the first range that does not end before @window. */
static size_t search(const struct addrset *set, const struct range *window)
{
	size_t low = 0, high = set->count[window->family];

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (u128_cmp(addrset_get(set, window->family, middle).last, window->first) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int addrset_walk_within(const struct addrset *set, const struct range *window, range_fn fn,
			void *arg)
{
	for (size_t i = search(set, window); i < set->count[window->family]; i++) {
		struct range part = addrset_get(set, window->family, i);
		int result;

		if (!range_overlaps(&part, window))
			break;
		if (u128_cmp(part.first, window->first) < 0)
			part.first = window->first;
		if (u128_cmp(part.last, window->last) > 0)
			part.last = window->last;
		result = fn(&part, arg);
		if (result)
			return result;
	}
	return 0;
}

static int stop_at_first(const struct range *part, void *first)
{
	*(struct range *)first = *part;
	return 1;
}

bool addrset_first_within(const struct addrset *set, const struct range *window, struct range *part)
{
	return addrset_walk_within(set, window, stop_at_first, part);
}

bool addrset_overlaps(const struct addrset *set, const struct range *range)
{
	struct range part;

	return addrset_first_within(set, range, &part);
}

bool addrset_covers(const struct addrset *set, const struct range *range)
{
	struct range part;

	return addrset_first_within(set, range, &part) && !u128_cmp(part.first, range->first) &&
	       !u128_cmp(part.last, range->last);
}

struct u128 addrset_size(const struct addrset *set, enum family family)
{
	struct u128 size = { 0, set->count[family] };

	for (size_t i = 0; i < set->count[family]; i++) {
		struct range range = addrset_get(set, family, i);

		size = u128_add(size, u128_sub(range.last, range.first));
	}
	if (set->count[family] && !size.hi && !size.lo)
		return u128_sub(size, U128_ONE);
	return size;
}
