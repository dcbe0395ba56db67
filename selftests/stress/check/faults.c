// SPDX-License-Identifier: GPL-2.0
/* Memory runs out: at each allocation of an operation in turn, or only for the filter. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "ops.h"

#define LOADED NET(10)
#define ADDED NET(20)
#define NEW NET(30)

/* So that one family takes kmalloc() and the other vmalloc(). */
#define FEED_HOSTS 300

static const struct feed old_feed = { "feed", KEEP_ACTION,
				      .runs = { HOSTS(LOADED, FEED_HOSTS), SPAN(NET(11), 1000) } };
static const struct feed new_feed = { "feed", KEEP_ACTION, .runs = { HOSTS(NEW, FEED_HOSTS) } };

/* Allocations to go until the one that fails, which is then 0. It counts only in the
 * system calls under test.
 */
static unsigned int countdown;
static int fail_nth;

static void arm(void)
{
	char text[16];

	ASSERT(pwrite(fail_nth, text, snprintf(text, sizeof(text), "%u", countdown), 0) > 0);
}

static void disarm(void)
{
	char text[16] = "";

	ASSERT(pread(fail_nth, text, sizeof(text) - 1, 0) > 0);
	ASSERT(pwrite(fail_nth, "0", 1, 0) > 0);
	countdown = strtoul(text, NULL, 10);
}

static void enable_injection(void)
{
	static const char *const settings[][2] = {
		{ "failslab/ignore-gfp-wait", "N" },
		{ "failslab/verbose", "0" },
		{ "fail_page_alloc/ignore-gfp-wait", "N" },
		{ "fail_page_alloc/ignore-gfp-highmem", "N" },
		{ "fail_page_alloc/min-order", "0" },
		{ "fail_page_alloc/verbose", "0" },
	};

	ASSERT(!chdir("/sys/kernel/debug"));
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		ASSERT_EQ(write_text(settings[i][0], settings[i][1]), 0);
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	ASSERT(fail_nth >= 0);
	/* Or a fault in this program's own pages would take the failure. */
	ASSERT(!mlockall(MCL_CURRENT));
}

static int reload(struct link *link)
{
	return load(link, &new_feed);
}

static int load_a_new_list(struct link *link)
{
	struct feed feed = { "new", BLOOMNF_ACTION_DROP, .runs = { HOSTS(NEW, 3) } };

	return load(link, &feed);
}

/* One entry is there already, and must stay if the rest is undone. */
static int add_some(struct link *link, const char *list, int action)
{
	put_action(request_for(link, BLOOMNF_CMD_ADD, list), action);
	put_entries(link->request, ADDED, 0, FOREVER);
	for (uint32_t i = 0; i < 6; i++)
		put_entries(link->request, NEW + 4 * i, i % 3, FOREVER);
	return exchange(link, NULL, NULL);
}

static int add_to_a_list(struct link *link)
{
	return add_some(link, "manual", KEEP_ACTION);
}

static int add_to_a_new_list(struct link *link)
{
	return add_some(link, "new", KEEP_ACTION);
}

static int add_with_a_new_action(struct link *link)
{
	return add_some(link, "manual", BLOOMNF_ACTION_COUNT);
}

static int add_unconfirmed_with_a_comment(struct link *link)
{
	put_u64(request_for(link, BLOOMNF_CMD_ADD, "manual"), BLOOMNF_A_REVERT_MS, 3600000);
	mnl_attr_put_strz(link->request, BLOOMNF_A_COMMENT, "why");
	put_entries(link->request, ADDED, 0, FOREVER);
	put_entries(link->request, NEW, 0, FOREVER);
	return exchange(link, NULL, NULL);
}

static int add_for_a_host_and_widen(struct link *link)
{
	struct nlattr *nest;

	put_u64(request_for(link, BLOOMNF_CMD_ADD, "manual"), BLOOMNF_A_REVERT_MS, 3600000);
	mnl_attr_put_u32(link->request, BLOOMNF_A_WIDEN4, 31);
	mnl_attr_put_u32(link->request, BLOOMNF_A_WIDEN6, 127);
	nest = mnl_attr_nest_start(link->request, BLOOMNF_A_NOT_FOR);
	mnl_attr_put_u32(link->request, BLOOMNF_A_ENTRY_ADDRESS, 1);
	mnl_attr_nest_end(link->request, nest);
	put_entries(link->request, NEW, 0, FOREVER);
	return exchange(link, NULL, NULL);
}

