// SPDX-License-Identifier: GPL-2.0
/* Usage: model FILE SEED ROUNDS
 *
 * Records random changes, and checks for each time that the history finds just the lists that a
 * naive model had then. The addresses lie at both ends of both families.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "history/periods.h"
#include "history/prune.h"
#include "history/record.h"

#define NR_LISTS 3
#define NR_SPOTS 4
#define SPOT_SIZE 16
#define NR_ADDRESSES (NR_SPOTS * SPOT_SIZE)
#define SPOT_BITS 4
#define START 1000000
#define TICK 10

struct model {
	bool exists;
	unsigned int widen; /* host bits */
	bool loaded[NR_ADDRESSES];
	int64_t expiry[NR_ADDRESSES][SPOT_BITS + 1]; /* by the first address and the host bits */
};

static const char *const names[NR_LISTS] = { "a", "b", "c" };
static struct model lists[NR_LISTS];

static unsigned int pick(unsigned int count)
{
	return lrand48() % count;
}

static struct range prefix_at(unsigned int index, unsigned int host_bits)
{
	static const struct u128 spots[NR_SPOTS] = {
		{ 0, 0 }, { 0, UINT32_MAX - 15 }, { 0, 0 }, { UINT64_MAX, UINT64_MAX - 15 }
	};
	enum family family = index / SPOT_SIZE < 2 ? IPV4 : IPV6;

	return range_from_prefix(family,
				 u128_add(spots[index / SPOT_SIZE],
					  (struct u128){ 0, index % SPOT_SIZE }),
				 family_bits(family) - host_bits);
}

static void set_policy(const struct act *act, struct model *list)
{
	struct list_info info = { 0 };

	list->exists = true;
	list->widen = pick(2) ? 0 : pick(SPOT_BITS + 1);
	for (enum family family = IPV4; list->widen && family < NR_FAMILIES; family++)
		info.policy.widen[family] = family_bits(family) - list->widen;
	snprintf(info.name, sizeof(info.name), "%s", act->list);
	record_policy(act, &info);
}

/* Other ranges between the spots make for several chunks, which end in new places. */
static void load(const struct act *act, struct model *list)
{
	unsigned int share = pick(5);
	struct addrset set = { 0 };
	struct range range;

	for (unsigned int i = 0; i < NR_ADDRESSES; i++) {
		list->loaded[i] = pick(4) < share;
		range = prefix_at(i, 0);
		if (list->loaded[i])
			or_exit(addrset_add(&set, &range));
	}
	for (unsigned int count = pick(600); count; count--) {
		struct u128 address = { count % 2 ? 0 : 1 + lrand48(), SPOT_SIZE + lrand48() };

		range = (struct range){ count % 2 ? IPV4 : IPV6, address, address };
		or_exit(addrset_add(&set, &range));
	}
	or_exit(addrset_normalise(&set));
	record_load(act, &set);
	addrset_free(&set);
}

static void change_entry(const struct act *act, struct model *list, bool is_present)
{
	unsigned int bits = pick(2) ? 0 : pick(SPOT_BITS + 1),
		     first = pick(NR_ADDRESSES) >> bits << bits;
	const int64_t expiries[] = { act->time + 1 + pick(30 * TICK), NO_END, 0, 0 };
	struct recorded_entry entry = { .prefix = prefix_at(first, bits),
					.expiry = expiries[pick(is_present ? 2 : 4)],
					.comment = pick(2) ? "why" : NULL };

	list->expiry[first][bits] = entry.expiry;
	if (is_present)
		record_present_entry(act, &entry);
	else
		record_entry(act, &entry);
}

