/* SPDX-License-Identifier: GPL-2.0 */
/* The filter in front of all lists: a table of regions, and the Bloom filter. */
#ifndef _BLOOMNF_PREFILTER_H
#define _BLOOMNF_PREFILTER_H

#include "lookup/bloom.h"
#include "lookup/levels.h"
#include "lookup/set.h"
#include "uapi/bloomnf.h"

/* A region has a flag for each key length in use there, by level, or this one. */
#define BLOOMNF_REGION_WIDE 0x80

/* IPv6 regions divide 2000::/4, where all global addresses lie. What is below
 * and above shares the first and the last.
 */
#define BLOOMNF_IPV6_BASE (0x2ULL << 60)

struct bloomnf_regions {
	u8 *flags;
	u32 shift;
	u32 count;
};

/**
 * struct bloomnf_prefilter - says "no" for most addresses that are on no list
 * @regions: for each family, what to do about an address, by its top bits
 * @bloom: the keys
 * @stale_keys: keys whose entry has gone
 * @drift: for each family, regions that turned wide or lost a wide entry since
 *	the filter was built
 *
 * Flags and bits are only ever set, so readers need no lock and no ordering.
 */
struct bloomnf_prefilter {
	struct bloomnf_regions regions[BLOOMNF_FAMILIES];
	struct bloomnf_bloom bloom;
	atomic64_t stale_keys;
	u64 drift[BLOOMNF_FAMILIES];
};

static __always_inline u8 *bloomnf_prefilter_region(const struct bloomnf_prefilter *filter,
						    enum bloomnf_family family,
						    struct bloomnf_addr addr)
{
	const struct bloomnf_regions *regions = &filter->regions[family];
	u64 offset = addr.hi;

	if (family == BLOOMNF_IPV6)
		offset = clamp(offset, BLOOMNF_IPV6_BASE, BLOOMNF_IPV6_BASE + BIT_ULL(60) - 1) -
			 BLOOMNF_IPV6_BASE;
	return &regions->flags[offset >> regions->shift];
}

static __always_inline bool bloomnf_prefilter_probe(const struct bloomnf_prefilter *filter,
						    enum bloomnf_family family,
						    struct bloomnf_addr addr, unsigned int level,
						    u8 flags, unsigned int *probes)
{
	if (level >= bloomnf_nr_levels(family) || !(flags & BIT(level)))
		return false;

	++*probes;
	return bloomnf_bloom_test(&filter->bloom,
				  bloomnf_addr_first(addr, bloomnf_level_len(family, level)),
				  bloomnf_level_tag(family, level));
}

/* Lock-free. Spelt out, so that each level's mask is a constant. */
static __always_inline enum bloomnf_answer
bloomnf_prefilter_ask(const struct bloomnf_prefilter *filter, enum bloomnf_family family,
		      struct bloomnf_addr addr, unsigned int *probes)
{
	u8 flags = READ_ONCE(*bloomnf_prefilter_region(filter, family, addr));

	*probes = 0;
	if (flags & BLOOMNF_REGION_WIDE)
		return BLOOMNF_ANSWER_WIDE;
	if (bloomnf_prefilter_probe(filter, family, addr, 0, flags, probes) ||
	    bloomnf_prefilter_probe(filter, family, addr, 1, flags, probes) ||
	    bloomnf_prefilter_probe(filter, family, addr, 2, flags, probes) ||
	    bloomnf_prefilter_probe(filter, family, addr, 3, flags, probes))
		return BLOOMNF_ANSWER_MAYBE;
	return BLOOMNF_ANSWER_NO;
}

/* How many times the present keys a new filter is sized for. */
enum bloomnf_room { BLOOMNF_ROOM_TIGHT = 1, BLOOMNF_ROOM_TO_GROW = 2 };

/* The rest needs the namespace's mutex. */
struct bloomnf_prefilter *bloomnf_prefilter_build(const struct bloomnf_set *sets, u32 nr_sets,
						  u32 target_ppm, enum bloomnf_room room,
						  const struct bloomnf_salt *salt);
void bloomnf_prefilter_free(struct bloomnf_prefilter *filter);
void bloomnf_prefilter_add(struct bloomnf_prefilter *filter, const struct bloomnf_prefix *prefix);
void bloomnf_prefilter_forget(struct bloomnf_prefilter *filter, enum bloomnf_family family,
			      struct bloomnf_range range);
void bloomnf_prefilter_forget_set(struct bloomnf_prefilter *filter, const struct bloomnf_set *set);
bool bloomnf_prefilter_needs_rebuild(const struct bloomnf_prefilter *filter, u32 target_ppm);
size_t bloomnf_prefilter_memory(const struct bloomnf_prefilter *filter);

#endif /* _BLOOMNF_PREFILTER_H */
