// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "history/db.h"

#define APPLICATION_ID 0x626c6e66 /* "blnf" */
#define PAGE_SIZE 4096
#define BUSY_MS 5000

struct statement {
	const char *sql;
	sqlite3_stmt *prepared;
};

struct db {
	sqlite3 *sqlite;
	const char *path;
	int64_t max_pages;
	struct statement *statements;
	size_t nr_statements;
	int err;
	struct error error;
};

static const char schema[] =
	"CREATE TABLE progress (began INTEGER NOT NULL, ended INTEGER NOT NULL,"
	" cursor INTEGER NOT NULL, booted INTEGER NOT NULL);"
	"CREATE TABLE gaps (began INTEGER NOT NULL, ended INTEGER NOT NULL);"
	"CREATE TABLE authors (id INTEGER PRIMARY KEY, program TEXT NOT NULL, user TEXT NOT NULL,"
	" feed TEXT NOT NULL, UNIQUE (program, user, feed));"
	"CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);"
	"CREATE TABLE policies (list INTEGER, began INTEGER, ended INTEGER NOT NULL,"
	" author INTEGER NOT NULL, action TEXT NOT NULL, state TEXT NOT NULL,"
	" PRIMARY KEY (list, began));"
	"CREATE TABLE entries (prefix BLOB, list INTEGER, began INTEGER, ended INTEGER NOT NULL,"
	" author INTEGER NOT NULL, ending INTEGER NOT NULL, ended_by INTEGER,"
	" widest INTEGER NOT NULL, comment TEXT NOT NULL,"
	" PRIMARY KEY (prefix, list, began)) WITHOUT ROWID;"
	"CREATE INDEX entries_by_end ON entries (ended);"
	"CREATE TABLE loads (id INTEGER PRIMARY KEY, list INTEGER NOT NULL, time INTEGER NOT NULL,"
	" author INTEGER NOT NULL);"
	"CREATE INDEX loads_by_list ON loads (list);"
	"CREATE TABLE chunks (owner INTEGER, last BLOB, ranges BLOB NOT NULL,"
	" PRIMARY KEY (owner, last)) WITHOUT ROWID;"
	"CREATE TABLE counts (kind INTEGER, span INTEGER, time INTEGER, subject TEXT, detail TEXT,"
	" amount INTEGER NOT NULL, PRIMARY KEY (kind, span, time, subject, detail)) WITHOUT ROWID;"
	"INSERT INTO progress VALUES (0, 0, 0, 0);";

#define set_failure(db, code, ...) \
	((db)->err = (db)->err ?: error_set(&(db)->error, code, __VA_ARGS__))

void db_fail(struct db *db, int code)
{
	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
		set_failure(db, -EBADMSG, "%s is damaged, or is no history of bloomnf", db->path);
	else if (code == SQLITE_MISMATCH)
		set_failure(db, -EPROTO,
			    "%s has a policy that this tool cannot read; upgrade bloomnf",
			    db->path);
	else if (code == SQLITE_FULL)
		set_failure(db, -EFBIG, "%s is full; raise max-mb, or make room on the disk",
			    db->path);
	else
		set_failure(db, -EIO, "cannot use %s: %s", db->path, sqlite3_errmsg(db->sqlite));
}

static void check(struct db *db, int code)
{
	if (code != SQLITE_OK)
		db_fail(db, code);
}

int db_result(const struct db *db)
{
	if (db->err)
		library_error = db->error;
	return db->err;
}

static __printf(2, 3) void run_script(struct db *db, const char *format, ...)
{
	va_list args;
	char *sql;

	va_start(args, format);
	or_exit(vasprintf(&sql, format, args) < 0 ? -ENOMEM : 0);
	va_end(args);
	if (!db->err)
		check(db, sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL));
	free(sql);
}

/* SQLite would let everybody read a new file, and does not say why it cannot open one. */
static struct db *open_file(const char *path, int flags)
{
	struct db *db = xcalloc(1, sizeof(*db));
	int fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, 0600), err = -errno;

	db->path = path;
	if (fd < 0) {
		set_failure(db, err, "cannot open %s: %s", path, strerror(-err));
		return db;
	}
	close(fd);
	check(db, sqlite3_open_v2(path, &db->sqlite,
				  SQLITE_OPEN_NOMUTEX | (flags & O_CREAT ? SQLITE_OPEN_READWRITE :
									   SQLITE_OPEN_READONLY),
				  NULL));
	sqlite3_busy_timeout(db->sqlite, BUSY_MS);
	return db;
}

static void check_version(struct db *db)
{
	int64_t version = db_number(db, "PRAGMA user_version");

	if (db_number(db, "PRAGMA application_id") != APPLICATION_ID || version < 1)
		db_fail(db, SQLITE_NOTADB);
	if (version > HISTORY_VERSION)
		set_failure(db, -EPROTO,
			    "%s has format version %" PRId64
			    ", newer than this tool's %d; upgrade bloomnf",
			    db->path, version, HISTORY_VERSION);
}

struct db *db_open(const char *path)
{
	struct db *db = open_file(path, O_RDONLY);

