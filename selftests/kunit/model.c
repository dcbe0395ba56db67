// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/prandom.h>

#include "model.h"

static struct rnd_state generator;

int model_init(struct kunit *test)
{
	prandom_seed_state(&generator, 1);
	return 0;
}

static u128 ones(unsigned int bits)
{
	return bits ? ~(u128)0 >> (128 - bits) : 0;
}

u32 random_below(u32 limit)
{
	return (u64)prandom_u32_state(&generator) * limit >> 32;
}

u128 random_bits(unsigned int bits)
{
	u128 number = 0;
	unsigned int i;

	for (i = 0; i < bits; i += 32)
		number = number << 32 | prandom_u32_state(&generator);
	return number & ones(bits);
}

/* Favours the places where a carry or a special case could go wrong. */
u128 random_address(enum bloomnf_family family)
{
	unsigned int bits = bloomnf_family_bits(family);

	switch (random_below(6)) {
	case 0:
		return random_bits(random_below(8));
	case 1:
		return top_of(family) - random_bits(random_below(16));
	case 2:
		return (random_bits(bits) | ones(bits / 2)) - random_bits(8);
	case 3:
		return (u128)2 << (bits - 4) | random_bits(bits - 4);
	default:
		return random_bits(bits);
	}
}

static u128 add_up_to(u128 top, u128 number, u128 step)
{
	return step > top - number ? top : number + step;
}

/* From a few neighbours in one network to a set that spans the whole space. */
void random_spans(struct spans *spans, enum bloomnf_family family)
{
	u32 wanted = 1 + random_below(ARRAY_SIZE(spans->at)), host_share = random_below(5);
	unsigned int scale = 1 + random_below(bloomnf_family_bits(family) - 2);
	u128 top = top_of(family), next = random_address(family);
	struct span *span;

	spans->family = family;
	for (spans->count = 0; spans->count < wanted;) {
		span = &spans->at[spans->count++];
		span->first = next;
		span->last = next;
		if (random_below(4) >= host_share)
			span->last = add_up_to(top, next, random_bits(random_below(scale + 1)));
		if (span->last >= top - 1)
			return;
		next = add_up_to(top, span->last, 2 + random_bits(random_below(scale + 1)));
	}
}

struct bloomnf_prefix random_prefix_near(enum bloomnf_family family, u128 number)
{
	unsigned int bits = bloomnf_family_bits(family);
	unsigned int host_bits = random_below(random_below(8) ? 6 : bits + 1);

	number ^= random_bits(random_below(4));
	return (struct bloomnf_prefix){ addr_of(family, number & ~ones(host_bits)), family,
					bits - host_bits };
}

u128 top_of(enum bloomnf_family family)
{
	return ones(bloomnf_family_bits(family));
}

static struct bloomnf_addr split(u128 number)
{
	return (struct bloomnf_addr){ number >> 64, number };
}

static unsigned int spare_bits(enum bloomnf_family family)
{
	return 128 - bloomnf_family_bits(family);
}

struct bloomnf_addr addr_of(enum bloomnf_family family, u128 number)
{
	return split(number << spare_bits(family));
}

struct bloomnf_range range_of(enum bloomnf_family family, struct span span)
{
	unsigned int spare = spare_bits(family);

	return (struct bloomnf_range){ split(span.first << spare),
				       split(span.last << spare | ones(spare)) };
}

struct bloomnf_prefix host_of(enum bloomnf_family family, u128 number)
{
	return (struct bloomnf_prefix){ addr_of(family, number), family,
					bloomnf_family_bits(family) };
}

struct span span_of(const struct bloomnf_prefix *prefix)
{
	u128 first = ((u128)prefix->addr.hi << 64 | prefix->addr.lo) >> spare_bits(prefix->family);

	return (struct span){ first,
			      first | ones(bloomnf_family_bits(prefix->family) - prefix->len) };
}

struct bloomnf_ranges *ranges_of(struct kunit *test, const struct spans *spans)
{
	struct bloomnf_ranges *ranges;
	struct bloomnf_range range;
	u32 hosts = 0, i;

	for (i = 0; i < spans->count; i++)
		hosts += spans->at[i].first == spans->at[i].last;
	ranges = bloomnf_ranges_alloc(spans->family, hosts, spans->count - hosts);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ranges);

	for (i = 0; i < spans->count; i++) {
		range = range_of(spans->family, spans->at[i]);
		KUNIT_ASSERT_EQ(test, bloomnf_ranges_append(ranges, &range), 0);
	}
	KUNIT_ASSERT_EQ(test, bloomnf_ranges_seal(ranges), 0);
	return ranges;
}

u32 spans_seek(const struct spans *spans, u128 number)
{
	u32 low = 0, high = spans->count, middle;

	while (low < high) {
		middle = (low + high) / 2;
		if (spans->at[middle].last < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool spans_hold(const struct spans *spans, u128 number)
{
	u32 i = spans_seek(spans, number);

	return i < spans->count && span_holds(spans->at[i], number);
}

u128 edge_of(enum bloomnf_family family, struct span span, unsigned int which)
{
	const u128 edges[NR_EDGES] = { span.first - 1, span.first,
				       span.first + (span.last - span.first) / 2, span.last,
				       span.last + 1 };

	return edges[which] & top_of(family);
}

MODULE_DESCRIPTION("Unit tests for bloomnf");
MODULE_LICENSE("GPL");
