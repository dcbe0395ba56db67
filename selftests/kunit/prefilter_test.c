// SPDX-License-Identifier: GPL-2.0
#include "lookup/prefilter.c"

#include "model.h"

#define ROUNDS 200
#define PREFIXES 24
#define HOSTS 20000
#define ONE_PERCENT 10000

/* At this target a key that was left out is not made up for by chance. */
#define STRICT 1

static const struct bloomnf_salt salt = { { 0xb7e15162, 0x8aed2a6a, 0xbf715880 } };

static void init_set(struct kunit *test, struct bloomnf_set *set)
{
	*set = (struct bloomnf_set){ .added = bloomnf_entries_alloc() };
	KUNIT_ASSERT_NOT_NULL(test, set->added);
}

static void free_set(struct bloomnf_set *set)
{
	bloomnf_ranges_free(set->loaded[BLOOMNF_IPV4]);
	bloomnf_ranges_free(set->loaded[BLOOMNF_IPV6]);
	bloomnf_entries_free(set->added);
}

static struct bloomnf_prefilter *build(struct kunit *test, const struct bloomnf_set *sets,
				       u32 nr_sets, u32 target_ppm, enum bloomnf_room room)
{
	struct bloomnf_prefilter *filter = bloomnf_prefilter_build(sets, nr_sets, target_ppm, room,
								   &salt);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, filter);
	return filter;
}

static enum bloomnf_answer ask(const struct bloomnf_prefilter *filter, enum bloomnf_family family,
			       u128 number)
{
	unsigned int probes;

	return bloomnf_prefilter_ask(filter, family, addr_of(family, number), &probes);
}

/* Returns how often the keys answered, since a wide region proves little. */
static u32 assert_covered(struct kunit *test, const struct bloomnf_prefilter *filter,
			  enum bloomnf_family family, struct span span)
{
	u128 step = (span.last - span.first) / 16 ?: 1, number = span.first;
	enum bloomnf_answer answer;
	u32 by_keys = 0;

	for (;; number += min(step, span.last - number)) {
		answer = ask(filter, family, number);
		KUNIT_ASSERT_NE_MSG(test, answer, BLOOMNF_ANSWER_NO, NUMBER_FORMAT,
				    NUMBER_ARGS(number));
		by_keys += answer == BLOOMNF_ANSWER_MAYBE;
		if (number == span.last)
			return by_keys;
	}
}

/* Runs of up to ten blocks of one size, far enough apart to have regions of their own. */
static void random_runs(struct spans *spans, enum bloomnf_family family)
{
	unsigned int bits = bloomnf_family_bits(family), host_bits;
	u128 first;

	spans->family = family;
	for (spans->count = 0; spans->count < 15; spans->count++) {
		host_bits = bits -
			    bloomnf_level_len(family, random_below(bloomnf_nr_levels(family)));
		first = (u128)spans->count << (bits - 4) | random_bits(bits - 5);
		if (family == BLOOMNF_IPV6)
			first = (u128)2 << 124 | first >> 4;
		first = first >> host_bits << host_bits;
		spans->at[spans->count].first = first;
		spans->at[spans->count].last = first + ((u128)(1 + random_below(10)) << host_bits) -
					       1;
	}
}

static void no_loaded_address_is_missed(struct kunit *test)
{
	u32 by_keys[BLOOMNF_FAMILIES] = {}, round, i;
	static struct spans spans[BLOOMNF_FAMILIES];
	struct bloomnf_prefilter *filter;
	enum bloomnf_family family;
	struct bloomnf_set set;

	for (round = 0; round < ROUNDS; round++) {
		init_set(test, &set);
		bloomnf_for_each_family(family) {
			(round % 2 ? random_spans : random_runs)(&spans[family], family);
			set.loaded[family] = ranges_of(test, &spans[family]);
		}
		filter = build(test, &set, 1, STRICT, BLOOMNF_ROOM_TIGHT);
		bloomnf_for_each_family(family)
			for (i = 0; i < spans[family].count; i++)
				by_keys[family] += assert_covered(test, filter, family,
								  spans[family].at[i]);
		bloomnf_prefilter_free(filter);
		free_set(&set);
	}
	KUNIT_EXPECT_GT(test, by_keys[BLOOMNF_IPV4], 10 * ROUNDS);
	KUNIT_EXPECT_GT(test, by_keys[BLOOMNF_IPV6], 10 * ROUNDS);
}

