// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "history/chunks.h"
#include "history/periods.h"
#include "lib/nat64.h"

#define ENTRY_COLUMNS \
	"SELECT prefix, list, began, ended, author, ending, ended_by, widest, comment FROM entries"

struct search {
	const struct past *past;
	struct range address;
	struct span within;
	struct periods found;
};

/* An entry or a loaded range, under whatever policies. */
struct holding {
	int64_t list, author, ended_by;
	struct span span;
	enum ending ending;
	bool is_loaded;
	struct range entry;
	int widest;
	const char *comment;
};

static void read_gaps(struct past *past)
{
	sqlite3_stmt *rows = db_select(past->db, "SELECT began, ended FROM gaps ORDER BY began");

	while (db_next(past->db, rows)) {
		struct span gap = { sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1) };
		struct span *last = past->nr_gaps ? &past->gaps[past->nr_gaps - 1] : NULL;

		if (last && gap.began <= last->ended) {
			last->ended = gap.ended > last->ended ? gap.ended : last->ended;
			continue;
		}
		past->gaps = xreallocarray(past->gaps, past->nr_gaps + 1, sizeof(gap));
		past->gaps[past->nr_gaps++] = gap;
	}
}

static void read_policies(struct past *past)
{
	sqlite3_stmt *rows = db_select(
		past->db,
		"SELECT list, author, began, ended, state FROM policies ORDER BY list, began");
	struct past_policy *policy;

	while (db_next(past->db, rows)) {
		past->policies = xreallocarray(past->policies, past->nr_policies + 1,
					       sizeof(*policy));
		policy = &past->policies[past->nr_policies++];
		policy->list = sqlite3_column_int64(rows, 0);
		policy->author = sqlite3_column_int64(rows, 1);
		policy->span = (struct span){ sqlite3_column_int64(rows, 2),
					      sqlite3_column_int64(rows, 3) };
		policy_from_state(past->db, db_text(rows, 4), &policy->info);
	}
}

void past_read(struct past *past, struct db *db)
{
	*past = (struct past){ .db = db, .recorded = progress_read(db).recorded };
	read_gaps(past);
	read_policies(past);
}

void past_free(struct past *past)
{
	free(past->gaps);
	free(past->policies);
}

const struct span *past_gap_at(const struct past *past, int64_t time)
{
	for (size_t i = 0; i < past->nr_gaps; i++)
		if (past->gaps[i].began <= time && time < past->gaps[i].ended)
			return &past->gaps[i];
	return NULL;
}

static struct range reach_under(const struct holding *holding, const struct bloomnf_policy *policy)
{
	const struct range *entry = &holding->entry;
	int len = holding->is_loaded ? 0 : policy->widen[entry->family];

	if (len && len < holding->widest)
		len = holding->widest;
	return len && len < range_prefix_len(entry) ?
		       range_from_prefix(entry->family, entry->first, len) :
		       *entry;
}

static void add_period(struct search *search, const struct holding *holding,
		       const struct past_policy *policy)
{
	const struct past_policy *end = search->past->policies + search->past->nr_policies;
	struct period period = { .list = &policy->info,
				 .span = span_common(holding->span, policy->span),
				 .is_loaded = holding->is_loaded,
				 .entry = holding->entry,
				 .reach = reach_under(holding, &policy->info.policy),
				 .follows_policy = policy->span.began > holding->span.began,
				 .ending = holding->ending };
	struct periods *found = &search->found;
	int64_t ended_by = holding->ended_by;
	struct db *db = search->past->db;

	if (span_is_empty(span_common(period.span, search->within)) ||
	    !range_overlaps(&period.reach, &search->address))
		return;
	if (period.span.ended == NO_END) {
		period.ending = ENDING_NONE;
	} else if (period.span.ended < holding->span.ended) {
		period.ending = ENDING_POLICY;
		ended_by = policy + 1 < end && policy[1].list == policy->list ? policy[1].author :
										0;
	}
	snprintf(period.comment, sizeof(period.comment), "%s", holding->comment ?: "");
	period.made_by = author_read(db, holding->author);
	period.policy_by = author_read(db, policy->author);
	period.ended_by = author_read(db, ended_by);
	found->at = xreallocarray(found->at, found->count + 1, sizeof(period));
	found->at[found->count++] = period;
}

