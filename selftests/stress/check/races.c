// SPDX-License-Identifier: GPL-2.0
/* One CPU sends packets while the other changes the lists. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "ops.h"

#define ROUNDS scaled(1000)
#define SENDER_CPU 0
#define WRITER_CPU 1

/* Each kind of key has a network of its own, so that no wide entry answers for it. */
#define STEADY_HOSTS NET(10)
#define STEADY_KEYS NET(20)
#define STEADY_WIDE NET(30)
#define BANNED NET(40)
#define FRIEND NET(50)
#define ONLY_COUNTED NET(60)
#define CHURN NET(70)

#define WIDE_SIZE 5000
#define CHURN_SIZE 64
#define BALLAST_LISTS 100
#define MOVES scaled(200)

static const uint32_t always_dropped[] = {
	STEADY_HOSTS, STEADY_HOSTS + 30,	   STEADY_KEYS, STEADY_KEYS + 3, STEADY_WIDE,
	BANNED,	      STEADY_WIDE + WIDE_SIZE - 1, BANNED + 9,
};

static const uint32_t never_dropped[] = {
	STEADY_HOSTS + 1, STEADY_HOSTS + 29, STEADY_KEYS + 4,	      BANNED + 1,
	FRIEND,		  ONLY_COUNTED,	     STEADY_WIDE + WIDE_SIZE, ONLY_COUNTED + 2,
};

static atomic_bool finished;
static atomic_uint laps;

/* Now and then it has enough single addresses for an index to hash them. */
static struct feed random_feed(const char *list)
{
	uint32_t hosts = random_below(8) ? random_between(1, 100) : 4200;

	return (struct feed){ list, BLOOMNF_ACTION_DROP,
			      .runs = { HOSTS(NET(9), hosts), HOSTS(STEADY_HOSTS, 16),
					SPAN(STEADY_KEYS, 4), SPAN(STEADY_WIDE, WIDE_SIZE),
					HOSTS(FRIEND, 1),
					HOSTS(CHURN, random_between(1, CHURN_SIZE / 2)) } };
}

static struct feed random_friends(void)
{
	return (struct feed){ "allow", KEEP_ACTION,
			      .runs = { HOSTS(FRIEND, random_between(1, 9)) } };
}

/* Prefixes one inside the other keep a source's IPv6 packets in the hook for long, where a
 * change that does not wait for them will meet one.
 */
static void put_ballast(struct nlmsghdr *message, uint32_t number)
{
	struct address network = range_start(AF_INET6, number, number + 1);

	for (uint32_t length = 65; length < 127; length++)
		put_prefix(message, network, length, FOREVER);
}

