// SPDX-License-Identifier: GPL-2.0
/* The loop that keeps the history. After any failure it closes the database and begins again.
 * What it had taken from the module and not committed then shows as a break in the trail.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli/program.h"
#include "cli/service.h"
#include "history/catch_up.h"
#include "history/prune.h"
#include "recorder/history/changes.h"
#include "recorder/history/settings.h"
#include "recorder/history/traffic.h"
#include "recorder/recorder.h"

#define TICK_MS 1000
/* Counts alone are not worth a write every second. */
#define COMMIT_MS MINUTE_MS
#define FIRST_RETRY_MS 2000
#define LAST_RETRY_MS (5 * MINUTE_MS)
#define SPARE_BYTES (16 << 20)

/* Times are by the boot clock. */
struct service {
	struct client *client;
	struct settings settings;
	struct db *db; /* or NULL */
	struct changes changes;
	struct traffic traffic;
	uint64_t commit_due, prune_due, retry_due, pause_ms;
	bool has_overflowed;
	struct error posted;
};

static volatile sig_atomic_t is_ending;

static void end_soon(int number __always_unused)
{
	is_ending = true;
}

/* The journal may grow as large as the state, and a save needs as much again. One change may put
 * the whole history into its write-ahead log.
 */
static int leave_room_for_state(void)
{
	struct stat state = { 0 }, history = { 0 };
	struct statvfs disk;

	stat(STATE_FILE, &state);
	stat(HISTORY_FILE, &history);
	if (statvfs(STATE_DIR, &disk) ||
	    (uint64_t)disk.f_bavail * disk.f_frsize >=
		    2 * (uint64_t)state.st_size + history.st_size + SPARE_BYTES)
		return 0;
	return error_set(&library_error, -ENOSPC,
			 "what is free of the disk is kept for " STATE_FILE "; make room there");
}

static void close_history(struct service *service)
{
	db_close(service->db);
	service->db = NULL;
	free(service->changes.looks);
	service->changes = (struct changes){ 0 };
	traffic_free(&service->traffic);
}

static int prune(struct service *service, uint64_t now)
{
	if (now >= service->prune_due) {
		service->prune_due = now + HOUR_MS;
		prune_by_age(service->db, service->settings.days * DAY_MS);
	}
	prune_by_size(service->db);
	service->changes.progress = progress_read(service->db);
	return db_result(service->db);
}

static int open_history(struct service *service, uint64_t now)
{
	int err = settings_read(&service->settings);

	if (!err && !service->settings.days) {
		mknod(HISTORY_OFF_FILE, S_IFREG | 0600, 0);
		return error_set(&library_error, -EOPNOTSUPP, SETTINGS_FILE " has turned it off");
	}
	err = err ?: leave_room_for_state();
	if (err)
		return err;
	service->db = db_open_to_write(HISTORY_FILE, service->settings.max_mb * 1000000);
	service->changes = (struct changes){ .client = service->client, .db = service->db };
	service->prune_due = 0;
	if (service->has_overflowed)
		prune_to_half(service->db);
	return prune(service, now);
}

static int record(struct service *service, bool must_commit)
{
	uint64_t now = clock_ms(CLOCK_BOOTTIME);
	int err, changed;

	if (service->db && db_has_moved(service->db))
		close_history(service);
	err = service->db ? leave_room_for_state() : open_history(service, now);
	if (err)
		return err;

	db_begin(service->db);
	changed = changes_record(&service->changes);
	if (changed < 0)
		return changed;
	err = traffic_record(&service->traffic, service->client, service->db,
			     service->changes.progress.recorded.ended);
	if (err || !(changed || must_commit || now >= service->commit_due))
		return err ?: db_result(service->db);
	service->commit_due = now + COMMIT_MS;
	return db_commit(service->db) ?: prune(service, now);
}

static bool set_damaged_file_aside(void)
{
	if (rename(HISTORY_FILE, DAMAGED_HISTORY_FILE))
		return false;
	unlink(DAMAGED_HISTORY_FILE "-wal");
	rename(HISTORY_FILE "-wal", DAMAGED_HISTORY_FILE "-wal");
	notice("%s; it is now " DAMAGED_HISTORY_FILE ", and a new history begins",
	       library_error.message);
	return true;
}

/* Fails only if there is to be no history, or the module is too old for one. Another try may have
 * to read all lists, so the pause grows.
 */
static int attempt(struct service *service, bool must_commit)
{
	int err = record(service, must_commit);
	bool is_damaged = service->db && db_result(service->db) == -EBADMSG;

	service->has_overflowed = err == -EFBIG;
	if (err)
		close_history(service);
	if (err == -EOPNOTSUPP)
		return err;
	if (!is_damaged || !set_damaged_file_aside())
		post_problem(HISTORY_PROBLEM_FILE, &library_error, &service->posted,
			     "the history is recorded again");
	*library_error.message = '\0';
	service->pause_ms = err ? 2 * service->pause_ms ?: FIRST_RETRY_MS : 0;
	if (service->pause_ms > LAST_RETRY_MS)
		service->pause_ms = LAST_RETRY_MS;
	service->retry_due = clock_ms(CLOCK_BOOTTIME) + service->pause_ms;
	return 0;
}

static int serve(struct service *service, int listener)
{
	bool is_last = false;
	int reader = -1, err = 0;

	while (!err && !is_last && module_is_restored()) {
		is_last = is_ending;
		if (reader >= 0 || clock_ms(CLOCK_BOOTTIME) >= service->retry_due)
			err = attempt(service, reader >= 0 || is_last);
		if (reader >= 0)
			close(reader);
		protected_free_all();
		poll(&(struct pollfd){ .fd = listener, .events = POLLIN }, 1,
		     is_ending || err ? 0 : TICK_MS);
		reader = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	}
	if (reader >= 0)
		close(reader);
	if (err)
		notice("keeping no history: %s", library_error.message);
	*library_error.message = '\0';
	return err || is_last ?
		       0 :
		       fail("the module has been unloaded or replaced; restart bloomnf.service");
}

int keep_history(struct client *client)
{
	struct service service = { .client = client };
	int err, listener;

	unlink(HISTORY_PROBLEM_FILE);
	unlink(HISTORY_OFF_FILE);
	signal(SIGTERM, end_soon);
	listener = catch_up_listen();
	if (listener < 0)
		return fail("cannot listen in " RUN_DIR ": %s", strerror(errno));
	err = serve(&service, listener);
	close_history(&service);
	unlink(HISTORY_PROBLEM_FILE);
	close(listener);
	return err;
}