static void add_holding(struct search *search, const struct holding *holding)
{
	for (size_t i = 0; i < search->past->nr_policies; i++)
		if (search->past->policies[i].list == holding->list)
			add_period(search, holding, &search->past->policies[i]);
}

/* Leaves out the prefixes that are shorter than @min_len. */
static void add_entries(struct search *search, struct key from, struct key to, int min_len)
{
	struct db *db = search->past->db;
	sqlite3_stmt *rows = db_select(db, ENTRY_COLUMNS " WHERE prefix BETWEEN ? AND ?", KEY(from),
				       KEY(to));

	while (db_next(db, rows)) {
		struct holding holding = {
			.list = sqlite3_column_int64(rows, 1),
			.span = { sqlite3_column_int64(rows, 2), sqlite3_column_int64(rows, 3) },
			.author = sqlite3_column_int64(rows, 4),
			.ending = sqlite3_column_int(rows, 5),
			.ended_by = sqlite3_column_int64(rows, 6),
			.widest = sqlite3_column_int(rows, 7),
			.comment = db_text(rows, 8),
		};

		if (!key_read(rows, 0, &holding.entry) || holding.ending > ENDING_RENEWAL)
			db_fail(db, SQLITE_CORRUPT);
		else if (range_prefix_len(&holding.entry) >= min_len)
			add_holding(search, &holding);
	}
}

/* The prefixes around the address, and all within the widest that a list ever widened to. */
static void find_entries(struct search *search)
{
	enum family family = search->address.family;
	int bits = family_bits(family), widest = bits;
	struct range around;

	for (size_t i = 0; i < search->past->nr_policies; i++) {
		int len = search->past->policies[i].info.policy.widen[family];

		if (len && len < widest)
			widest = len;
	}
	for (int len = 0; len <= widest; len++) {
		struct key key;

		around = range_from_prefix(family, search->address.first, len);
		key = key_of(family, around.first, len);
		add_entries(search, key, len < widest ? key : key_of(family, around.last, bits),
			    len);
	}
}

/* Undoes the loads from the newest on. Each that has the address has brought or taken it. */
static void find_loads(struct search *search, int64_t list)
{
	struct holding holding = { .list = list, .span.ended = NO_END, .is_loaded = true };
	struct db *db = search->past->db;
	bool is_held = chunks_find(db, -list, &search->address, &holding.entry);
	sqlite3_stmt *loads =
		db_select(db, "SELECT id, time, author FROM loads WHERE list = ? ORDER BY id DESC",
			  NUMBER(list));
	struct range changed;

	while (db_next(db, loads)) {
		int64_t time = sqlite3_column_int64(loads, 1);

		if (time <= search->within.began && !is_held)
			return;
		if (!chunks_find(db, sqlite3_column_int64(loads, 0), &search->address, &changed))
			continue;
		holding.entry = changed;
		if (is_held) {
			holding.span.began = time;
			holding.author = sqlite3_column_int64(loads, 2);
			add_holding(search, &holding);
		}
		is_held = !is_held;
		holding.span.ended = time;
		holding.ending = ENDING_REMOVAL;
		holding.ended_by = sqlite3_column_int64(loads, 2);
	}
	holding.span.began = search->past->recorded.began;
	holding.author = 0;
	if (is_held)
		add_holding(search, &holding);
}

static void find_all(struct search *search)
{
	const struct past_policy *policies = search->past->policies;

	find_entries(search);
	for (size_t i = 0; i < search->past->nr_policies; i++)
		if (!i || policies[i].list != policies[i - 1].list)
			find_loads(search, policies[i].list);
}

static int compare_periods(const void *left, const void *right)
{
	const struct period *a = left, *b = right;

	if (a->span.began != b->span.began)
		return a->span.began < b->span.began ? -1 : 1;
	return strcmp(a->list->name, b->list->name) ?: range_cmp(&a->entry, &b->entry);
}

struct periods past_periods(const struct past *past, const struct range *address,
			    struct span within)
{
	struct search search = { .past = past, .address = *address, .within = within };

	if (within.began < past->recorded.began)
		search.within.began = past->recorded.began;
	find_all(&search);
	if (nat64_to_ipv4(*address, &search.address))
		find_all(&search);
	if (search.found.count)
		qsort(search.found.at, search.found.count, sizeof(*search.found.at),
		      compare_periods);
	return search.found;
}