/* The steady sources move from one list to another. */
static void restore_all(struct link *link, const char *feed_name)
{
	struct feed feeds[] = { { .list = "banned" },
				{ .list = "ballast", BLOOMNF_ACTION_COUNT },
				random_feed(feed_name),
				random_friends() };
	uint32_t ids[ARRAY_SIZE(feeds)];

	for (size_t i = 0; i < ARRAY_SIZE(feeds); i++)
		ACCEPTED(link, stage(link, &feeds[i], &ids[i]));
	put_ballast(request_load(link, BLOOMNF_CMD_LOAD_DATA, ids[1]), STEADY_WIDE);
	put_ballast(link->request, STEADY_WIDE + WIDE_SIZE - 1);
	put_ballast(link->request, STEADY_WIDE + WIDE_SIZE);
	ACCEPTED(link, exchange(link, NULL, NULL));
	put_entries(request_load(link, BLOOMNF_CMD_LOAD_DATA, ids[0]), BANNED, 0, FOREVER);
	put_entries(link->request, BANNED + 8, 2, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
	ACCEPTED(link, restore(link, ids, ARRAY_SIZE(ids)));
}

/* The list holds these sources only while it counts, so a packet that met the new
 * contents under the old action, or the reverse, would be dropped. So would one that
 * found the old contents in the index.
 */
static void flip_action_with_contents(struct link *link)
{
	struct feed counting = { "flip", BLOOMNF_ACTION_COUNT, .runs = { HOSTS(ONLY_COUNTED, 1) } };
	struct feed dropping = { "flip", BLOOMNF_ACTION_DROP, .runs = { HOSTS(CHURN, 1) } };

	ACCEPTED(link, load(link, &counting));
	ACCEPTED(link, rebuild(link, 0));
	ACCEPTED(link, load(link, &dropping));
	put_action(request_for(link, BLOOMNF_CMD_ADD, "flip"), BLOOMNF_ACTION_COUNT);
	put_entries(link->request, ONLY_COUNTED + 2, 0, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
	ACCEPTED(link, (random_below(2) ? flush : destroy)(link, "flip"));
}

static void change_policy(struct link *link, const char *feed_name, unsigned int round)
{
	static const int actions[] = { BLOOMNF_ACTION_COUNT, BLOOMNF_ACTION_MARK,
				       BLOOMNF_ACTION_DROP };

	if (round % 2) {
		ACCEPTED(link, set_action(link, "other", actions[round % ARRAY_SIZE(actions)]));
		return;
	}
	request_for(link, BLOOMNF_CMD_LIST_SET, feed_name);
	if (round % 4)
		mnl_attr_put(link->request, BLOOMNF_A_ANY_INTERFACE, 0, "");
	else
		mnl_attr_put_strz(link->request, BLOOMNF_A_INTERFACE, "wan0");
	ACCEPTED(link, exchange(link, NULL, NULL));
}

/* Nothing here may unblock a steady source: a second entry for it that expires or is
 * deleted, a shorter timeout for its own entry, a hole cut beside it.
 */
static void change_entries(struct link *link)
{
	put_entries(request_for(link, BLOOMNF_CMD_ADD, "other"), PICK(always_dropped), 0, 2);
	put_entries(link->request, CHURN + random_below(CHURN_SIZE), 0, random_between(1, 50));
	ACCEPTED(link, exchange(link, NULL, NULL));

	put_entries(request_for(link, BLOOMNF_CMD_ADD, "banned"), BANNED, 0, 1);
	put_entries(link->request, CHURN + random_below(CHURN_SIZE), 0, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));

	ACCEPTED(link, del(link, "other", PICK(always_dropped), 0));
	put_entries(request(link, BLOOMNF_CMD_DEL), CHURN + random_below(CHURN_SIZE), 0, FOREVER);
	put_entries(link->request, STEADY_WIDE + random_between(1, WIDE_SIZE - 2), 0, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
}

static void *change_lists(void *unused)
{
	static const uint32_t targets_ppm[] = { 1, 10000, BLOOMNF_MAX_FP_TARGET_PPM };
	struct link *link = link_open();
	struct feed feed;

	run_on_cpu(WRITER_CPU);
	for (unsigned int round = 0; round < ROUNDS; round++) {
		const char *feed_name = round / 25 % 2 ? "feed" : "attackers";
		unsigned int laps_before = laps;

		if (round % 25 == 0)
			restore_all(link, feed_name);
		feed = random_feed(feed_name);
		ACCEPTED(link, load(link, &feed));
		change_entries(link);
		change_policy(link, feed_name, round);
		ACCEPTED(link, rebuild(link, PICK(targets_ppm)));
		ASSERT_EQ(STAT(link, SEARCHES), 1);
		if (round % 10 == 0) {
			feed = random_friends();
			ACCEPTED(link, load(link, &feed));
			flip_action_with_contents(link);
		}
		/* On a busy host the sender's CPU may not have run at all. */
		while (laps == laps_before)
			usleep(200);
	}
	link_close(link);
	finished = true;
	return unused;
}

/* The other lock-free readers. */
static void read_something(struct link *link)
{
	switch (laps % 4) {
	case 0:
		ASSERT(is_blocked(link, source(AF_INET6, PICK(always_dropped))));
		ASSERT(!is_blocked(link, source(AF_INET, PICK(never_dropped))));
		break;
	case 1:
		ASSERT(STAT(link, LISTS) >= 3);
		break;
	case 2:
		request(link, BLOOMNF_CMD_LIST_GET)->nlmsg_flags |= NLM_F_DUMP;
		ACCEPTED(link, exchange(link, NULL, NULL));
		break;
	default:
		ACCEPTED(link, watch(link, NULL));
	}
}

CASE(no_verdict_is_wrong_while_lists_change)
{
	struct link *link = link_open();
	pthread_t writer;

	restore_all(link, "feed");
	packets_open(SENDER_CPU);
	ASSERT(!pthread_create(&writer, NULL, change_lists, NULL));
	for (; !finished; laps++) {
		ASSERT_EQ(count_passed_of(always_dropped, ARRAY_SIZE(always_dropped)), 0);
		ASSERT_EQ(count_passed_of(never_dropped, ARRAY_SIZE(never_dropped)),
			  2 * ARRAY_SIZE(never_dropped));
		PASSED(CHURN + random_below(CHURN_SIZE), CHURN + random_below(CHURN_SIZE));
		read_something(link);
	}
	pthread_join(writer, NULL);

	note("%u rounds, %" PRIu64 " filters, %" PRIu64 " packets, %" PRIu64 " false positives",
	     ROUNDS, STAT(link, REBUILDS), packets_sent(), STAT(link, FALSE_POSITIVES));
	ASSERT(STAT(link, FALSE_POSITIVES) > 0);
	ASSERT(STAT(link, WIDE_LOOKUPS) > 0);
}

/* They also take FRIEND past the filter while no other list holds it. */
static void add_ballast_lists(struct link *link)
{
	char name[16];

	for (unsigned int i = 0; i < BALLAST_LISTS; i++) {
		snprintf(name, sizeof(name), "ballast%u", i);
		put_action(request_for(link, BLOOMNF_CMD_ADD, name), BLOOMNF_ACTION_COUNT);
		put_ballast(link->request, BANNED);
		put_ballast(link->request, FRIEND);
		put_entries(link->request, FRIEND, 0, FOREVER);
		ACCEPTED(link, exchange(link, NULL, NULL));
	}
}

/* A look-up meets the entry for a host first, then the ballast, and this one last. */
static void edit_pair(struct link *link, uint8_t command, uint32_t number)
{
	put_prefix(request_for(link, command, "last"), source(AF_INET, number), 31, FOREVER);
	put_prefix(link->request, range_start(AF_INET6, number, number + 1), 127, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
}

/* Each pair of requests leaves the verdict as it was at every step. */
static void *move_sources(void *unused)
{
	struct link *link = link_open();

	run_on_cpu(WRITER_CPU);
	for (unsigned int round = 0; round < MOVES; round++) {
		unsigned int laps_before = laps;

		do {
			ACCEPTED(link, add(link, "first", BANNED, 0, FOREVER));
			edit_pair(link, BLOOMNF_CMD_DEL, BANNED);
			edit_pair(link, BLOOMNF_CMD_ADD, BANNED);
			ACCEPTED(link, del(link, "first", BANNED, 0));

			ACCEPTED(link, add(link, "allow", FRIEND, 0, FOREVER));
			edit_pair(link, BLOOMNF_CMD_ADD, FRIEND);
			edit_pair(link, BLOOMNF_CMD_DEL, FRIEND);
			ACCEPTED(link, del(link, "allow", FRIEND, 0));

			ACCEPTED(link, set_action(link, "flip", BLOOMNF_ACTION_DROP));
			put_action(request_for(link, BLOOMNF_CMD_ADD, "flip"),
				   BLOOMNF_ACTION_COUNT);
			put_entries(link->request, FRIEND, 0, FOREVER);
			ACCEPTED(link, exchange(link, NULL, NULL));
			ACCEPTED(link, flush(link, "flip"));
		} while (laps - laps_before < 2);
	}
	link_close(link);
	finished = true;
	return unused;
}

CASE(no_verdict_is_wrong_while_sources_move_between_lists)
{
	struct link *link = link_open();
	pthread_t writer;

	add_ballast_lists(link);
	edit_pair(link, BLOOMNF_CMD_ADD, BANNED);
	packets_open(SENDER_CPU);
	ASSERT(!pthread_create(&writer, NULL, move_sources, NULL));
	for (; !finished; laps++) {
		ASSERT_EQ(PASSED(BANNED), 0);
		ASSERT_EQ(PASSED(FRIEND), 2);
	}
	pthread_join(writer, NULL);
	note("%u rounds, %" PRIu64 " packets", MOVES, packets_sent());
}

static void *keep_rebuilding(void *unused)
{
	struct link *link = link_open();

	run_on_cpu(WRITER_CPU);
	for (; !finished; laps++)
		ACCEPTED(link, rebuild(link, 0));
	link_close(link);
	return unused;
}

/* An addition that one filter lost is back in the next, so it is tried until then. At the
 * lowest target, chance does not make up for its bits.
 */
CASE(add_and_del_take_effect_at_once_during_rebuilds)
{
	struct feed feed = { "feed", KEEP_ACTION, .runs = { HOSTS(BANNED - 400, 500) } };
	struct link *link = link_open();
	pthread_t rebuilder;

	ACCEPTED(link, load(link, &feed));
	/* A rebuild lets additions in while it goes through these, and they sort before them. */
	request_for(link, BLOOMNF_CMD_ADD, "manual");
	for (uint32_t i = 0; i < 3000; i++)
		put_prefix(link->request, source(AF_INET6, CHURN + i), 128, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
	ACCEPTED(link, rebuild(link, 1));
	packets_open(SENDER_CPU);
	ASSERT(!pthread_create(&rebuilder, NULL, keep_rebuilding, NULL));
	for (uint32_t round = 0; round < ROUNDS; round++) {
		uint32_t number = BANNED + 1000 + round;
		unsigned int laps_before;

		ACCEPTED(link, add(link, "manual", number, 0, FOREVER));
		laps_before = laps;
		do {
			ASSERT_EQ(PASSED(number), 0);
		} while (laps == laps_before);
		ASSERT_EQ(PASSED(number), 0);
		ACCEPTED(link, del(link, "manual", number, 0));
		ASSERT_EQ(PASSED(number), 2);
	}
	finished = true;
	pthread_join(rebuilder, NULL);
	note("%u additions during %u rebuilds, %" PRIu64 " packets", ROUNDS, laps, packets_sent());
}
