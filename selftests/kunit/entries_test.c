// SPDX-License-Identifier: GPL-2.0
#include "lookup/entries.c"

#include "model.h"

#define OPERATIONS 4000
#define CANDIDATES 200
#define MAX_BATCH 8
#define ABSENT 0

/* Expiries lie at boot or at least a day ahead, so the clock decides nothing. */
#define DAY (24LL * 3600 * NSEC_PER_SEC)
#define PAST 1

static struct candidate {
	struct bloomnf_prefix prefix;
	struct span span;
	s64 expiry;
} model[CANDIDATES];

static struct bloomnf_entries *new_entries(struct kunit *test)
{
	struct bloomnf_entries *entries = bloomnf_entries_alloc();

	KUNIT_ASSERT_NOT_NULL(test, entries);
	return entries;
}

static struct candidate *model_find(const struct bloomnf_prefix *prefix, u32 count)
{
	struct span span = span_of(prefix);
	struct candidate *candidate;

	for (candidate = model; candidate < model + count; candidate++)
		if (candidate->prefix.family == prefix->family &&
		    candidate->span.first == span.first && candidate->span.last == span.last)
			return candidate;
	return NULL;
}

/* Distinct, and in clusters, so that they nest. */
static void choose_candidates(void)
{
	enum bloomnf_family family = BLOOMNF_IPV4;
	struct bloomnf_prefix prefix;
	u128 centre = 0;
	u32 count = 0;

	while (count < CANDIDATES) {
		if (!random_below(6)) {
			family = random_below(BLOOMNF_FAMILIES);
			centre = random_address(family);
		}
		prefix = random_prefix_near(family, centre);
		if (!model_find(&prefix, count))
			model[count++] = (struct candidate){ prefix, span_of(&prefix), ABSENT };
	}
}

static s64 random_expiry(void)
{
	switch (random_below(4)) {
	case 0:
		return PAST;
	case 1:
		return BLOOMNF_FOREVER;
	default:
		return DAY * (2 + random_below(1000));
	}
}

static void add_some(struct kunit *test, struct bloomnf_entries *entries)
{
	struct bloomnf_prefix prefixes[MAX_BATCH];
	struct candidate *candidate;
	struct bloomnf_batch batch;
	s64 timeouts[MAX_BATCH], expiry;
	u32 fresh = 0, i;

	batch = (struct bloomnf_batch){ prefixes, timeouts, 1 + random_below(MAX_BATCH) };
	for (i = 0; i < batch.count; i++) {
		candidate = &model[random_below(CANDIDATES)];
		prefixes[i] = candidate->prefix;
		expiry = random_expiry();
		timeouts[i] = expiry == BLOOMNF_FOREVER ? expiry : expiry - PAST;
		fresh += candidate->expiry <= PAST && expiry > candidate->expiry;
		candidate->expiry = max(candidate->expiry, expiry);
	}
	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(entries, &batch), 0);
	KUNIT_ASSERT_EQ(test, bloomnf_entries_activate(entries, &batch, PAST), fresh);
}

static bool del_prefix(struct bloomnf_entries *entries, const struct bloomnf_prefix *prefix)
{
	struct bloomnf_entry *entry = bloomnf_entries_find(entries, prefix);

	if (entry)
		bloomnf_entries_del(entries, entry);
	return entry;
}

static void delete_one(struct kunit *test, struct bloomnf_entries *entries)
{
	struct candidate *candidate = &model[random_below(CANDIDATES)];
	bool found = del_prefix(entries, &candidate->prefix);

	/* Whether an expired entry still counts is up to GC. */
	if (candidate->expiry != PAST)
		KUNIT_ASSERT_EQ(test, found, candidate->expiry != ABSENT);
	candidate->expiry = ABSENT;
}

static void count_gone(void *gone, const struct bloomnf_prefix *prefix)
{
	++*(u32 *)gone;
}

