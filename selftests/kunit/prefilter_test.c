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

static void init_list(struct kunit *test, struct bloomnf_list *list)
{
	*list = (struct bloomnf_list){ .added = bloomnf_entries_alloc() };
	KUNIT_ASSERT_NOT_NULL(test, list->added);
}

static void free_list(struct bloomnf_list *list)
{
	bloomnf_ranges_free(list->loaded[BLOOMNF_IPV4]);
	bloomnf_ranges_free(list->loaded[BLOOMNF_IPV6]);
	bloomnf_entries_free(list->added);
}

static struct bloomnf_filter *build(struct kunit *test, const struct bloomnf_list *lists,
				    u32 nr_lists, u32 target_ppm, enum bloomnf_room room)
{
	struct bloomnf_filter *filter = bloomnf_filter_build(lists, nr_lists, target_ppm, room,
							     &salt);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, filter);
	return filter;
}

static enum bloomnf_answer ask(const struct bloomnf_filter *filter, enum bloomnf_family family,
			       u128 number)
{
	unsigned int probes;

	return bloomnf_filter_ask(filter, family, addr_of(family, number), &probes);
}

/* Returns how often the keys answered, since a wide region proves little. */
static u32 assert_covered(struct kunit *test, const struct bloomnf_filter *filter,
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
	struct bloomnf_filter *filter;
	enum bloomnf_family family;
	struct bloomnf_list list;

	for (round = 0; round < ROUNDS; round++) {
		init_list(test, &list);
		bloomnf_for_each_family(family) {
			(round % 2 ? random_spans : random_runs)(&spans[family], family);
			list.loaded[family] = ranges_of(test, &spans[family]);
		}
		filter = build(test, &list, 1, STRICT, BLOOMNF_ROOM_TIGHT);
		bloomnf_for_each_family(family)
			for (i = 0; i < spans[family].count; i++)
				by_keys[family] += assert_covered(test, filter, family,
								  spans[family].at[i]);
		bloomnf_filter_free(filter);
		free_list(&list);
	}
	KUNIT_EXPECT_GT(test, by_keys[BLOOMNF_IPV4], 10 * ROUNDS);
	KUNIT_EXPECT_GT(test, by_keys[BLOOMNF_IPV6], 10 * ROUNDS);
}

static void add_entry(struct kunit *test, struct bloomnf_list *list, struct bloomnf_prefix *prefix)
{
	s64 timeout = BLOOMNF_FOREVER;
	struct bloomnf_batch batch = { prefix, &timeout, 1 };

	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(list->added, &batch), 0);
	bloomnf_entries_activate(list->added, &batch, 0);
}

/* Half are there when the filter is built, and half come later. Forgetting clears nothing. */
static void no_added_address_is_missed(struct kunit *test)
{
	struct bloomnf_prefix prefixes[PREFIXES], *prefix;
	struct bloomnf_filter *filter;
	u32 by_keys = 0, round, i;
	enum bloomnf_family family;
	struct bloomnf_list list;

	for (round = 0; round < ROUNDS; round++) {
		init_list(test, &list);
		for (i = 0; i < PREFIXES; i++) {
			family = random_below(BLOOMNF_FAMILIES);
			prefixes[i] = random_prefix_near(family, random_address(family));
			if (i % 2)
				add_entry(test, &list, &prefixes[i]);
		}
		filter = build(test, &list, 1, STRICT, BLOOMNF_ROOM_TIGHT);
		for (i = 0; i < PREFIXES; i += 2)
			bloomnf_filter_add(filter, &prefixes[i]);
		bloomnf_filter_forget_list(filter, &list);

		for (prefix = prefixes; prefix < prefixes + PREFIXES; prefix++)
			by_keys += assert_covered(test, filter, prefix->family, span_of(prefix));
		bloomnf_filter_free(filter);
		free_list(&list);
	}
	KUNIT_EXPECT_GT(test, by_keys, 10 * ROUNDS);
}

/* Even addresses, all over the space. */
static u32 nth_host(u32 n)
{
	return n * 40000;
}

static void load_hosts(struct kunit *test, struct bloomnf_list *list, u32 count)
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
	init_list(test, list);
	list->loaded[BLOOMNF_IPV4] = ranges;
}

static u32 measured_ppm(const struct bloomnf_filter *filter)
{
	u32 hits = 0, i;

	for (i = 0; i < 250000; i++)
		hits += ask(filter, BLOOMNF_IPV4, nth_host(i % HOSTS) + i / HOSTS * 2 + 1) !=
			BLOOMNF_ANSWER_NO;
	return 4 * hits;
}