static int set_a_trap(struct link *link)
{
	put_rule(request_for(link, BLOOMNF_CMD_LIST_SET, "feed"), 0, 3600);
	return exchange(link, NULL, NULL);
}

static int add_by_sysfs(struct link *link)
{
	int fd = open(SYSFS "add", O_WRONLY), result;

	ASSERT(fd >= 0);
	link->before_send();
	result = write(fd, "30.0.0.0", 8) < 0 ? -errno : 0;
	link->after_send();
	close(fd);
	return result;
}

static int delete_from_both_parts(struct link *link)
{
	put_entries(request(link, BLOOMNF_CMD_DEL), ADDED, 0, FOREVER);
	put_entries(link->request, LOADED, 0, FOREVER);
	put_entries(link->request, NET(11) + 8, 2, FOREVER);
	return exchange(link, NULL, NULL);
}

static int restore_two_lists(struct link *link, const struct feed *feed, uint32_t added)
{
	const struct feed manual = { .list = "manual", .runs = { HOSTS(NET(11) + 8, 2) } };
	uint32_t ids[2];
	int result = stage(link, feed, &ids[0]);

	if (!result)
		result = stage(link, &manual, &ids[1]);
	if (result)
		return result;
	put_entries(request_load(link, BLOOMNF_CMD_LOAD_DATA, ids[1]), added, 0, 3600000);
	result = exchange(link, NULL, NULL);
	return result ? result : restore(link, ids, ARRAY_SIZE(ids));
}

static int restore_others(struct link *link)
{
	return restore_two_lists(link, &new_feed, NEW + 1);
}

/* The lists overlap, so the filter is built a second time, smaller. */
static int restore_twins(struct link *link)
{
	struct feed twin = { "one", KEEP_ACTION, { HOSTS(NEW, 3000) }, .ipv4_only = true };
	uint32_t ids[2];
	int result = stage(link, &twin, &ids[0]);

	twin.list = "two";
	if (!result)
		result = stage(link, &twin, &ids[1]);
	return result ? result : restore(link, ids, ARRAY_SIZE(ids));
}

/* A reload that is not under test gives it something to merge. */
static int rebuild_for_a_new_target(struct link *link)
{
	struct link *unarmed = link_open();

	ACCEPTED(unarmed, load(unarmed, &old_feed));
	link_close(unarmed);
	return rebuild(link, 100);
}

/* Enough single addresses for the index to hash them. */
static int merge_many_hosts(struct link *link)
{
	const struct feed many = {
		"many", KEEP_ACTION, { HOSTS(NET(40), 4200) }, .ipv4_only = true
	};
	struct link *unarmed = link_open();
	int result;

	ACCEPTED(unarmed, load(unarmed, &many));
	result = rebuild(link, 100);
	ASSERT_EQ(PASSED(NET(40), NET(40) + 1), 3);
	ACCEPTED(unarmed, destroy(unarmed, "many"));
	link_close(unarmed);
	return result;
}

static int flush_a_list(struct link *link)
{
	return flush(link, "feed");
}

static int destroy_a_list(struct link *link)
{
	return destroy(link, "feed");
}

static void start_with_lists(struct link *link)
{
	ACCEPTED(link, restore_two_lists(link, &old_feed, ADDED));
	ACCEPTED(link, rebuild(link, 10000));
}

/* What the lists hold, and what happens to packets. */
static uint64_t state(struct link *link)
{
	return digest(link) + PASSED(LOADED, ADDED, NET(11) + 9) + 8 * PASSED(NEW, NEW + 4);
}

static int attempt(int (*operation)(struct link *link), unsigned int nth, bool *explained)
{
	struct link *link = link_open();
	int result;

	link->before_send = arm;
	link->after_send = disarm;
	countdown = nth;
	result = operation(link);
	*explained = strstr(link->reason, "out of memory");
	link_close(link);
	return result;
}

