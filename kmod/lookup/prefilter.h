/* SPDX-License-Identifier: GPL-2.0 */
/* The filter in front of all lists: which keys stand for an entry. */
#ifndef _BLOOMNF_FILTER_H
#define _BLOOMNF_FILTER_H

#include "core/list.h"
#include "lookup/bloom.h"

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
 * struct bloomnf_filter - says "no" for most addresses that are on no list
 * @regions: for each family, what to do about an address, by its top bits
 * @bloom: the keys
 * @stale_keys: keys whose entry has gone
 * @drift: for each family, regions that turned wide or lost a wide entry since
 *	the filter was built
 *
 * Flags and bits are only ever set, so readers need no lock and no ordering.
 */
struct bloomnf_filter {
	struct bloomnf_regions regions[BLOOMNF_FAMILIES];
	struct bloomnf_bloom bloom;
	atomic64_t stale_keys;
	u64 drift[BLOOMNF_FAMILIES];
};

static inline unsigned int bloomnf_nr_levels(enum bloomnf_family family)
{
	return family == BLOOMNF_IPV4 ? 2 : 4;
}

/* /32 and /24; /128, /64, /48 and /32 */
static inline unsigned int bloomnf_level_len(enum bloomnf_family family, unsigned int level)
{
	if (family == BLOOMNF_IPV4)
		return level ? 24 : 32;
	return level ? 80 - 16 * level : 128;
}

static inline u32 bloomnf_level_tag(enum bloomnf_family family, unsigned int level)
{
	return 4 * family + level;
}

static __always_inline u8 *bloomnf_filter_region(const struct bloomnf_filter *filter,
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

static __always_inline bool bloomnf_filter_probe(const struct bloomnf_filter *filter,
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
static __always_inline enum bloomnf_answer bloomnf_filter_ask(const struct bloomnf_filter *filter,
							      enum bloomnf_family family,
							      struct bloomnf_addr addr,
							      unsigned int *probes)
{
	u8 flags = READ_ONCE(*bloomnf_filter_region(filter, family, addr));

	*probes = 0;
	if (flags & BLOOMNF_REGION_WIDE)
		return BLOOMNF_ANSWER_WIDE;
	if (bloomnf_filter_probe(filter, family, addr, 0, flags, probes) ||
	    bloomnf_filter_probe(filter, family, addr, 1, flags, probes) ||
	    bloomnf_filter_probe(filter, family, addr, 2, flags, probes) ||
	    bloomnf_filter_probe(filter, family, addr, 3, flags, probes))
		return BLOOMNF_ANSWER_MAYBE;
	return BLOOMNF_ANSWER_NO;
}

/* How many times the present keys a new filter is sized for. */
enum bloomnf_room { BLOOMNF_ROOM_TIGHT = 1, BLOOMNF_ROOM_TO_GROW = 2 };

/* The rest needs the blocklist's mutex. */
struct bloomnf_filter *bloomnf_filter_build(const struct bloomnf_list *lists, u32 nr_lists,
					    u32 target_ppm, enum bloomnf_room room,
					    const struct bloomnf_salt *salt);
void bloomnf_filter_free(struct bloomnf_filter *filter);
void bloomnf_filter_add(struct bloomnf_filter *filter, const struct bloomnf_prefix *prefix);
void bloomnf_filter_forget(struct bloomnf_filter *filter, enum bloomnf_family family,
			   struct bloomnf_range range);
void bloomnf_filter_forget_list(struct bloomnf_filter *filter, const struct bloomnf_list *list);
bool bloomnf_filter_is_worn(const struct bloomnf_filter *filter, u32 target_ppm);
size_t bloomnf_filter_memory(const struct bloomnf_filter *filter);

#endif /* _BLOOMNF_FILTER_H */
