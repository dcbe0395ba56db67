/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses of a list: a loaded part for each family, and an added part. */
#ifndef _BLOOMNF_SET_H
#define _BLOOMNF_SET_H

#include "lookup/entries.h"
#include "lookup/ranges.h"

struct bloomnf_set {
	struct bloomnf_ranges *loaded[BLOOMNF_FAMILIES];
	struct bloomnf_entries *added;
};

/* Under the RCU read lock. */
static __always_inline bool bloomnf_set_holds(const struct bloomnf_set *set,
					      enum bloomnf_family family, struct bloomnf_addr addr)
{
	return bloomnf_ranges_hold(set->loaded[family], family, addr) ||
	       (READ_ONCE(set->added->count) && bloomnf_entries_hold(set->added, family, addr));
}

static inline u32 bloomnf_set_nr_loaded(const struct bloomnf_set *set)
{
	return bloomnf_ranges_count(set->loaded[BLOOMNF_IPV4]) +
	       bloomnf_ranges_count(set->loaded[BLOOMNF_IPV6]);
}

#endif /* _BLOOMNF_SET_H */