static void change(struct act *act)
{
	unsigned int index = pick(NR_LISTS), what = pick(20);
	struct model *list = &lists[index];

	act->list = names[index];
	snprintf(act->author.program, sizeof(act->author.program), "%u", pick(2));
	if (!list->exists || what < 2) {
		set_policy(act, list);
	} else if (what < 6) {
		load(act, list);
	} else if (what == 6) {
		*list = (struct model){ 0 };
		record_destruction(act);
	} else if (what == 7) {
		memset(list->expiry, 0, sizeof(list->expiry));
		for (unsigned int count = pick(9); count; count--)
			change_entry(act, list, true);
		record_no_other_entries(act);
	} else {
		change_entry(act, list, false);
	}
}

/* Two bits for each list: loaded and added. */
static uint8_t modelled_holders(unsigned int index, int64_t time)
{
	uint8_t holders = 0;

	for (unsigned int i = 0; i < NR_LISTS; i++) {
		holders |= lists[i].loaded[index] << 2 * i;
		for (unsigned int first = 0; first < NR_ADDRESSES; first++)
			for (unsigned int bits = 0; bits <= SPOT_BITS; bits++)
				if (lists[i].expiry[first][bits] > time &&
				    !((first ^ index) >>
				      (bits > lists[i].widen ? bits : lists[i].widen)))
					holders |= 2 << 2 * i;
	}
	return holders;
}

static uint8_t holders_among(const struct periods *periods, int64_t time)
{
	uint8_t holders = 0;

	for (size_t i = 0; i < periods->count; i++) {
		const struct period *period = &periods->at[i];

		if (period->span.began <= time && time < period->span.ended)
			holders |= (period->is_loaded ? 1 : 2) << 2 * (*period->list->name - 'a');
	}
	return holders;
}

static void compare(struct db *db, uint8_t (*expected)[NR_ADDRESSES], int from, int rounds)
{
	struct past past;

	past_read(&past, db);
	if (past.recorded.began != START + from * TICK)
		errx(1, "the history does not begin at round %d", from);
	for (unsigned int i = 0; i < NR_ADDRESSES; i++) {
		const struct range address = prefix_at(i, 0);
		struct periods all = past_periods(&past, &address, (struct span){ 0, NO_END });

		for (int round = from; round < rounds; round++) {
			int64_t time = START + round * TICK;
			struct periods then = { 0 };
			bool asks = !pick(8);

			if (asks)
				then = past_periods(&past, &address,
						    (struct span){ time, time + 1 });
			if (holders_among(&all, time) != expected[round][i] ||
			    (asks && holders_among(&then, time) != expected[round][i]))
				errx(1, "address %u, round %d: %#x, not %#x", i, round,
				     holders_among(asks ? &then : &all, time), expected[round][i]);
			free(then.at);
		}
		free(all.at);
	}
	past_free(&past);
}

int main(int argc, char **argv)
{
	uint8_t(*expected)[NR_ADDRESSES];
	uint64_t seed, rounds;
	struct act act = { 0 };
	int err;

	if (argc != 4 || !decimal_parse(argv[2], INT32_MAX, &seed) ||
	    !decimal_parse(argv[3], 100000, &rounds))
		errx(2, "usage: model FILE SEED ROUNDS");
	srand48(seed);
	expected = xcalloc(rounds, sizeof(*expected));
	act.db = db_open_to_write(argv[1], 1 << 30);
	db_begin(act.db);
	for (unsigned int round = 0; round < rounds; round++) {
		act.time = START + round * TICK;
		for (unsigned int count = pick(4); count; count--)
			change(&act);
		for (unsigned int i = 0; i < NR_ADDRESSES; i++)
			expected[round][i] = modelled_holders(i, act.time);
	}
	progress_write(act.db, &(struct progress){ .recorded = { START, act.time } });
	db_commit(act.db);
	compare(act.db, expected, 0, rounds);
	prune_by_age(act.db, act.time - START - rounds / 2 * TICK);
	compare(act.db, expected, rounds / 2, rounds);

	err = db_result(act.db);
	report_error();
	db_close(act.db);
	free(expected);
	return err != 0;
}
