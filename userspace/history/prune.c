// SPDX-License-Identifier: GPL-2.0
#include "history/counts.h"
#include "history/prune.h"

/* Each may be on a page of its own. */
#define ENTRIES_A_STEP 1000
/* A crowded history loses one of this many parts at a time. */
#define PARTS 32
/* The rest is for what one transaction may add. */
#define CROWDED_PERCENT 88

static bool forget_some_entries(struct db *db, int64_t before)
{
	db_run(db,
	       "DELETE FROM entries WHERE (prefix, list, began) IN"
	       " (SELECT prefix, list, began FROM entries WHERE ended <= ? LIMIT ?)",
	       NUMBER(before), NUMBER(ENTRIES_A_STEP));
	return db_number(db, "SELECT changes()") == ENTRIES_A_STEP;
}

/* The beginning moves first, so that no reader takes what has gone for something that never was. */
static int forget(struct db *db, int64_t before)
{
	db_begin(db);
	db_run(db, "UPDATE progress SET began = max(began, ?)", NUMBER(before));
	db_run(db, "DELETE FROM chunks WHERE owner IN (SELECT id FROM loads WHERE time <= ?)",
	       NUMBER(before));
	db_run(db, "DELETE FROM loads WHERE time <= ?", NUMBER(before));
	db_run(db, "DELETE FROM policies WHERE ended <= ?", NUMBER(before));
	db_run(db, "DELETE FROM gaps WHERE ended <= ?", NUMBER(before));
	counts_forget(db, before);
	while (forget_some_entries(db, before) && !db_commit(db))
		db_begin(db);
	db_run(db, "PRAGMA incremental_vacuum");
	return db_commit(db);
}

int prune_by_age(struct db *db, int64_t keep_ms)
{
	int64_t now = progress_read(db).recorded.ended;

	db_begin(db);
	counts_merge(db, now);
	return forget(db, now - keep_ms);
}

/* The rankings of a flood from random sources must not push out the record of bans. */
static void shrink_to(struct db *db, int percent)
{
	if (db_is_fuller_than(db, percent)) {
		db_begin(db);
		counts_trim_rankings(db);
		db_commit(db);
	}
	while (db_is_fuller_than(db, percent)) {
		struct span recorded = progress_read(db).recorded;

		if (span_is_empty(recorded))
			return;
		forget(db, recorded.began + (recorded.ended - recorded.began + PARTS - 1) / PARTS);
	}
}

int prune_by_size(struct db *db)
{
	shrink_to(db, CROWDED_PERCENT);
	if (db_is_fuller_than(db, CROWDED_PERCENT))
		db_fail(db, SQLITE_FULL);
	return db_result(db);
}

int prune_to_half(struct db *db)
{
	shrink_to(db, 50);
	return db_result(db);
}
