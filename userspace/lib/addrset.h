/* SPDX-License-Identifier: GPL-2.0 */
/* A set of addresses of both families. A zeroed one is empty.
 *
 * addrset_add() takes ranges in any order. Everything else wants the set
 * normalised, and leaves it so: sorted, no two ranges overlapping or touching.
 * What is __must_check returns 0 or -ENOMEM.
 */
#ifndef BLOOMNF_ADDRSET_H
#define BLOOMNF_ADDRSET_H

#include "lib/range.h"
#include "lib/util.h"

struct range4 {
	uint32_t first, last;
};

struct range6 {
	struct u128 first, last;
};

struct addrset {
	struct range4 *v4;
	struct range6 *v6;
	size_t count[NR_FAMILIES];
	size_t capacity[NR_FAMILIES];
};

static inline size_t addrset_count(const struct addrset *set)
{
	return set->count[IPV4] + set->count[IPV6];
}

__must_check int addrset_add(struct addrset *set, const struct range *range);
/* The same as a range_fn. */
int addrset_collect(const struct range *range, void *set);
/* Makes room for @more ranges, for those who fill the arrays themselves. */
__must_check int addrset_reserve(struct addrset *set, enum family family, size_t more);
__must_check int addrset_normalise(struct addrset *set);
void addrset_free(struct addrset *set);

/* These change @set. */
__must_check int addrset_unite(struct addrset *set, const struct addrset *other);
__must_check int addrset_subtract(struct addrset *set, const struct addrset *other);

struct range addrset_get(const struct addrset *set, enum family family, size_t index);
/* Walks the ranges: IPv4 first, ascending. */
int addrset_walk(const struct addrset *set, range_fn fn, void *arg);
/* Walks the minimal CIDR cover; see range_cover(). */
int addrset_walk_prefixes(const struct addrset *set, range_fn fn, void *arg);
/* Walks the parts of @window that are in the set. */
int addrset_walk_within(const struct addrset *set, const struct range *window, range_fn fn,
			void *arg);
/* Gives the first of those parts, if there is one. */
bool addrset_first_within(const struct addrset *set, const struct range *window,
			  struct range *part);
bool addrset_overlaps(const struct addrset *set, const struct range *range);
bool addrset_covers(const struct addrset *set, const struct range *range);
/* The number of addresses; all of IPv6 counts as one too few. */
struct u128 addrset_size(const struct addrset *set, enum family family);

/* Adds all that is not public unicast space, and normalises. */
__must_check int addrset_add_private(struct addrset *set);
/* Makes @set every public address that it did not hold. */
__must_check int addrset_invert(struct addrset *set);

#endif
