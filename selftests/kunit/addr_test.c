// SPDX-License-Identifier: GPL-2.0
#include "util/addr.c"

#include "model.h"

#define ROUNDS 5000

static void prefixes_survive_printing_and_parsing(struct kunit *test)
{
	struct bloomnf_prefix prefix, parsed;
	enum bloomnf_family family;
	__be32 words[4];
	char text[64];
	int round;

	for (round = 0; round < ROUNDS; round++) {
		family = random_below(BLOOMNF_FAMILIES);
		prefix = random_prefix_near(family, random_address(family));
		bloomnf_addr_write(family, prefix.addr, words);
		if (family == BLOOMNF_IPV4)
			snprintf(text, sizeof(text), "%pI4/%u", words, prefix.len);
		else
			snprintf(text, sizeof(text), "%pI6c/%u", words, prefix.len);

		KUNIT_ASSERT_EQ_MSG(test, bloomnf_prefix_parse(&parsed, text), 0, "%s", text);
		KUNIT_ASSERT_EQ_MSG(test, bloomnf_prefix_cmp(&parsed, &prefix), 0, "%s", text);
	}
}

static void spellings_of_one_prefix_are_equal(struct kunit *test)
{
	static const char *const pairs[][2] = {
		{ "192.0.2.1", "192.0.2.1/32" },
		{ "192.0.2.77/24", "192.0.2.0/24" },
		{ "::ffff:192.0.2.1", "192.0.2.1" },
		{ "::ffff:0:0/96", "0.0.0.0/0" },
		{ "2001:DB8:0:0:0:0:0:1", "2001:db8::1/128" },
	};
	struct bloomnf_prefix a, b;
	int i;

	for (i = 0; i < ARRAY_SIZE(pairs); i++) {
		KUNIT_ASSERT_EQ(test, bloomnf_prefix_parse(&a, pairs[i][0]), 0);
		KUNIT_ASSERT_EQ(test, bloomnf_prefix_parse(&b, pairs[i][1]), 0);
		KUNIT_EXPECT_EQ_MSG(test, bloomnf_prefix_cmp(&a, &b), 0, "%s", pairs[i][0]);
	}
}

static void ends_and_overlaps_match_the_model(struct kunit *test)
{
	struct bloomnf_range range, expected;
	enum bloomnf_family family;
	struct bloomnf_prefix a, b;
	struct span left, right;
	int round;

	for (round = 0; round < ROUNDS; round++) {
		family = random_below(BLOOMNF_FAMILIES);
		a = random_prefix_near(family, random_address(family));
		left = span_of(&a);
		b = random_prefix_near(family, edge_of(family, left, random_below(NR_EDGES)));
		right = span_of(&b);

		range = bloomnf_prefix_range(&a);
		expected = range_of(family, left);
		KUNIT_ASSERT_MEMEQ(test, &range, &expected, sizeof(range));
		KUNIT_ASSERT_EQ(test, bloomnf_prefix_overlaps(&a, &b),
				left.first <= right.last && right.first <= left.last);
	}
}

static struct kunit_case addr_cases[] = {
	KUNIT_CASE(prefixes_survive_printing_and_parsing),
	KUNIT_CASE(spellings_of_one_prefix_are_equal),
	KUNIT_CASE(ends_and_overlaps_match_the_model),
	{},
};

MODEL_SUITE(addr);
