// SPDX-License-Identifier: GPL-2.0
/* Usage: simulate FILE MAX_MB DAYS ENTRIES CHURN BANS
 *
 * Writes the history of a server, by the calls that the recorder makes. Ten hourly feeds share the
 * ENTRIES, and replace one in CHURN of theirs each time; a country list is loaded daily. A
 * third of the BANS is lifted, and the rest expires. Every ten minutes, which are one transaction,
 * have drops from 200 sources: more than a slot keeps.
 *
 * Prints what it has made as lines of "KEY VALUE...". A probe is a time, an address, and a list
 * that held it then.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/print.h"
#include "cli/program.h"
#include "history/counts.h"
#include "history/prune.h"
#include "history/record.h"

#define START 1772323200000LL
#define NR_FEEDS 10
#define NR_LISTS (NR_FEEDS + 2)
#define COUNTRY NR_FEEDS
#define BANS (NR_FEEDS + 1)
#define SOURCES 200
#define TICK_MINUTES 10
#define TICK_MS (TICK_MINUTES * MINUTE_MS)
#define NR_PROBES 8

struct server {
	struct db *db;
	struct addrset sets[BANS];
	struct list_info lists[NR_LISTS];
	uint64_t nr_loads, nr_changed, nr_bans, dropped;
	uint32_t churn;
	int64_t probe_due, probe_ms;
};

static uint32_t pick(uint32_t count)
{
	return (uint32_t)mrand48() % count;
}

static struct range random_prefix(unsigned int len)
{
	return range_from_prefix(IPV4, (struct u128){ 0, (1U << 24) + pick(223U << 24) }, len);
}

static struct act act_on(struct server *server, unsigned int list, int64_t time)
{
	struct act act = {
		server->db, server->lists[list].name, time, { "bloomnf-feeds", "", "" }
	};

	if (list == BANS)
		act.author = (struct author){ "bloomnf-crowdsec", "", "" };
	else
		snprintf(act.author.feed, sizeof(act.author.feed), "%s", act.list);
	return act;
}

static void probe(const struct act *act, const struct range *range)
{
	struct range address = { IPV4, range->first, range->first };
	char text[RANGE_TEXT_SIZE];

	printf("probe %" PRId64 " %s %s\n", act->time / 1000 + 1, range_text(&address, text),
	       act->list);
}

/* The first load brings @size entries. */
static void refresh(struct server *server, unsigned int list, int64_t time, size_t size)
{
	struct addrset *set = &server->sets[list];
	struct act act = act_on(server, list, time);
	size_t kept = 0, before = set->count[IPV4];
	struct range range = random_prefix(32);

	for (size_t i = 0, victim = pick(server->churn); i < before; i++) {
		if (i == victim)
			victim += 1 + pick(2 * server->churn - 1);
		else
			set->v4[kept++] = set->v4[i];
	}
	set->count[IPV4] = kept;
	while (set->count[IPV4] < size) {
		range = random_prefix(list == COUNTRY || !pick(300) ? 24 : 32);
		or_exit(addrset_add(set, &range));
	}
	or_exit(addrset_normalise(set));
	record_load(&act, set);
	server->nr_loads++;
	server->nr_changed += before ? before + size - 2 * kept : 0;
	if (!list && kept < size && time >= server->probe_due)
		probe(&act, &range);
}

/* Multiplying by an odd number never repeats an address, so no ban is a renewal. */
static struct range new_offender(const struct server *server)
{
	return range_from_prefix(IPV4, (struct u128){ 0, (uint32_t)server->nr_bans * 2654435761U },
				 32);
}

static void ban(struct server *server, int64_t time, uint64_t count)
{
	static const char *const reasons[] = { "crowdsecurity/ssh-bf", "crowdsecurity/http-probing",
					       "crowdsecurity/http-bad-user-agent" };
	struct act act = act_on(server, BANS, time);

	for (uint64_t i = 0; i < count; i++) {
		struct recorded_entry entry = { new_offender(server), time + 36 * HOUR_MS,
						reasons[pick(ARRAY_SIZE(reasons))],
						BLOOMNF_MIN_WIDEN4 };
		struct act lifting = act;

		record_entry(&act, &entry);
		server->nr_bans++;
		if (!i && time >= server->probe_due) {
			probe(&act, &entry.prefix);
			server->probe_due += server->probe_ms;
		}
		lifting.time += MINUTE_MS / 2;
		entry.expiry = 0;
		if (!pick(3))
			record_entry(&lifting, &entry);
	}
}

