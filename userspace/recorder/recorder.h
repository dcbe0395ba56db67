/* SPDX-License-Identifier: GPL-2.0 */
/* bloomnf-recorder keeps the service's state on disk up to date, and its history. */
#ifndef BLOOMNF_RECORDER_H
#define BLOOMNF_RECORDER_H

#include "lib/client/client.h"

#define STATE_DIR "/var/lib/bloomnf"
#define STATE_FILE STATE_DIR "/state"

/* disk.c. Those that return an int give 0, or less with a message in library_error. */

/* Whether the loaded module is the one that the service has restored the state into. */
bool module_is_restored(void);
/* The module's revision up to which the disk has all changes. If that is not known, 0. */
uint64_t saved_revision(void);
/* Notes that the module holds just what the disk has. */
int begin_journal(struct client *client);
/* Appends a record of what has changed since the saved revision. */
int record_changes(struct client *client);
/* Whether the state should be saved anew, for the journal to be short or to be of any use. */
bool journal_needs_compaction(void);
/* Does that, with a client of its own, and so gives its message in @error. */
int compact_journal(struct error *error);

/* problem.c. Tells the log when @problem differs from the one @posted, and keeps it in the file
 * @path for as long as it lasts. It is empty if there is none.
 */
void post_problem(const char *path, const struct error *problem, struct error *posted,
		  const char *recovery);

/* history/service.c. Returns when it is told to end, or if it cannot work at all. */
int keep_history(struct client *client);

/* follow.c. Returns only for lack of memory, or when the module has gone. */
int follow(struct client *client);

#endif
