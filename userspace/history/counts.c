// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "history/counts.h"

#define MAX_RANKED 100

/* Each span is a multiple of the one before. */
static const struct tier {
	int64_t span, from_age;
} tiers[] = { { 5000, 0 }, { 10 * MINUTE_MS, HOUR_MS }, { HOUR_MS, 2 * DAY_MS } };

/* With the spans named, SQLite reads only the slots that are asked for. */
#define IN_SLOTS \
	" FROM counts WHERE kind = ?1 AND span IN (?2, ?3, ?4) AND time >= ?5 AND time < ?6"
#define SLOTS(kind, within)                                                                \
	NUMBER(kind), NUMBER(tiers[0].span), NUMBER(tiers[1].span), NUMBER(tiers[2].span), \
		NUMBER((within).began), NUMBER((within).ended)

void count_add(struct db *db, enum count_kind kind, int64_t time, const char *subject,
	       const char *detail, uint64_t amount)
{
	if (amount)
		db_run(db,
		       "INSERT INTO counts VALUES (?1, ?2, ?3 - ?3 % ?2, ?4, ?5, ?6)"
		       " ON CONFLICT (kind, span, time, subject, detail)"
		       " DO UPDATE SET amount = amount + ?6",
		       NUMBER(kind), NUMBER(tiers->span), NUMBER(time), TEXT(subject), TEXT(detail),
		       NUMBER(amount));
}

static void merge_into(struct db *db, enum count_kind kind, const struct tier *tier, int64_t before)
{
	db_run(db,
	       "INSERT INTO counts SELECT ?1, ?4, slot, subject, detail, total FROM ("
	       " SELECT *, row_number() OVER (PARTITION BY slot ORDER BY total DESC) AS place FROM ("
	       "  SELECT time - time % ?4 AS slot, subject, detail, sum(amount) AS total FROM counts"
	       "  WHERE kind = ?1 AND span = ?2 AND time < ?3 GROUP BY slot, subject, detail))"
	       " WHERE place <= ?5 ON CONFLICT (kind, span, time, subject, detail)"
	       " DO UPDATE SET amount = amount + excluded.amount",
	       NUMBER(kind), NUMBER(tier[-1].span), NUMBER(before), NUMBER(tier->span),
	       NUMBER(kind >= COUNT_REASONS ? MAX_RANKED : INT64_MAX));
	db_run(db, "DELETE FROM counts WHERE kind = ? AND span = ? AND time < ?", NUMBER(kind),
	       NUMBER(tier[-1].span), NUMBER(before));
}

void counts_merge(struct db *db, int64_t now)
{
	for (enum count_kind kind = 0; kind < NR_COUNT_KINDS; kind++)
		for (size_t i = 1; i < ARRAY_SIZE(tiers); i++)
			merge_into(db, kind, &tiers[i],
				   (now - tiers[i].from_age) / tiers[i].span * tiers[i].span);
}

void counts_trim_rankings(struct db *db)
{
	for (enum count_kind kind = COUNT_REASONS; kind < NR_COUNT_KINDS; kind++)
		merge_into(db, kind, &tiers[1], NO_END);
}

void counts_forget(struct db *db, int64_t before)
{
	for (enum count_kind kind = 0; kind < NR_COUNT_KINDS; kind++)
		db_run(db, "DELETE" IN_SLOTS " AND time + span <= ?6",
		       SLOTS(kind, ((struct span){ 0, before })));
}

int64_t counts_resolution(struct db *db, struct span span)
{
	struct span reach = { span.began - tiers[ARRAY_SIZE(tiers) - 1].span, span.ended };
	int64_t longest = tiers->span;

	for (enum count_kind kind = 0; kind < COUNT_REASONS; kind++) {
		int64_t slot = db_number(db, "SELECT max(span)" IN_SLOTS " AND time + span > ?7",
					 SLOTS(kind, reach), NUMBER(span.began));

		if (slot > longest)
			longest = slot;
	}
	return longest;
}

static char *copy_column(sqlite3_stmt *row, int column)
{
	char *copy = strdup(db_text(row, column));

	or_exit(copy ? 0 : -ENOMEM);
	return copy;
}

struct sums counts_sum(struct db *db, enum count_kind kind, struct span span, int limit)
{
	sqlite3_stmt *rows = db_select(db,
				       "SELECT subject, detail, sum(amount)" IN_SLOTS
				       " GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?7",
				       SLOTS(kind, span), NUMBER(limit));
	struct sums sums = { 0 };

	while (db_next(db, rows)) {
		sums.at = xreallocarray(sums.at, sums.count + 1, sizeof(*sums.at));
		sums.at[sums.count++] = (struct sum){ copy_column(rows, 0), copy_column(rows, 1),
						      sqlite3_column_int64(rows, 2) };
	}
	return sums;
}

void counts_over_time(struct db *db, enum count_kind kind, const char *subject, const char *detail,
		      struct span span, int64_t step_ms, uint64_t *steps)
{
	sqlite3_stmt *rows =
		db_select(db, "SELECT time, amount" IN_SLOTS " AND subject = ?7 AND detail = ?8",
			  SLOTS(kind, span), TEXT(subject), TEXT(detail));

	while (db_next(db, rows)) {
		int64_t time = sqlite3_column_int64(rows, 0);

		if (time < span.began || time >= span.ended)
			db_fail(db, SQLITE_CORRUPT);
		else
			steps[(time - span.began) / step_ms] += sqlite3_column_int64(rows, 1);
	}
}

void sums_free(struct sums *sums)
{
	for (size_t i = 0; i < sums->count; i++) {
		free(sums->at[i].subject);
		free(sums->at[i].detail);
	}
	free(sums->at);
}