	/* A look-up touches a page for each load, and reading them one by one would double its time. */
	run_script(db, "PRAGMA mmap_size = %d", INT32_MAX);
	db_begin(db);
	check_version(db);
	return db;
}

struct db *db_open_to_write(const char *path, uint64_t max_bytes)
{
	struct db *db = open_file(path, O_RDWR | O_CREAT);
	int64_t pages = max_bytes / PAGE_SIZE, log_pages = pages / 32;

	if (!db_number(db, "PRAGMA schema_version"))
		run_script(db,
			   "PRAGMA page_size = %d; PRAGMA auto_vacuum = INCREMENTAL; BEGIN; %s"
			   "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
			   PAGE_SIZE, schema, APPLICATION_ID, HISTORY_VERSION);
	check_version(db);
	/* A power cut may take the last commits back, but leaves the file sound. */
	db->max_pages = pages - 3 * log_pages;
	run_script(db,
		   "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
		   "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16384;"
		   "PRAGMA wal_autocheckpoint = %" PRId64 "; PRAGMA journal_size_limit = %" PRId64
		   ";"
		   "CREATE TEMP TABLE seen (prefix BLOB PRIMARY KEY) WITHOUT ROWID",
		   log_pages, log_pages * PAGE_SIZE);
	return db;
}

void db_close(struct db *db)
{
	if (!db)
		return;
	while (db->nr_statements)
		sqlite3_finalize(db->statements[--db->nr_statements].prepared);
	sqlite3_close(db->sqlite);
	free(db->statements);
	free(db);
}

bool db_has_moved(struct db *db)
{
	int has_moved = 0;

	sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
	return has_moved;
}

bool db_is_fuller_than(struct db *db, int percent)
{
	return db_number(db, "PRAGMA page_count") - db_number(db, "PRAGMA freelist_count") >
	       db->max_pages * percent / 100;
}

/* SQLite takes no limit below the file's size, so that must follow the file as it shrinks. */
void db_begin(struct db *db)
{
	if (!db->err && sqlite3_get_autocommit(db->sqlite))
		run_script(db, "PRAGMA max_page_count = %" PRId64 "; BEGIN", db->max_pages);
}

int db_commit(struct db *db)
{
	for (size_t i = 0; i < db->nr_statements; i++)
		sqlite3_reset(db->statements[i].prepared);
	db_run(db, "COMMIT");
	return db_result(db);
}

static sqlite3_stmt *prepare(struct db *db, const char *sql)
{
	sqlite3_stmt *prepared;

	for (size_t i = 0; i < db->nr_statements; i++)
		if (db->statements[i].sql == sql)
			return db->statements[i].prepared;
	check(db, sqlite3_prepare_v2(db->sqlite, sql, -1, &prepared, NULL));
	db->statements = xreallocarray(db->statements, db->nr_statements + 1,
				       sizeof(*db->statements));
	db->statements[db->nr_statements++] = (struct statement){ sql, prepared };
	return prepared;
}

static int bind_value(sqlite3_stmt *statement, int index, const struct value *value)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant */
	const sqlite3_destructor_type copy = SQLITE_TRANSIENT;

	if (value->type == SQLITE_INTEGER)
		return sqlite3_bind_int64(statement, index, value->number);
	if (value->type == SQLITE_TEXT)
		return sqlite3_bind_text(statement, index, value->data, -1, copy);
	return sqlite3_bind_blob(statement, index, value->data, value->number, copy);
}

sqlite3_stmt *db_bind(struct db *db, const char *sql, const struct value *values)
{
	sqlite3_stmt *statement = db->err ? NULL : prepare(db, sql);

	sqlite3_reset(statement);
	for (int i = 1; statement && values[i].type; i++)
		check(db, bind_value(statement, i, &values[i]));
	return statement;
}

bool db_next(struct db *db, sqlite3_stmt *rows)
{
	int code = db->err ? SQLITE_DONE : sqlite3_step(rows);

	if (code != SQLITE_ROW && code != SQLITE_DONE)
		db_fail(db, code);
	return code == SQLITE_ROW;
}

int64_t db_finish(struct db *db, sqlite3_stmt *rows)
{
	int64_t number = 0;

	while (db_next(db, rows))
		number = sqlite3_column_int64(rows, 0);
	return number;
}

const char *db_text(sqlite3_stmt *row, int column)
{
	return (const char *)sqlite3_column_text(row, column) ?: "";
}

struct key key_of(enum family family, struct u128 address, unsigned int len)
{
	struct key key = { { family == IPV4 ? 4 : 6 }, family_bits(family) / 8 + 2 };

	address_to_bytes(family, address, key.bytes + 1);
	key.bytes[key.size - 1] = len;
	return key;
}

bool key_read(sqlite3_stmt *row, int column, struct range *prefix)
{
	const uint8_t *bytes = sqlite3_column_blob(row, column);
	size_t size = sqlite3_column_bytes(row, column);

	if (size < 2 || !range_from_bytes(bytes + 1, size - 2, prefix) ||
	    bytes[size - 1] > family_bits(prefix->family))
		return false;
	*prefix = range_from_prefix(prefix->family, prefix->first, bytes[size - 1]);
	return true;
}