static void step_through(struct link *link, int (*operation)(struct link *link), const char *name)
{
	unsigned int nth = 0, refused = 0, with_reason = 0;
	uint64_t before, after;
	bool explained;

	start_with_lists(link);
	before = state(link);
	ASSERT_EQ(attempt(operation, 0, &explained), 0);
	after = state(link);
	ASSERT(after != before);
	start_with_lists(link);

	/* Some failures are made up for, so a success is the last step only if none came. */
	do {
		int result = attempt(operation, ++nth, &explained);

		if (result && ((result != -ENOMEM && result != -ENOBUFS) || countdown))
			FAIL("%s, allocation %u: error %d", name, nth, result);
		if (state(link) != (result ? before : after))
			FAIL("%s, allocation %u: wrong state after result %d", name, nth, result);
		refused += !!result;
		with_reason += explained;
		if (!result)
			start_with_lists(link);
	} while (!countdown);

	/* The netlink core and sysfs give no reason for their own. Discarding makes up for any
	 * single failure in the module.
	 */
	note("%s: %u allocations failed in turn, %u refusals", name, nth - 1, refused);
	ASSERT(operation == add_by_sysfs || operation == flush_a_list ||
			       operation == destroy_a_list ?
		       refused :
		       with_reason);
}

#define STEP_THROUGH(link, operation) step_through(link, operation, #operation)

static int add_in_both_directions(struct link *link)
{
	mnl_attr_put_u32(request(link, BLOOMNF_CMD_ADD), BLOOMNF_A_DIRECTION,
			 BLOOMNF_DIRECTION_BOTH);
	put_entries(link->request, NEW, 0, FOREVER);
	return exchange(link, NULL, NULL);
}

/* The first list of a namespace also brings its filter and its hooks. */
static void step_through_first_use(void)
{
	unsigned int nth = 0;
	struct link *link;
	bool explained;

	do {
		int result;

		reload_module();
		result = attempt(add_in_both_directions, ++nth, &explained);
		link = link_open();
		ASSERT_EQ(STAT(link, LISTS), !result);
		ASSERT_EQ(PASSED(NEW), result ? 2 : 0);
		ACCEPTED(link, add_in_both_directions(link));
		ASSERT_EQ(PASSED(NEW), 0);
		link_close(link);
	} while (!countdown);
	note("first use: %u allocations failed in turn", nth - 1);
}

CASE(every_allocation_may_fail)
{
	struct link *link = link_open();
	uint64_t max_bytes;

	packets_open(0);
	enable_injection();
	ACCEPTED(link, restore(link, NULL, 0));
	max_bytes = room_under_cap();

	STEP_THROUGH(link, reload);
	STEP_THROUGH(link, load_a_new_list);
	STEP_THROUGH(link, add_to_a_list);
	STEP_THROUGH(link, add_to_a_new_list);
	STEP_THROUGH(link, add_with_a_new_action);
	STEP_THROUGH(link, add_unconfirmed_with_a_comment);
	STEP_THROUGH(link, add_for_a_host_and_widen);
	STEP_THROUGH(link, set_a_trap);
	STEP_THROUGH(link, add_by_sysfs);
	STEP_THROUGH(link, delete_from_both_parts);
	STEP_THROUGH(link, restore_others);
	STEP_THROUGH(link, restore_twins);
	STEP_THROUGH(link, rebuild_for_a_new_target);
	STEP_THROUGH(link, merge_many_hosts);
	STEP_THROUGH(link, flush_a_list);
	STEP_THROUGH(link, destroy_a_list);

	ACCEPTED(link, restore(link, NULL, 0));
	ASSERT_EQ(room_under_cap(), max_bytes);
	link_close(link);
	step_through_first_use();
}

