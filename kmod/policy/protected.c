// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "policy/protected.h"
#include "util/memory.h"

/* NULL without memory. */
struct bloomnf_protected *bloomnf_protected_alloc(u32 nr_included, u32 count)
{
	struct bloomnf_protected *protected;

	protected = kvzalloc(struct_size(protected, prefixes, count), GFP_KERNEL);
	if (!protected)
		return NULL;

	refcount_set(&protected->users, 1);
	protected->nr_included = nr_included;
	protected->count = count;
	return protected;
}

static int prefix_cmp(const void *a, const void *b)
{
	return bloomnf_prefix_cmp(a, b);
}

/* Joins the sorted prefixes from *@next on that overlap or touch. Returns false at the @end. */
static bool next_range(const struct bloomnf_prefix **next, const struct bloomnf_prefix *end,
		       enum bloomnf_family family, struct bloomnf_range *range)
{
	struct bloomnf_range part;
	bool found = false;

	for (; *next < end; ++*next) {
		if ((*next)->family != family)
			continue;
		part = bloomnf_prefix_range(*next);
		if (found && bloomnf_addr_below(range->last, part.first) &&
		    !bloomnf_addr_equal(bloomnf_addr_next(range->last), part.first))
			break;
		if (!found)
			*range = part;
		else if (bloomnf_addr_below(range->last, part.last))
			range->last = part.last;
		found = true;
	}
	return found;
}

/* Without any prefix, all are. */
static struct bloomnf_ranges *included_addresses(const struct bloomnf_protected *protected,
						 enum bloomnf_family family)
{
	const struct bloomnf_prefix all = { .family = family }, *next;
	const struct bloomnf_prefix *first = protected->nr_included ? protected->prefixes : &all;
	const struct bloomnf_prefix *end = first + (protected->nr_included ?: 1);
	struct bloomnf_ranges *ranges;
	struct bloomnf_range range;
	u32 hosts = 0, count = 0;

	for (next = first; next_range(&next, end, family, &range); count++)
		hosts += bloomnf_range_is_host(family, &range);
	ranges = bloomnf_ranges_alloc(family, hosts, count - hosts);
	if (IS_ERR_OR_NULL(ranges))
		return ranges;

	for (next = first; next_range(&next, end, family, &range);)
		WARN_ON_ONCE(bloomnf_ranges_append(ranges, &range));
	WARN_ON_ONCE(bloomnf_ranges_seal(ranges));
	return ranges;
}

int bloomnf_protected_seal(struct bloomnf_protected *protected)
{
	struct bloomnf_prefix *excluded = protected->prefixes + protected->nr_included;
	u32 nr_excluded = protected->count - protected->nr_included;
	struct bloomnf_ranges *included, *rest;
	enum bloomnf_family family;

	sort(protected->prefixes, protected->nr_included, sizeof(*excluded), prefix_cmp, NULL);
	sort(excluded, nr_excluded, sizeof(*excluded), prefix_cmp, NULL);
	bloomnf_for_each_family(family) {
		included = included_addresses(protected, family);
		if (IS_ERR(included))
			return PTR_ERR(included);
		rest = included ? bloomnf_ranges_cut(included, excluded, nr_excluded) : NULL;
		bloomnf_ranges_put(included);
		if (IS_ERR(rest))
			return PTR_ERR(rest);
		protected->ranges[family] = rest;
	}
	return 0;
}

struct bloomnf_protected *bloomnf_protected_get(struct bloomnf_protected *protected)
{
	if (protected)
		refcount_inc(&protected->users);
	return protected;
}

void bloomnf_protected_put(struct bloomnf_protected *protected)
{
	enum bloomnf_family family;

	if (!protected || !refcount_dec_and_test(&protected->users))
		return;

	bloomnf_for_each_family(family)
		bloomnf_ranges_put(protected->ranges[family]);
	kvfree(protected);
}

bool bloomnf_protected_equal(const struct bloomnf_protected *a, const struct bloomnf_protected *b)
{
	u32 i;

	if (!a || !b || a == b)
		return a == b;
	if (a->count != b->count || a->nr_included != b->nr_included)
		return false;
	for (i = 0; i < a->count; i++)
		if (bloomnf_prefix_cmp(&a->prefixes[i], &b->prefixes[i]))
			return false;
	return true;
}

size_t bloomnf_protected_memory(const struct bloomnf_protected *protected)
{
	if (!protected)
		return 0;
	return bloomnf_footprint(struct_size(protected, prefixes, protected->count)) +
	       bloomnf_ranges_memory(protected->ranges[BLOOMNF_IPV4]) +
	       bloomnf_ranges_memory(protected->ranges[BLOOMNF_IPV6]);
}
