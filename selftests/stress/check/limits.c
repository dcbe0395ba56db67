// SPDX-License-Identifier: GPL-2.0
/* Up to each limit, and one past it. */
#include <stdio.h>
#include <time.h>

#include "ops.h"

#define MILLION 1000000
#define LISTED NET(10)

#define QUOTE(text) #text
#define DIGITS(limit) QUOTE(limit)

_Static_assert(BLOOMNF_MAX_LISTS >= 64, "real use needs more lists");

static const char *nth_name(unsigned int n)
{
	static char name[16];

	snprintf(name, sizeof(name), "n%u", n);
	return name;
}

static void pass_limit_on_staged_loads_and_lists(struct link *link)
{
	static uint32_t ids[BLOOMNF_MAX_STAGED];
	struct feed feed = { .ipv4_only = true };
	uint32_t id;

	for (unsigned int i = 0; i < BLOOMNF_MAX_STAGED; i++) {
		feed.list = nth_name(i);
		ACCEPTED(link, load_begin(link, &feed, &ids[i]));
	}
	REFUSED(link, load_begin(link, &feed, &id), ENOSPC, DIGITS(BLOOMNF_MAX_STAGED) " staged");
	REFUSED(link, restore(link, ids, BLOOMNF_MAX_LISTS + 1), ENOSPC,
		DIGITS(BLOOMNF_MAX_LISTS) " lists");
	ASSERT_EQ(STAT(link, LISTS), 0);

	ACCEPTED(link, restore(link, ids + BLOOMNF_MAX_LISTS + 1, BLOOMNF_MAX_LISTS - 1));
	ACCEPTED(link, add(link, "zzz", LISTED, 0, FOREVER));
	REFUSED(link, add(link, "more", LISTED + 1, 0, FOREVER), ENOSPC,
		DIGITS(BLOOMNF_MAX_LISTS) " lists");
	feed.list = "more";
	REFUSED(link, load(link, &feed), ENOSPC, DIGITS(BLOOMNF_MAX_LISTS) " lists");
	ASSERT_EQ(STAT(link, LISTS), BLOOMNF_MAX_LISTS);
	ASSERT_EQ(PASSED(LISTED), 0);
	ASSERT_EQ(PASSED(LISTED + 1), 2);
	ACCEPTED(link, add(link, "allow", LISTED, 0, FOREVER));
	ASSERT_EQ(PASSED(LISTED), 2);
	REFUSED(link, load(link, &feed), ENOSPC, DIGITS(BLOOMNF_MAX_LISTS) " lists");
	ACCEPTED(link, restore(link, NULL, 0));
}

static int set_interfaces(struct link *link, unsigned int count)
{
	request_for(link, BLOOMNF_CMD_LIST_SET, "scoped");
	for (unsigned int i = 0; i < count; i++)
		mnl_attr_put_strz(link->request, BLOOMNF_A_INTERFACE, nth_name(i));
	return exchange(link, NULL, NULL);
}

static int delete_batch(struct link *link, unsigned int count)
{
	request(link, BLOOMNF_CMD_DEL);
	for (unsigned int i = 0; i < count; i++)
		put_prefix(link->request, source(AF_INET, i), 32, FOREVER);
	return exchange(link, NULL, NULL);
}

/* Too large a load is refused when it is announced, before any of it is sent. */
static int announce(struct link *link, uint32_t hosts)
{
	struct feed feed = { "huge", KEEP_ACTION, { HOSTS(0, hosts) }, .ipv4_only = true };
	uint32_t id;

	return load_begin(link, &feed, &id);
}

CASE(each_limit_is_reached_and_then_named)
{
	struct link *link = link_open();

	packets_open(0);
	pass_limit_on_staged_loads_and_lists(link);

	ACCEPTED(link, set_interfaces(link, BLOOMNF_MAX_INTERFACES));
	REFUSED(link, set_interfaces(link, BLOOMNF_MAX_INTERFACES + 1), ENOSPC,
		DIGITS(BLOOMNF_MAX_INTERFACES) " interfaces");

	ACCEPTED(link, delete_batch(link, BLOOMNF_MAX_BATCH));
	REFUSED(link, delete_batch(link, BLOOMNF_MAX_BATCH + 1), ENOSPC,
		DIGITS(BLOOMNF_MAX_BATCH) " entries");

	/* The cap is what stops the largest load here. */
	set_memory_cap(16);
	REFUSED(link, announce(link, BLOOMNF_MAX_RANGES), ENOSPC, "max_memory_mb");
	REFUSED(link, announce(link, BLOOMNF_MAX_RANGES + 1), ENOSPC,
		DIGITS(BLOOMNF_MAX_RANGES) " ranges");
}

static int add_hosts(struct link *link, uint32_t first, uint32_t count)
{
	request(link, BLOOMNF_CMD_ADD);
	for (uint32_t i = 0; i < count; i++)
		put_prefix(link->request, source(AF_INET, first + i), 32, FOREVER);
	return exchange(link, NULL, NULL);
}

