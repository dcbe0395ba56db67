// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>
#include <linux/sizes.h>

#include "probes.h"

#define DOCUMENTATION_NET 0x20010db800000000

/* Every step can be undone, so this is a permutation. */
static u32 scatter(u32 number)
{
	number = (number ^ number >> 16) * 0x9e3779b1;
	number = (number ^ number >> 15) * 0x6c8e9cf5;
	return number ^ number >> 16;
}

struct bloomnf_addr series_key(enum series series, u32 number)
{
	switch (series) {
	case SCATTERED_IPV4:
		return bloomnf_addr_v4(scatter(number));
	case SEQUENTIAL_IPV4:
		return bloomnf_addr_v4(0x0a000000 + number);
	case SEQUENTIAL_IPV4_24:
		return bloomnf_addr_v4(rol32(number, 8));
	case SCATTERED_IPV6:
		return (struct bloomnf_addr){ DOCUMENTATION_NET | scatter(number),
					      (u64)scatter(~number) * 0x100000001b3 };
	case SEQUENTIAL_IPV6:
		return (struct bloomnf_addr){ DOCUMENTATION_NET, number };
	default:
		return (struct bloomnf_addr){ DOCUMENTATION_NET | number, 0 };
	}
}

void series_fill(struct bloomnf_bloom *bloom, enum series series, u32 count)
{
	u32 fresh = 0, i;

	for (i = 0; i < count; i++) {
		fresh += bloomnf_bloom_fill(bloom, series_key(series, i), 0);
		if ((i + 1) % SZ_64K == 0)
			cond_resched();
	}
	bloomnf_bloom_seal(bloom, fresh);
}

u32 series_hits(const struct bloomnf_bloom *bloom, enum series series, u32 first, u32 count)
{
	u32 hits = 0, i;

	for (i = 0; i < count; i++) {
		hits += bloomnf_bloom_test(bloom, series_key(series, first + i), 0);
		if ((i + 1) % SZ_64K == 0)
			cond_resched();
	}
	return hits;
}
