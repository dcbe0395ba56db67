// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "history/chunks.h"
#include "history/counts.h"
#include "history/record.h"

static int64_t list_id(const struct act *act)
{
	int64_t id = db_number(act->db, "SELECT id FROM lists WHERE name = ?", TEXT(act->list));

	if (id)
		return id;
	db_run(act->db, "INSERT INTO lists VALUES (NULL, ?)", TEXT(act->list));
	return db_number(act->db, "SELECT last_insert_rowid()");
}

static void end_policy(const struct act *act, int64_t list)
{
	db_run(act->db, "UPDATE policies SET ended = ? WHERE list = ? AND ended = ?",
	       NUMBER(act->time), NUMBER(list), NUMBER(NO_END));
}

void record_policy(const struct act *act, const struct list_info *info)
{
	char *state = policy_to_state(info);
	int64_t list = list_id(act);

	if (!db_number(act->db, "SELECT state = ? FROM policies WHERE list = ? AND ended = ?",
		       TEXT(state), NUMBER(list), NUMBER(NO_END))) {
		end_policy(act, list);
		db_run(act->db, "REPLACE INTO policies VALUES (?, ?, ?, ?, ?, ?)", NUMBER(list),
		       NUMBER(act->time), NUMBER(NO_END), NUMBER(author_id(act->db, &act->author)),
		       TEXT(action_name(info->policy.action)), TEXT(state));
	}
	free(state);
}

void record_load(const struct act *act, const struct addrset *loaded)
{
	struct addrset went = { 0 }, came = { 0 };
	int64_t list = list_id(act);
	struct db *db = act->db;

	chunks_compare(db, -list, loaded, &came, &went);
	if (addrset_count(&came) || addrset_count(&went)) {
		db_run(db, "INSERT INTO loads VALUES (NULL, ?, ?, ?)", NUMBER(list),
		       NUMBER(act->time), NUMBER(author_id(db, &act->author)));
		chunks_write(db, db_number(db, "SELECT last_insert_rowid()"), &came, &went);
		db_run(db, "DELETE FROM chunks WHERE owner = ?", NUMBER(-list));
		chunks_write(db, -list, loaded, &(struct addrset){ 0 });
	}
	addrset_free(&came);
	addrset_free(&went);
}

static void count_ban(const struct act *act, int64_t list, const char *comment)
{
	if (!*act->author.program ||
	    db_number(act->db,
		      "SELECT action = 'allow' FROM policies WHERE list = ?"
		      " ORDER BY began DESC LIMIT 1",
		      NUMBER(list)))
		return;
	count_add(act->db, COUNT_BANS, act->time, act->list, act->author.program, 1);
	if (*comment)
		count_add(act->db, COUNT_REASONS, act->time, comment, act->list, 1);
}

static struct key key_of_entry(const struct recorded_entry *entry)
{
	return key_of(entry->prefix.family, entry->prefix.first, range_prefix_len(&entry->prefix));
}

/* A renewal with another comment, or @by_author from somebody else, begins a new row. A row keeps
 * its width, or the host's present networks would rewrite the past.
 */
