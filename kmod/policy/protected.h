/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses that a list protects: those on the near end of the packets that it applies to. */
#ifndef _BLOOMNF_PROTECTED_H
#define _BLOOMNF_PROTECTED_H

#include "loaded/rank.h"

/**
 * struct bloomnf_protected - never changes once sealed
 * @ranges: for each family, what is included and not excluded
 * @users: each list, undo, request and dump whose policy points here
 * @nr_included: the first so many of @prefixes. The others are excluded.
 * @count: of @prefixes
 * @prefixes: as they were given, each kind in order
 *
 * NULL stands for all addresses. Functions that do not test an address accept that.
 */
struct bloomnf_protected {
	struct bloomnf_ranges *ranges[BLOOMNF_FAMILIES];
	refcount_t users;
	u32 nr_included;
	u32 count;
	struct bloomnf_prefix prefixes[];
};

static __always_inline bool bloomnf_protects(const struct bloomnf_protected *protected,
					     enum bloomnf_family family, struct bloomnf_addr addr)
{
	const struct bloomnf_ranges *ranges = protected->ranges[family];

	return ranges && bloomnf_ranges_hold(ranges, family, addr);
}

static inline bool bloomnf_protects_any(const struct bloomnf_protected *protected,
					const struct bloomnf_prefix *prefix)
{
	return bloomnf_ranges_overlap(protected->ranges[prefix->family], prefix);
}

/* Allocate, fill in the prefixes, seal once; only then read. */
struct bloomnf_protected *bloomnf_protected_alloc(u32 nr_included, u32 count);
int bloomnf_protected_seal(struct bloomnf_protected *protected);
struct bloomnf_protected *bloomnf_protected_get(struct bloomnf_protected *protected);
void bloomnf_protected_put(struct bloomnf_protected *protected);

bool bloomnf_protected_equal(const struct bloomnf_protected *a, const struct bloomnf_protected *b);
size_t bloomnf_protected_memory(const struct bloomnf_protected *protected);

#endif /* _BLOOMNF_PROTECTED_H */
