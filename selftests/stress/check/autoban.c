// SPDX-License-Identifier: GPL-2.0
/* Automatic bans, with both CPUs sending from the same sources at once. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ops.h"

#define LIMIT 20
#define SOURCES scaled(400)
#define AT_THE_LIMIT NET(10)
#define OFFENDERS NET(20)
#define SPOOFED NET(30)
#define CPUS 2

static pthread_barrier_t same_source;
static atomic_bool finished;

static int family_of(uint32_t number)
{
	return number % 2 ? AF_INET6 : AF_INET;
}

static void deliver_number(uint32_t number)
{
	deliver(source(family_of(number), number));
}

static void *send_half(void *cpu)
{
	run_on_cpu(*(int *)cpu);
	for (uint32_t i = 0; i < SOURCES; i++) {
		pthread_barrier_wait(&same_source);
		for (uint32_t sent = 0; sent < LIMIT / CPUS; sent++) {
			deliver_number(AT_THE_LIMIT + i);
			deliver_number(OFFENDERS + i);
			deliver_number(OFFENDERS + i);
		}
	}
	return NULL;
}

static void start_senders(pthread_t senders[CPUS], void *(*send)(void *cpu))
{
	static int cpus[CPUS] = { 0, 1 };

	packets_open(0);
	for (int cpu = 0; cpu < CPUS; cpu++)
		ASSERT(!pthread_create(&senders[cpu], NULL, send, &cpus[cpu]));
}

static void join_senders(pthread_t senders[CPUS])
{
	finished = true;
	for (int cpu = 0; cpu < CPUS; cpu++)
		ASSERT(!pthread_join(senders[cpu], NULL));
}

CASE(no_verdict_is_wrong_when_cpus_count_one_source)
{
	struct link *link = link_open();
	pthread_t senders[CPUS];

	put_rule(request_for(link, BLOOMNF_CMD_LIST_SET, "flood"), LIMIT, 3600);
	ACCEPTED(link, exchange(link, NULL, NULL));
	ASSERT(!pthread_barrier_init(&same_source, NULL, CPUS));
	start_senders(senders, send_half);
	join_senders(senders);

	EVENTUALLY(STAT(link, AUTOBANS) == SOURCES);
	for (uint32_t i = 0; i < SOURCES; i++) {
		ASSERT(is_blocked(link, source(family_of(i), OFFENDERS + i)));
		ASSERT(!is_blocked(link, source(family_of(i), AT_THE_LIMIT + i)));
	}
}

static void *send_spoofed(void *cpu)
{
	run_on_cpu(*(int *)cpu);
	while (!finished) {
		deliver_number(SPOOFED + random_below(4096));
		usleep(500);
	}
	return NULL;
}

static void set_trap(struct link *link, uint64_t revert_ms)
{
	put_rule(request_for(link, BLOOMNF_CMD_LIST_SET, "trap"), random_below(2), 1);
	mnl_attr_put_u32(link->request, BLOOMNF_A_WIDEN4, random_between(24, 32));
	if (revert_ms)
		put_u64(link->request, BLOOMNF_A_REVERT_MS, revert_ms);
	ACCEPTED(link, exchange(link, NULL, NULL));
}

static void run_command(const char *literal)
{
	ASSERT(!system(literal)); /* NOLINT(cert-env33-c): no input reaches the shell */
}

CASE(a_rule_may_go_during_a_flood)
{
	pthread_t senders[CPUS];

	start_senders(senders, send_spoofed);
	for (unsigned int round = 0; round < scaled(30); round++) {
		struct link *link = link_open();

		set_trap(link, 0);
		EVENTUALLY(STAT(link, AUTOBANS) > 0);
		run_command("ip route add 10.0.0.0/8 via 192.0.2.1 dev wan0 onlink");
		set_trap(link, random_between(1, 20));
		ACCEPTED(link, rebuild(link, 0));
		ACCEPTED(link, flush(link, "trap"));
		ACCEPTED(link, round % 2 ? destroy(link, "trap") : restore(link, NULL, 0));
		set_trap(link, 0);
		run_command("ip route del 10.0.0.0/8");
		link_close(link);
		reload_module();
	}
	join_senders(senders);
}

/* The worker has no fail-nth of ours, so the cache of entries fails instead. */
CASE(a_ban_without_memory_is_refused_and_made_later)
{
	struct link *link = link_open();

	packets_open(0);
	put_rule(request_for(link, BLOOMNF_CMD_LIST_SET, "trap"), 0, 3600);
	ACCEPTED(link, exchange(link, NULL, NULL));
	ASSERT(!chdir("/sys/kernel/debug/failslab"));
	ASSERT(!write_text("/sys/kernel/slab/bloomnf_host/failslab", "1"));
	ASSERT(!write_text("cache-filter", "Y") && !write_text("ignore-gfp-wait", "N") &&
	       !write_text("verbose", "0") && !write_text("times", "-1") &&
	       !write_text("probability", "100"));
	deliver_number(OFFENDERS);
	EVENTUALLY(STAT(link, AUTOBANS_REFUSED) == 1);
	ASSERT(!write_text("probability", "0") && !write_text("cache-filter", "N"));
	ASSERT_EQ(STAT(link, ENTRIES), 0);

	deliver_number(OFFENDERS);
	EVENTUALLY(STAT(link, AUTOBANS) == 1);
	ASSERT(is_blocked(link, source(AF_INET, OFFENDERS)));
}
