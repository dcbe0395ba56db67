/* SPDX-License-Identifier: GPL-2.0 */
/* The changes since a state was saved, in the file STATE.journal.
 *
 * That is a series of frames: some lines, and then "check LENGTH CRC" for those. What a crash
 * or a full disk has torn is in no frame, and does not affect the next. A frame is one of these:
 *
 *  - A mark, which names a state by its moment. A save appends it before it reads the first list.
 *    Only what follows its mark applies to a state, so one that was copied in is taken as it is.
 *  - A record, which is a state that leaves out what has not changed. It gives results and not
 *    operations, so it does no harm if the state has some of them already.
 *
 * A writer holds the file's lock from before it reads the module until its frame is on disk.
 */
#ifndef BLOOMNF_JOURNAL_H
#define BLOOMNF_JOURNAL_H

#include <limits.h>

#include "lib/state/state.h"

#define JOURNAL_SUFFIX ".journal"

struct journal {
	char path[PATH_MAX];
	int fd;

	/* Private */
	off_t frame_start;
};

/* All of these return 0 or a negative errno, unless they say otherwise. */

/* Opens and locks the journal of the file @state_path. @flags are those of open(). */
int journal_open(struct journal *journal, const char *state_path, int flags);
void journal_close(struct journal *journal);
const char *journal_strerror(int err);

/* Returns a stream for the frame's lines, or NULL with errno set. */
FILE *journal_begin_frame(struct journal *journal);
/* Closes @out, and puts the frame on disk. If that fails, or @err is set, it takes it back. */
int journal_end_frame(struct journal *journal, FILE *out, int err);
int journal_append_mark(struct journal *journal, const struct moment *saved);

/* Returns where the mark is, -ENOENT if there is none, or another error. */
off_t journal_find_mark(const struct journal *journal, const struct moment *saved);
/* Removes all that comes before the mark. Afterwards @journal can only be closed. */
int journal_trim(struct journal *journal, const struct moment *saved);

struct replay {
	bool has_mark; /* else the journal is of another state, and nothing was done */
	size_t nr_records;
	size_t nr_damaged; /* stretches that are in no frame */
};

/* Brings @state up to the last record. After a failure, it is only good for freeing. */
int journal_replay(const struct journal *journal, struct state *state, struct replay *replay,
		   struct error *error);

#endif