static void add_entry(struct kunit *test, struct bloomnf_set *set, struct bloomnf_prefix *prefix)
{
	s64 timeout = BLOOMNF_FOREVER;
	struct bloomnf_batch batch = { prefix, &timeout, 1 };

	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(set->added, &batch), 0);
	bloomnf_entries_activate(set->added, &batch, 0);
}

/* Half are there when the filter is built, and half come later. Forgetting clears nothing. */
static void no_added_address_is_missed(struct kunit *test)
{
	struct bloomnf_prefix prefixes[PREFIXES], *prefix;
	struct bloomnf_prefilter *filter;
	u32 by_keys = 0, round, i;
	enum bloomnf_family family;
	struct bloomnf_set set;

	for (round = 0; round < ROUNDS; round++) {
		init_set(test, &set);
		for (i = 0; i < PREFIXES; i++) {
			family = random_below(BLOOMNF_FAMILIES);
			prefixes[i] = random_prefix_near(family, random_address(family));
			if (i % 2)
				add_entry(test, &set, &prefixes[i]);
		}
		filter = build(test, &set, 1, STRICT, BLOOMNF_ROOM_TIGHT);
		for (i = 0; i < PREFIXES; i += 2)
			bloomnf_prefilter_add(filter, &prefixes[i]);
		bloomnf_prefilter_forget_set(filter, &set);

		for (prefix = prefixes; prefix < prefixes + PREFIXES; prefix++)
			by_keys += assert_covered(test, filter, prefix->family, span_of(prefix));
		bloomnf_prefilter_free(filter);
		free_set(&set);
	}
	KUNIT_EXPECT_GT(test, by_keys, 10 * ROUNDS);
}

/* Even addresses, all over the space. */
static u32 nth_host(u32 n)
{
	return n * 40000;
}

static void load_hosts(struct kunit *test, struct bloomnf_set *set, u32 count)
{
	struct bloomnf_ranges *ranges = bloomnf_ranges_alloc(BLOOMNF_IPV4, count, 0);
	struct bloomnf_range range;
	u32 i;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ranges);
	for (i = 0; i < count; i++) {
		range = range_of(BLOOMNF_IPV4, (struct span){ nth_host(i), nth_host(i) });
		KUNIT_ASSERT_EQ(test, bloomnf_ranges_append(ranges, &range), 0);
	}
	KUNIT_ASSERT_EQ(test, bloomnf_ranges_seal(ranges), 0);
	init_set(test, set);
	set->loaded[BLOOMNF_IPV4] = ranges;
}

static u32 measured_ppm(const struct bloomnf_prefilter *filter)
{
	u32 hits = 0, i;

	for (i = 0; i < 250000; i++)
		hits += ask(filter, BLOOMNF_IPV4, nth_host(i % HOSTS) + i / HOSTS * 2 + 1) !=
			BLOOMNF_ANSWER_NO;
	return 4 * hits;
}