static void drop(struct server *server, int64_t time)
{
	char text[RANGE_TEXT_SIZE];

	count_add(server->db, COUNT_WATCHED, time, "", "", TICK_MS);
	for (unsigned int i = 0; i < SOURCES; i++) {
		unsigned int list = pick(BANS), packets = 1 + pick(20);
		const struct addrset *set = &server->sets[list];
		struct range source = addrset_get(set, IPV4, pick(set->count[IPV4]));
		const char *way = i % 5 ? "in" : "out";

		source.last = source.first;
		range_format(&source, text);
		if (i % 5)
			count_add(server->db, COUNT_SOURCES, time, text, "", packets);
		else
			count_add(server->db, COUNT_CALLERS, time, "192.168.1.23", text, packets);
		snprintf(text, sizeof(text), "tcp/%u", 1 + pick(1 + pick(10000)));
		count_add(server->db, COUNT_PORTS, time, text, way, packets);
		count_add(server->db, COUNT_DROPS, time, way, "", packets);
		count_add(server->db, COUNT_MATCHES, time, server->lists[list].name, "drop",
			  packets);
		count_add(server->db, COUNT_UNIQUE, time, server->lists[list].name, "drop",
			  packets);
		server->dropped += packets;
	}
}

static void make_lists(struct server *server)
{
	for (unsigned int i = 0; i < NR_LISTS; i++) {
		struct act act;

		snprintf(server->lists[i].name, LIST_NAME_SIZE,
			 i == BANS    ? "crowdsec" :
			 i == COUNTRY ? "country" :
					"feed%u",
			 i);
		act = act_on(server, i, START);
		record_policy(&act, &server->lists[i]);
	}
}

static uint64_t size_on_disk(const char *path)
{
	struct stat file = { 0 }, log = { 0 };
	char name[4096];

	snprintf(name, sizeof(name), "%s-wal", path);
	stat(path, &file);
	stat(name, &log);
	return file.st_size + log.st_size;
}

int main(int argc, char **argv)
{
	enum { MAX_MB, DAYS, ENTRIES, CHURN, NR_BANS, NR_NUMBERS };
	uint64_t given[NR_NUMBERS], minutes, peak = 0;
	struct server server = { .probe_due = START };
	int err = 0;

	for (int i = 0; i < NR_NUMBERS; i++)
		if (argc != NR_NUMBERS + 2 || !decimal_parse(argv[i + 2], INT32_MAX, &given[i]))
			errx(2, "usage: simulate FILE MAX_MB DAYS ENTRIES CHURN BANS");
	srand48(1);
	server.churn = given[CHURN];
	minutes = given[DAYS] * 24 * 60;
	server.probe_ms = given[DAYS] * 24 / NR_PROBES * HOUR_MS;
	server.db = db_open_to_write(argv[1], given[MAX_MB] * 1000000);
	progress_write(server.db, &(struct progress){ .recorded = { START, START } });
	make_lists(&server);

	for (uint64_t minute = 0; !err && minute < minutes; minute += TICK_MINUTES) {
		int64_t time = START + minute * MINUTE_MS;
		struct progress progress = progress_read(server.db);

		db_begin(server.db);
		for (unsigned int i = 0; i < BANS; i++)
			if (minute % (i == COUNTRY ? 24 * 60 : 60) == 0)
				refresh(&server, i, time, given[ENTRIES] / NR_FEEDS);
		ban(&server, time,
		    given[NR_BANS] * (minute + TICK_MINUTES) / minutes - server.nr_bans);
		drop(&server, time);
		progress.recorded.ended = time + TICK_MS - 1;
		progress_write(server.db, &progress);
		err = db_commit(server.db);
		if (!err && minute % 60 == 60 - TICK_MINUTES)
			err = prune_by_age(server.db, given[DAYS] * DAY_MS);
		err = err ?: prune_by_size(server.db);
		peak = size_on_disk(argv[1]) > peak ? size_on_disk(argv[1]) : peak;
	}
	printf("loads %" PRIu64 "\nchanged %" PRIu64 "\nbans %" PRIu64 "\ndropped %" PRIu64
	       "\npeak_bytes %" PRIu64 "\n",
	       server.nr_loads, server.nr_changed, server.nr_bans, server.dropped, peak);
	db_close(server.db);
	for (unsigned int i = 0; i < BANS; i++)
		addrset_free(&server.sets[i]);
	return exit_status(err);
}
