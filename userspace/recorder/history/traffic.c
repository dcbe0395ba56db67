// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/print.h"
#include "history/counts.h"
#include "recorder/history/traffic.h"

/* Of each direction and reading, so that a flood from random sources does not fill the history. */
#define MAX_HITTERS 32

typedef void count_fn(struct db *db, int64_t now, const struct hitter *hitter);

static void count_port(struct db *db, int64_t now, const struct hitter *hitter)
{
	char protocol[PROTOCOL_TEXT_SIZE], port[2 * PROTOCOL_TEXT_SIZE];

	snprintf(port, sizeof(port), hitter->port == ABSENT ? "%s" : "%s/%d",
		 protocol_text(hitter->protocol, protocol), hitter->port);
	count_add(db, COUNT_PORTS, now, port, hitter->outbound ? "out" : "in", hitter->packets);
}

static void count_offender(struct db *db, int64_t now, const struct hitter *hitter)
{
	char address[RANGE_TEXT_SIZE], host[RANGE_TEXT_SIZE];

	range_format(&hitter->address, address);
	if (hitter->outbound)
		count_add(db, COUNT_CALLERS, now, range_text(&hitter->host, host), address,
			  hitter->packets);
	else
		count_add(db, COUNT_SOURCES, now, address, "", hitter->packets);
}

static void count_largest(struct db *db, int64_t now, const struct hitters *hitters,
			  count_fn *count)
{
	size_t taken[2] = { 0 };

	for (size_t i = 0; i < hitters->count; i++)
		if (taken[hitters->at[i].outbound]++ < MAX_HITTERS)
			count(db, now, &hitters->at[i]);
}

/* The total is exact. Of the outbound estimate, what exceeds it waits for the next reading. */
static void count_drops(struct traffic *traffic, struct db *db, int64_t now, uint64_t dropped)
{
	uint64_t outbound = traffic->watch.outbound - traffic->counted_outbound;

	if (outbound > dropped)
		outbound = dropped;
	traffic->counted_outbound += outbound;
	count_add(db, COUNT_DROPS, now, "in", "", dropped - outbound);
	count_add(db, COUNT_DROPS, now, "out", "", outbound);
	count_largest(db, now, &traffic->watch.victims, count_port);
	count_largest(db, now, &traffic->watch.offenders, count_offender);
}

static void count_list(const struct traffic *traffic, struct db *db, int64_t now,
		       const struct list_info *list)
{
	uint64_t packets = list->packets, unique = list->unique_packets;
	const char *action = action_name(list->policy.action);

	for (size_t i = 0; i < traffic->lists.count; i++) {
		const struct list_info *before = &traffic->lists.at[i];

		/* A counter that has fallen has been reset. */
		if (!strcmp(before->name, list->name) && before->packets <= packets &&
		    before->unique_packets <= unique) {
			packets -= before->packets;
			unique -= before->unique_packets;
		}
	}
	count_add(db, COUNT_MATCHES, now, list->name, action, packets);
	count_add(db, COUNT_UNIQUE, now, list->name, action, unique);
}

/* A restore brings counters with it, so *@restores is that of @lists only if none came between. */
static int read_lists(struct client *client, struct lists *lists, uint64_t *restores)
{
	struct stats before, after;
	int err;

	*lists = (struct lists){ 0 };
	err = client_get_stats(client, &before) ?: client_get_lists(client, lists);
	err = err ?: client_get_stats(client, &after);
	if (err)
		return err;
	*restores = after.value[BLOOMNF_A_STATS_RESTORES];
	if (*restores != before.value[BLOOMNF_A_STATS_RESTORES])
		*restores = NOT_COUNTED;
	return 0;
}

int traffic_record(struct traffic *traffic, struct client *client, struct db *db, int64_t now)
{
	uint64_t dropped = traffic->watch.dropped, read_at = clock_ms(CLOCK_BOOTTIME);
	uint64_t restores = NOT_COUNTED;
	struct lists lists;
	int err;

	traffic->watch.tallies = true;
	err = read_lists(client, &lists, &restores) ?: client_watch(client, &traffic->watch);
	if (!err && traffic->read_at) {
		count_add(db, COUNT_WATCHED, now, "", "", read_at - traffic->read_at);
		count_drops(traffic, db, now, traffic->watch.dropped - dropped);
		if (restores == traffic->restores && restores != NOT_COUNTED)
			for (size_t i = 0; i < lists.count; i++)
				count_list(traffic, db, now, &lists.at[i]);
	} else {
		traffic->counted_outbound = traffic->watch.outbound;
	}
	free(traffic->lists.at);
	traffic->lists = lists;
	traffic->restores = restores;
	traffic->read_at = read_at;
	return err;
}

void traffic_free(struct traffic *traffic)
{
	free(traffic->watch.victims.at);
	free(traffic->watch.offenders.at);
	free(traffic->lists.at);
	*traffic = (struct traffic){ 0 };
}