static void put_entry(const struct act *act, const struct recorded_entry *entry, bool by_author)
{
	int64_t list = list_id(act), author = author_id(act->db, &act->author);
	bool is_live = entry->expiry > act->time, was_live, is_same;
	const char *comment = entry->comment ?: "";
	struct key key = key_of_entry(entry);
	struct db *db = act->db;
	sqlite3_stmt *row;
	int64_t began;

	row = db_select(db,
			"SELECT began, ended, author, comment FROM entries"
			" WHERE prefix = ? AND list = ? ORDER BY began DESC",
			KEY(key), NUMBER(list));
	was_live = db_next(db, row) && sqlite3_column_int64(row, 1) > act->time;
	began = was_live ? sqlite3_column_int64(row, 0) : 0;
	is_same = was_live && is_live && !strcmp(db_text(row, 3), comment) &&
		  (!by_author || sqlite3_column_int64(row, 2) == author);
	sqlite3_reset(row);

	if (is_same) {
		db_run(db,
		       "UPDATE entries SET ended = ? WHERE prefix = ? AND list = ? AND began = ?",
		       NUMBER(entry->expiry), KEY(key), NUMBER(list), NUMBER(began));
		return;
	}
	if (was_live)
		db_run(db,
		       "UPDATE entries SET ended = ?, ending = ?, ended_by = ?"
		       " WHERE prefix = ? AND list = ? AND began = ?",
		       NUMBER(act->time), NUMBER(is_live ? ENDING_RENEWAL : ENDING_REMOVAL),
		       NUMBER(author), KEY(key), NUMBER(list), NUMBER(began));
	if (is_live)
		db_run(db, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?)", KEY(key),
		       NUMBER(list), NUMBER(act->time), NUMBER(entry->expiry), NUMBER(author),
		       NUMBER(ENDING_EXPIRY), NUMBER(entry->widest), TEXT(comment));
	if (is_live && !was_live)
		count_ban(act, list, comment);
}

void record_entry(const struct act *act, const struct recorded_entry *entry)
{
	put_entry(act, entry, true);
}

void record_present_entry(const struct act *act, const struct recorded_entry *entry)
{
	struct key key = key_of_entry(entry);

	put_entry(act, entry, false);
	db_run(act->db, "REPLACE INTO seen VALUES (?)", KEY(key));
}

void record_no_other_entries(const struct act *act)
{
	db_run(act->db,
	       "UPDATE entries SET ended = ?1, ending = ?2, ended_by = ?3"
	       " WHERE ended > ?1 AND list = ?4 AND prefix NOT IN seen",
	       NUMBER(act->time), NUMBER(ENDING_REMOVAL), NUMBER(author_id(act->db, &act->author)),
	       NUMBER(list_id(act)));
	db_run(act->db, "DELETE FROM seen");
}

void record_destruction(const struct act *act)
{
	record_no_other_entries(act);
	record_load(act, &(struct addrset){ 0 });
	end_policy(act, list_id(act));
}

void record_other_author(const struct act *act, uint32_t parts)
{
	const struct value *values = PARAMETERS(NUMBER(author_id(act->db, &act->author)),
						NUMBER(list_id(act)), NUMBER(act->time));
	static const struct {
		uint32_t part;
		const char *sql;
	} updates[] = {
		{ BLOOMNF_LIST_PART_POLICY,
		  "UPDATE policies SET author = ? WHERE list = ? AND began = ?" },
		{ BLOOMNF_LIST_PART_LOADED,
		  "UPDATE loads SET author = ? WHERE list = ? AND time = ?" },
		{ BLOOMNF_LIST_PART_ADDED,
		  "UPDATE entries SET author = ?1 WHERE ended > ?3 AND list = ?2 AND began = ?3" },
		{ BLOOMNF_LIST_PART_ADDED,
		  "UPDATE entries SET ended_by = ? WHERE list = ? AND ended = ? AND ended_by" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(updates); i++)
		if (parts & updates[i].part)
			db_finish(act->db, db_bind(act->db, updates[i].sql, values));
}

void record_gap(struct db *db, struct span gap)
{
	if (gap.began < gap.ended)
		db_run(db, "INSERT INTO gaps VALUES (?, ?)", NUMBER(gap.began), NUMBER(gap.ended));
}

size_t recorded_lists(struct db *db, char (**names)[LIST_NAME_SIZE])
{
	sqlite3_stmt *rows =
		db_select(db, "SELECT name FROM lists JOIN policies ON list = id WHERE ended = ?",
			  NUMBER(NO_END));
	size_t count = 0;

	for (*names = NULL; db_next(db, rows); count++) {
		*names = xreallocarray(*names, count + 1, sizeof(**names));
		snprintf((*names)[count], sizeof(**names), "%s", db_text(rows, 0));
	}
	return count;
}