static void collect(struct kunit *test, struct bloomnf_entries *entries)
{
	s64 now = DAY * random_below(500) + PAST - random_below(2);
	u32 expected = 0, gone = 0, i;

	for (i = 0; i < CANDIDATES; i++) {
		if (model[i].expiry != ABSENT && model[i].expiry <= now) {
			model[i].expiry = ABSENT;
			expected++;
		}
	}
	bloomnf_entries_gc(entries, now, count_gone, &gone);
	KUNIT_ASSERT_EQ(test, gone, expected);
}

static bool holds(struct bloomnf_entries *entries, enum bloomnf_family family, u128 number)
{
	bool held;

	rcu_read_lock();
	held = bloomnf_entries_hold(entries, family, addr_of(family, number));
	rcu_read_unlock();
	return held;
}

static void assert_lookup(struct kunit *test, struct bloomnf_entries *entries)
{
	const struct candidate *near = &model[random_below(CANDIDATES)];
	enum bloomnf_family family = near->prefix.family;
	u128 number = edge_of(family, near->span, random_below(NR_EDGES));
	bool expected = false;
	u32 i;

	for (i = 0; i < CANDIDATES; i++)
		expected |= model[i].expiry > PAST && model[i].prefix.family == family &&
			    span_holds(model[i].span, number);
	KUNIT_ASSERT_EQ_MSG(test, holds(entries, family, number), expected, NUMBER_FORMAT,
			    NUMBER_ARGS(number));
}

static bool sorts_before(const struct candidate *a, const struct candidate *b)
{
	if (a->prefix.family != b->prefix.family)
		return a->prefix.family < b->prefix.family;
	return a->span.first != b->span.first ? a->span.first < b->span.first :
						a->span.last > b->span.last;
}

static void assert_walk(struct kunit *test, struct bloomnf_entries *entries)
{
	const struct candidate *from = &model[random_below(CANDIDATES)], *last = NULL, *candidate;
	const struct bloomnf_entry *entry, *sought = NULL;
	u32 present = 0, walked = 0, i;

	bloomnf_for_each_entry(entry, entries) {
		candidate = model_find(&entry->prefix, CANDIDATES);
		KUNIT_ASSERT_NOT_NULL(test, candidate);
		KUNIT_ASSERT_EQ(test, atomic64_read(&entry->expiry), candidate->expiry);
		KUNIT_ASSERT_LE(test, entries->next_expiry, candidate->expiry);
		KUNIT_ASSERT_TRUE(test, !last || sorts_before(last, candidate));
		if (!sought && !sorts_before(candidate, from))
			sought = entry;
		last = candidate;
		walked++;
	}
	for (i = 0; i < CANDIDATES; i++)
		present += model[i].expiry != ABSENT;
	KUNIT_ASSERT_EQ(test, walked, present);
	KUNIT_ASSERT_EQ(test, entries->count, present);
	KUNIT_ASSERT_PTR_EQ(test, bloomnf_entries_seek(entries, &from->prefix), sought);
}

static void random_operations_match_the_model(struct kunit *test)
{
	struct bloomnf_entries *entries = new_entries(test);
	u32 done, dice, i;

	choose_candidates();
	for (done = 0; done < OPERATIONS; done++) {
		/* Growth and decline take turns, so the table is resized both ways. */
		dice = random_below(100);
		if (dice < (done / 500 % 2 ? 2 : 40))
			add_some(test, entries);
		else if (dice < 97)
			delete_one(test, entries);
		else
			collect(test, entries);

		for (i = 0; i < 5; i++)
			assert_lookup(test, entries);
		if (done % 20 == 0)
			assert_walk(test, entries);
	}
	bloomnf_entries_free(entries);
}

static struct bloomnf_batch hosts_from(struct kunit *test, u32 first, u32 count)
{
	struct bloomnf_batch batch = {
		.prefixes = kunit_kmalloc_array(test, count, sizeof(*batch.prefixes), GFP_KERNEL),
		.timeouts = kunit_kmalloc_array(test, count, sizeof(*batch.timeouts), GFP_KERNEL),
	};

