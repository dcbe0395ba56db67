// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "cli/program.h"
#include "history/model.h"
#include "lib/state/state.h"

/* A state must have one. */
#define ANY_FP_TARGET_PPM 10000

struct progress progress_read(struct db *db)
{
	sqlite3_stmt *row = db_select(db, "SELECT began, ended, cursor, booted FROM progress");
	struct progress progress = { 0 };

	if (!db_next(db, row)) {
		db_fail(db, SQLITE_CORRUPT);
		return progress;
	}
	progress =
		(struct progress){ { sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1) },
				   sqlite3_column_int64(row, 2),
				   sqlite3_column_int64(row, 3) };
	db_finish(db, row);
	return progress;
}

void progress_write(struct db *db, const struct progress *progress)
{
	db_run(db, "UPDATE progress SET began = ?, ended = ?, cursor = ?, booted = ?",
	       NUMBER(progress->recorded.began), NUMBER(progress->recorded.ended),
	       NUMBER(progress->cursor), NUMBER(progress->booted));
}

int64_t author_id(struct db *db, const struct author *author)
{
	const struct value *names = PARAMETERS(TEXT(author->program), TEXT(author->user),
					       TEXT(author->feed));
	const char *find = "SELECT id FROM authors WHERE program = ? AND user = ? AND feed = ?";
	int64_t id = db_finish(db, db_bind(db, find, names));

	if (id)
		return id;
	db_finish(db, db_bind(db, "INSERT INTO authors VALUES (NULL, ?, ?, ?)", names));
	return db_number(db, "SELECT last_insert_rowid()");
}

struct author author_read(struct db *db, int64_t id)
{
	sqlite3_stmt *row = db_select(db, "SELECT program, user, feed FROM authors WHERE id = ?",
				      NUMBER(id));
	struct author author = { 0 };

	while (db_next(db, row)) {
		snprintf(author.program, sizeof(author.program), "%s", db_text(row, 0));
		snprintf(author.user, sizeof(author.user), "%s", db_text(row, 1));
		snprintf(author.feed, sizeof(author.feed), "%s", db_text(row, 2));
	}
	return author;
}

char *policy_to_state(const struct list_info *list)
{
	struct list_info lasting = *list;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	or_exit(out ? 0 : -ENOMEM);
	lasting.age_ms = NEVER_LOADED;
	lasting.owner = (struct owner){ 0 };
	lasting.packets = 0;
	state_write_header(out, &(struct moment){ .boot_id = UNKNOWN_BOOT }, ANY_FP_TARGET_PPM);
	state_write_list(out, &lasting);
	state_write_end(out);
	or_exit(fclose(out) ? -ENOMEM : 0);
	return text;
}

void policy_from_state(struct db *db, const char *text, struct list_info *list)
{
	FILE *in = fmemopen((char *)text, strlen(text), "r");
	struct state state = { 0 };
	struct error error;

	*list = (struct list_info){ 0 };
	if (!in || state_read(in, "", &state, &error) || state.nr_lists != 1)
		db_fail(db, SQLITE_MISMATCH);
	else
		*list = state.lists->info;
	state_free(&state);
	if (in)
		fclose(in);
}