CASE(lists_stay_apart_and_exact_without_memory_to_merge)
{
	struct feed other = { "other", KEEP_ACTION, .runs = { HOSTS(NEW, FEED_HOSTS) } };
	struct link *link = link_open(), *hog = link_in_new_namespace();

	packets_open(0);
	set_memory_cap(2);
	hog_memory(hog, 470000);
	ACCEPTED(link, load(link, &old_feed));
	ACCEPTED(link, load(link, &other));
	ACCEPTED(link, rebuild(link, 0));
	ASSERT_EQ(STAT(link, SEARCHES), 2);
	ASSERT_EQ(PASSED(LOADED, NEW), 0);
	ASSERT_EQ(PASSED(LOADED + 1, NEW + 1), 4);

	link_close(hog);
	set_memory_cap(0);
	ACCEPTED(link, load(link, &other));
	EVENTUALLY(STAT(link, SEARCHES) == 1);
}

CASE(a_stale_index_gives_way_at_the_cap)
{
	struct feed large = { "large", KEEP_ACTION, { HOSTS(LOADED, 8000) }, .ipv4_only = true };
	struct feed one = { "one", KEEP_ACTION, { HOSTS(NEW, 10) }, .ipv4_only = true };
	struct feed two = { "two", KEEP_ACTION, { HOSTS(ADDED, 10) }, .ipv4_only = true };
	struct link *link = link_open(), *hog = link_in_new_namespace();
	uint64_t before;

	ACCEPTED(link, load(link, &large));
	ACCEPTED(link, load(link, &one));
	ACCEPTED(link, load(link, &two));
	EVENTUALLY(STAT(link, SEARCHES) == 1);
	before = STAT(link, MEMORY_BYTES);
	set_memory_cap(2);
	hog_memory(hog, 470000);
	ACCEPTED(link, destroy(link, "large"));
	EVENTUALLY(STAT(link, SEARCHES) == 2);
	/* Each host was in the list and in the index. */
	ASSERT(STAT(link, MEMORY_BYTES) < before - 2 * sizeof(uint32_t) * 8000);
}

#define TARGET_PPM 100
#define BLOCKS 4000
#define BLOCK_STEP 16

static void assert_blocks_exact(void)
{
	for (uint32_t i = 0; i < BLOCKS; i += 40) {
		uint32_t first = ADDED + i * BLOCK_STEP;
		struct address in[] = { source(AF_INET, first), source(AF_INET, first + 7),
					source(AF_INET, LOADED + 2 * i) };
		struct address out[] = { source(AF_INET, first + 8), source(AF_INET, first - 1),
					 source(AF_INET, LOADED + 2 * i + 1) };

		ASSERT_EQ(count_passed(in, ARRAY_SIZE(in)), 0);
		ASSERT_EQ(count_passed(out, ARRAY_SIZE(out)), ARRAY_SIZE(out));
	}
}

/* The cap leaves 930 kB, of which the entries take 850. The next filter needs 180 more. */
CASE(verdicts_stay_exact_if_the_filter_cannot_grow)
{
	struct feed feed = { "feed", KEEP_ACTION, { HOSTS(LOADED, 200000) }, .ipv4_only = true };
	struct link *link = link_open(), *hog = link_in_new_namespace();
	uint64_t bits;

	packets_open(0);
	ACCEPTED(link, rebuild(link, TARGET_PPM));
	ACCEPTED(link, load(link, &feed));
	bits = STAT(link, FILTER_BITS);
	set_memory_cap(3);
	hog_memory(hog, 930000);

	request(link, BLOOMNF_CMD_ADD);
	for (uint32_t i = 0; i < BLOCKS; i++)
		put_prefix(link->request, source(AF_INET, ADDED + i * BLOCK_STEP), 29, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
	EVENTUALLY(STAT(link, REBUILD_FAILURES) > 0);
	ASSERT_EQ(STAT(link, FILTER_BITS), bits);
	ASSERT(STAT(link, FP_PREDICTED_PPM) > TARGET_PPM * 3 / 2);
	assert_blocks_exact();

	link_close(hog);
	set_memory_cap(0);
	EVENTUALLY(STAT(link, FILTER_BITS) > bits);
	ASSERT(STAT(link, FP_PREDICTED_PPM) <= TARGET_PPM);
	assert_blocks_exact();
}