CASE(the_memory_cap_is_named_and_leaves_a_way_out)
{
	const struct feed feed = { "feed", KEEP_ACTION, .runs = { HOSTS(LISTED, 5000) } };
	const struct feed larger = { "feed", KEEP_ACTION, .runs = { HOSTS(LISTED, 5500) } };
	struct link *link = link_open(), *hog = link_in_new_namespace();
	uint64_t before;

	packets_open(0);
	ACCEPTED(link, load(link, &feed));
	ACCEPTED(link, add(link, "manual", NET(20), 0, FOREVER));
	before = digest(link);
	set_memory_cap(1);
	hog_memory(hog, 0);

	REFUSED(link, load(link, &larger), ENOSPC, "max_memory_mb");
	REFUSED(link, add_hosts(link, NET(30), 1000), ENOSPC, "max_memory_mb");
	REFUSED(link, rebuild(link, 1), ENOSPC, "max_memory_mb");
	ASSERT(digest(link) == before);
	ASSERT_EQ(PASSED(LISTED, NET(20)), 0);
	ASSERT_EQ(PASSED(NET(30)), 2);

	ACCEPTED(link, del(link, "manual", NET(20), 0));
	ACCEPTED(link, load(link, &feed));
	ACCEPTED(link, rebuild(link, 0));
	ACCEPTED(link, destroy(link, "feed"));
	ASSERT_EQ(PASSED(LISTED, NET(20)), 4);
	link_close(hog);
	EVENTUALLY(!add_hosts(link, NET(30), 1000));
}

static void assert_hosts_dropped(const struct run *run)
{
	for (unsigned int i = 0; i <= 100; i++) {
		uint32_t number = run->first + (uint64_t)(run->count - 1) * i / 100 * run->step;

		ASSERT_EQ(count_passed((struct address[]){ source(AF_INET, number) }, 1), 0);
		ASSERT_EQ(count_passed((struct address[]){ source(AF_INET, number + 1) }, 1), 1);
	}
}

/* The runner fails the guest on a soft lockup, an RCU stall or an out-of-memory kill. */
static void load_rebuild_and_free(uint32_t count)
{
	const struct feed feed = { "feed",
				   KEEP_ACTION,
				   { { NET(1), NET(1), count, NET(220) / count } },
				   .ipv4_only = true };
	struct link *link = link_open();

	packets_open(0);
	ACCEPTED(link, load(link, &feed));
	ASSERT_EQ(STAT(link, ENTRIES), count);
	ACCEPTED(link, rebuild(link, 0));
	assert_hosts_dropped(&feed.runs[0]);
	note("%u entries in %" PRIu64 " bytes", count, STAT(link, MEMORY_BYTES));
	ACCEPTED(link, destroy(link, "feed"));
	ASSERT(STAT(link, MEMORY_BYTES) < MILLION);
}

CASE(ten_million_entries_load_rebuild_and_go)
{
	load_rebuild_and_free(10 * MILLION);
}

static void rebuild_once(unsigned int target_ppm)
{
	struct link *link = link_open();

	ACCEPTED(link, rebuild(link, target_ppm));
}

static uint64_t now_ms(void)
{
	struct timespec now;

	ASSERT(!clock_gettime(CLOCK_BOOTTIME, &now));
	return now.tv_sec * 1000ULL + now.tv_nsec / MILLION;
}

/* The addition waits for a rebuild that takes twice as long as its timeout. */
CASE(a_timeout_starts_when_its_entry_takes_effect)
{
	const struct feed feed = { "feed", KEEP_ACTION, { HOSTS(NET(100), 5 * MILLION) }, true };
	struct link *link = link_open();
	uint64_t rebuild_ms;
	pid_t rebuilder;

	ACCEPTED(link, add(link, "manual", LISTED + 1, 0, FOREVER));
	ACCEPTED(link, load(link, &feed));
	rebuild_ms = now_ms();
	ACCEPTED(link, rebuild(link, 0));
	rebuild_ms = now_ms() - rebuild_ms;

	rebuilder = spawn(rebuild_once, 0);
	usleep(rebuild_ms * 1000 / 8);
	ACCEPTED(link, add(link, "manual", LISTED, 0, rebuild_ms / 2));
	ASSERT(is_blocked(link, source(AF_INET, LISTED)));
	ASSERT_EQ(reap(rebuilder), 0);
}

CASE(fifty_million_entries_load_rebuild_and_go)
{
	load_rebuild_and_free(50 * MILLION);
}

/* Enough for the largest table of regions, in which they are all wide. */
CASE(five_million_spans_of_each_family_load_rebuild_and_go)
{
	const uint32_t count = 5 * MILLION, step = NET(220) / count, width = 20;
	const struct feed feed = { "feed", KEEP_ACTION,
				   .runs = { { NET(1), NET(1) + width, count, step } } };
	struct link *link = link_open();

	packets_open(0);
	ACCEPTED(link, load(link, &feed));
	ASSERT_EQ(STAT(link, ENTRIES), 2ULL * count);
	ACCEPTED(link, rebuild(link, 0));
	for (unsigned int i = 0; i <= 1000; i++) {
		uint32_t first = NET(1) + (uint64_t)(count - 1) * i / 1000 * step;

		ASSERT_EQ(PASSED(first, first + width), 0);
		ASSERT_EQ(PASSED(first - 1, first + width + 1), 4);
	}
	ACCEPTED(link, destroy(link, "feed"));
	ASSERT(STAT(link, MEMORY_BYTES) < MILLION);
}

/* Added entries are fifteen times the size of loaded ones, and their table comes on top. */
CASE(additions_stop_at_the_default_cap)
{
	struct link *link = link_open();
	uint32_t count = 0;
	int result;

	packets_open(0);
	while (!(result = add_hosts(link, LISTED + count, BLOOMNF_MAX_BATCH)))
		count += BLOOMNF_MAX_BATCH;
	REFUSED(link, result, ENOSPC, "max_memory_mb");
	ASSERT_EQ(STAT(link, ENTRIES), count);
	ASSERT_EQ(count_passed((struct address[]){ source(AF_INET, LISTED + count - 1) }, 1), 0);
	ASSERT_EQ(PASSED(LISTED + count), 2);
	note("%u entries in %" PRIu64 " bytes", count, STAT(link, MEMORY_BYTES));
	ACCEPTED(link, destroy(link, "manual"));
}