static void duplicates_across_lists_take_no_room(struct kunit *test)
{
	struct bloomnf_prefilter *one, *all;
	struct bloomnf_set *sets;
	u32 i;

	sets = kunit_kcalloc(test, 4, sizeof(*sets), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, sets);
	for (i = 0; i < 4; i++)
		load_hosts(test, &sets[i], HOSTS);
	one = build(test, sets, 1, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);
	all = build(test, sets, 4, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);

	KUNIT_EXPECT_LE(test, 10 * bloomnf_bloom_bits(&one->bloom), 105 * HOSTS);
	KUNIT_EXPECT_LE(test, 10 * bloomnf_bloom_bits(&all->bloom), 105 * HOSTS);
	KUNIT_EXPECT_LE(test, measured_ppm(all), ONE_PERCENT * 11 / 10);
	for (i = 0; i < HOSTS; i++)
		KUNIT_ASSERT_EQ(test, ask(all, BLOOMNF_IPV4, nth_host(i)), BLOOMNF_ANSWER_MAYBE);

	bloomnf_prefilter_free(one);
	bloomnf_prefilter_free(all);
	for (i = 0; i < 4; i++)
		free_set(&sets[i]);
}

static void a_wide_entry_costs_no_keys_and_spares_the_rest(struct kunit *test)
{
	struct bloomnf_prefilter *filter;
	struct bloomnf_prefix prefix;
	struct bloomnf_set set;

	init_set(test, &set);
	KUNIT_ASSERT_EQ(test, bloomnf_prefix_parse(&prefix, "10.0.0.0/8"), 0);
	add_entry(test, &set, &prefix);
	filter = build(test, &set, 1, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);

	KUNIT_EXPECT_EQ(test, atomic64_read(&filter->bloom.keys), 0);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x0a010203), BLOOMNF_ANSWER_WIDE);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x09ffffff), BLOOMNF_ANSWER_NO);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x0b000000), BLOOMNF_ANSWER_NO);
	bloomnf_prefilter_free(filter);
	free_set(&set);
}

static void growth_forces_a_rebuild_before_the_rate_doubles(struct kunit *test)
{
	struct bloomnf_prefilter *filter;
	struct bloomnf_prefix host;
	struct bloomnf_set set;
	u32 keys = HOSTS;

	load_hosts(test, &set, HOSTS);
	filter = build(test, &set, 1, ONE_PERCENT, BLOOMNF_ROOM_TO_GROW);
	while (!bloomnf_prefilter_needs_rebuild(filter, ONE_PERCENT) && keys < 4 * HOSTS) {
		host = host_of(BLOOMNF_IPV4, nth_host(keys++));
		bloomnf_prefilter_add(filter, &host);
	}
	KUNIT_EXPECT_GT(test, keys, 2 * HOSTS);
	KUNIT_EXPECT_LT(test, measured_ppm(filter), 2 * ONE_PERCENT);
	bloomnf_prefilter_free(filter);
	free_set(&set);
}

/* Or the worker would rebuild for ever. */
static void a_stale_filter_needs_a_rebuild_but_no_new_one(struct kunit *test)
{
	struct bloomnf_prefilter *filter;
	struct bloomnf_set set;
	u32 target_ppm;

	load_hosts(test, &set, HOSTS / 4);
	for (target_ppm = BLOOMNF_MAX_FP_TARGET_PPM; target_ppm; target_ppm /= 2) {
		filter = build(test, &set, 1, target_ppm, BLOOMNF_ROOM_TIGHT);
		KUNIT_EXPECT_FALSE_MSG(test, bloomnf_prefilter_needs_rebuild(filter, target_ppm),
				       "%u ppm", target_ppm);
		bloomnf_prefilter_forget_set(filter, &set);
		KUNIT_EXPECT_TRUE(test, bloomnf_prefilter_needs_rebuild(filter, target_ppm));
		bloomnf_prefilter_free(filter);
	}
	free_set(&set);
}

static struct kunit_case prefilter_cases[] = {
	KUNIT_CASE(no_loaded_address_is_missed),
	KUNIT_CASE(no_added_address_is_missed),
	KUNIT_CASE(duplicates_across_lists_take_no_room),
	KUNIT_CASE(a_wide_entry_costs_no_keys_and_spares_the_rest),
	KUNIT_CASE(growth_forces_a_rebuild_before_the_rate_doubles),
	KUNIT_CASE(a_stale_filter_needs_a_rebuild_but_no_new_one),
	{},
};

MODEL_SUITE(prefilter);