static void duplicates_across_lists_take_no_room(struct kunit *test)
{
	struct bloomnf_filter *one, *all;
	struct bloomnf_list *lists;
	u32 i;

	lists = kunit_kcalloc(test, 4, sizeof(*lists), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, lists);
	for (i = 0; i < 4; i++)
		load_hosts(test, &lists[i], HOSTS);
	one = build(test, lists, 1, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);
	all = build(test, lists, 4, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);

	KUNIT_EXPECT_LE(test, 10 * bloomnf_bloom_bits(&one->bloom), 105 * HOSTS);
	KUNIT_EXPECT_LE(test, 10 * bloomnf_bloom_bits(&all->bloom), 105 * HOSTS);
	KUNIT_EXPECT_LE(test, measured_ppm(all), ONE_PERCENT * 11 / 10);
	for (i = 0; i < HOSTS; i++)
		KUNIT_ASSERT_EQ(test, ask(all, BLOOMNF_IPV4, nth_host(i)), BLOOMNF_ANSWER_MAYBE);

	bloomnf_filter_free(one);
	bloomnf_filter_free(all);
	for (i = 0; i < 4; i++)
		free_list(&lists[i]);
}

static void a_wide_entry_costs_no_keys_and_spares_the_rest(struct kunit *test)
{
	struct bloomnf_filter *filter;
	struct bloomnf_prefix prefix;
	struct bloomnf_list list;

	init_list(test, &list);
	KUNIT_ASSERT_EQ(test, bloomnf_prefix_parse(&prefix, "10.0.0.0/8"), 0);
	add_entry(test, &list, &prefix);
	filter = build(test, &list, 1, ONE_PERCENT, BLOOMNF_ROOM_TIGHT);

	KUNIT_EXPECT_EQ(test, atomic64_read(&filter->bloom.keys), 0);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x0a010203), BLOOMNF_ANSWER_WIDE);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x09ffffff), BLOOMNF_ANSWER_NO);
	KUNIT_EXPECT_EQ(test, ask(filter, BLOOMNF_IPV4, 0x0b000000), BLOOMNF_ANSWER_NO);
	bloomnf_filter_free(filter);
	free_list(&list);
}

static void growth_wears_a_filter_before_its_rate_doubles(struct kunit *test)
{
	struct bloomnf_filter *filter;
	struct bloomnf_prefix host;
	struct bloomnf_list list;
	u32 keys = HOSTS;

	load_hosts(test, &list, HOSTS);
	filter = build(test, &list, 1, ONE_PERCENT, BLOOMNF_ROOM_TO_GROW);
	while (!bloomnf_filter_is_worn(filter, ONE_PERCENT) && keys < 4 * HOSTS) {
		host = host_of(BLOOMNF_IPV4, nth_host(keys++));
		bloomnf_filter_add(filter, &host);
	}
	KUNIT_EXPECT_GT(test, keys, 2 * HOSTS);
	KUNIT_EXPECT_LT(test, measured_ppm(filter), 2 * ONE_PERCENT);
	bloomnf_filter_free(filter);
	free_list(&list);
}

/* Or the worker would rebuild for ever. */
static void a_new_filter_is_not_worn_but_a_stale_one_is(struct kunit *test)
{
	struct bloomnf_filter *filter;
	struct bloomnf_list list;
	u32 target_ppm;

	load_hosts(test, &list, HOSTS / 4);
	for (target_ppm = BLOOMNF_MAX_FP_TARGET_PPM; target_ppm; target_ppm /= 2) {
		filter = build(test, &list, 1, target_ppm, BLOOMNF_ROOM_TIGHT);
		KUNIT_EXPECT_FALSE_MSG(test, bloomnf_filter_is_worn(filter, target_ppm), "%u ppm",
				       target_ppm);
		bloomnf_filter_forget_list(filter, &list);
		KUNIT_EXPECT_TRUE(test, bloomnf_filter_is_worn(filter, target_ppm));
		bloomnf_filter_free(filter);
	}
	free_list(&list);
}

static struct kunit_case prefilter_cases[] = {
	KUNIT_CASE(no_loaded_address_is_missed),
	KUNIT_CASE(no_added_address_is_missed),
	KUNIT_CASE(duplicates_across_lists_take_no_room),
	KUNIT_CASE(a_wide_entry_costs_no_keys_and_spares_the_rest),
	KUNIT_CASE(growth_wears_a_filter_before_its_rate_doubles),
	KUNIT_CASE(a_new_filter_is_not_worn_but_a_stale_one_is),
	{},
};

MODEL_SUITE(prefilter);
