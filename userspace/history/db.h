/* SPDX-License-Identifier: GPL-2.0 */
/* The history's database, which docs/history.md describes. Times are milliseconds since
 * 1970, and a span includes its beginning but not its end.
 *
 * The first failure sticks: later calls do nothing and find nothing. So a caller looks at
 * db_result() before it trusts what it has read.
 */
#ifndef BLOOMNF_HISTORY_DB_H
#define BLOOMNF_HISTORY_DB_H

#include <sqlite3.h>

#include "lib/error.h"
#include "lib/list.h"

#define HISTORY_FILE "/var/lib/bloomnf/history.db"
#define HISTORY_VERSION 1
#define NO_END INT64_MAX
#define MINUTE_MS (60 * 1000LL)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

struct db;

/* These always return a handle, which may have failed. @path must outlive it. The second makes
 * the file if need be, and lets it and its log take @max_bytes.
 */
struct db *db_open(const char *path);
struct db *db_open_to_write(const char *path, uint64_t max_bytes);
/* Takes back what has not been committed. @db may be NULL. */
void db_close(struct db *db);

/* Returns 0, or a negative errno with a message in library_error. -EBADMSG is for a damaged file,
 * and -EFBIG for a full one.
 */
int db_result(const struct db *db);
/* For what SQLite cannot know to be wrong. @code is one of its own. */
void db_fail(struct db *db, int code);
/* Whether the file has been renamed or removed since it was opened. */
bool db_has_moved(struct db *db);
/* Whether the records take more than that share of what they may. */
bool db_is_fuller_than(struct db *db, int percent);

/* Does nothing within a transaction. A reader sees one state throughout. */
void db_begin(struct db *db);
int db_commit(struct db *db);

struct value {
	int type;
	int64_t number; /* or the size of a blob */
	const void *data;
};

#define NUMBER(integer) ((struct value){ SQLITE_INTEGER, (int64_t)(integer), NULL })
#define TEXT(text) ((struct value){ SQLITE_TEXT, 0, (text) })
#define BLOB(data, size) ((struct value){ SQLITE_BLOB, (int64_t)(size), (data) })
/* SQLite counts them from 1. One without a type ends them. */
#define PARAMETERS(...) ((const struct value[]){ { 0 }, ##__VA_ARGS__, { 0 } })

/* @sql is a string literal, by whose address the statement is kept. The values follow it. */
#define db_select(db, sql, ...) db_bind(db, sql, PARAMETERS(__VA_ARGS__))
/* These two run it to its end. The first gives the first column of its last row, or 0. */
#define db_number(db, ...) db_finish(db, db_select(db, __VA_ARGS__))
#define db_run(db, ...) ((void)db_number(db, __VA_ARGS__))

sqlite3_stmt *db_bind(struct db *db, const char *sql, const struct value *values);
bool db_next(struct db *db, sqlite3_stmt *rows);
int64_t db_finish(struct db *db, sqlite3_stmt *rows);
/* Never NULL. It lasts until the next row. */
const char *db_text(sqlite3_stmt *row, int column);

/* Sorts by family, address and length. */
struct key {
	uint8_t bytes[18];
	size_t size;
};

#define KEY(key) BLOB((key).bytes, (key).size)

struct key key_of(enum family family, struct u128 address, unsigned int len);
/* Returns whether that @column is a key. */
bool key_read(sqlite3_stmt *row, int column, struct range *prefix);

#endif