	KUNIT_ASSERT_TRUE(test, batch.prefixes && batch.timeouts);
	for (; batch.count < count; batch.count++) {
		batch.prefixes[batch.count] = host_of(BLOOMNF_IPV4, first + batch.count);
		batch.timeouts[batch.count] = BLOOMNF_FOREVER;
	}
	return batch;
}

static void reserving_changes_no_verdict(struct kunit *test)
{
	struct bloomnf_entries *entries = new_entries(test);
	struct bloomnf_batch batch = hosts_from(test, 7, 1);

	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(entries, &batch), 0);
	KUNIT_EXPECT_FALSE(test, holds(entries, BLOOMNF_IPV4, 7));
	bloomnf_entries_activate(entries, &batch, PAST);
	KUNIT_EXPECT_TRUE(test, holds(entries, BLOOMNF_IPV4, 7));
	KUNIT_EXPECT_FALSE(test, holds(entries, BLOOMNF_IPV6, (u128)7 << 96));
	bloomnf_entries_free(entries);
}

/* KASAN reports the last read if the deletion waited for no grace period. */
static void a_deleted_entry_outlasts_its_readers(struct kunit *test)
{
	struct bloomnf_entries *entries = new_entries(test);
	struct bloomnf_batch batch = hosts_from(test, 7, 1);
	struct bloomnf_entry *entry;
	s64 expiry = 0;

	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(entries, &batch), 0);
	bloomnf_entries_activate(entries, &batch, PAST);
	rcu_read_lock();
	entry = bloomnf_entries_find(entries, batch.prefixes);
	if (del_prefix(entries, batch.prefixes))
		expiry = atomic64_read(&entry->expiry);
	rcu_read_unlock();
	KUNIT_EXPECT_EQ(test, expiry, BLOOMNF_FOREVER);
	bloomnf_entries_free(entries);
}

/* The count is raised by hand: so many entries would take gigabytes. */
static void a_batch_past_the_limit_is_undone(struct kunit *test)
{
	struct bloomnf_batch old = hosts_from(test, 0, 5), new = hosts_from(test, 0, 11);
	struct bloomnf_entries *entries = new_entries(test);
	const u32 others = BLOOMNF_MAX_ADDED - 10;
	u32 i;

	KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(entries, &old), 0);
	bloomnf_entries_activate(entries, &old, PAST);
	entries->count += others;
	KUNIT_EXPECT_EQ(test, bloomnf_entries_reserve(entries, &new), -E2BIG);
	KUNIT_EXPECT_EQ(test, entries->count, others + old.count);
	for (i = 0; i < new.count; i++)
		KUNIT_EXPECT_EQ(test, holds(entries, BLOOMNF_IPV4, i), i < old.count);

	new.count--;
	KUNIT_EXPECT_EQ(test, bloomnf_entries_reserve(entries, &new), 0);
	entries->count -= others;
	bloomnf_entries_free(entries);
}

/* A worker resizes the table, and insertions may outrun it or meet it shrinking. */
static void bursts_outrun_the_table(struct kunit *test)
{
	struct bloomnf_entries *entries = new_entries(test);
	struct bloomnf_batch batch = hosts_from(test, 0, 2000);
	u32 round, i;

	for (round = 0; round < 3; round++) {
		KUNIT_ASSERT_EQ(test, bloomnf_entries_reserve(entries, &batch), 0);
		KUNIT_ASSERT_EQ(test, bloomnf_entries_activate(entries, &batch, PAST), batch.count);
		for (i = 0; i < batch.count; i++)
			KUNIT_ASSERT_TRUE(test, del_prefix(entries, &batch.prefixes[i]));
	}
	bloomnf_entries_free(entries);
}

static struct kunit_case entries_cases[] = {
	KUNIT_CASE(random_operations_match_the_model),
	KUNIT_CASE(reserving_changes_no_verdict),
	KUNIT_CASE(a_deleted_entry_outlasts_its_readers),
	KUNIT_CASE(a_batch_past_the_limit_is_undone),
	KUNIT_CASE(bursts_outrun_the_table),
	{},
};

MODEL_SUITE(entries);
