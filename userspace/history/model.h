/* SPDX-License-Identifier: GPL-2.0 */
/* What those who write the history and those who read it both know. */
#ifndef BLOOMNF_HISTORY_MODEL_H
#define BLOOMNF_HISTORY_MODEL_H

#include "history/db.h"

#define AUTHOR_NAME_SIZE 64

/* Each may be empty. Without a program, the change was only noticed when recording resumed. */
struct author {
	char program[AUTHOR_NAME_SIZE];
	char user[AUTHOR_NAME_SIZE]; /* who had logged in */
	char feed[LIST_NAME_SIZE];
};

/* The first three are stored by their numbers. */
enum ending { ENDING_EXPIRY, ENDING_REMOVAL, ENDING_RENEWAL, ENDING_POLICY, ENDING_NONE };

struct span {
	int64_t began, ended;
};

static inline struct span span_common(struct span a, struct span b)
{
	return (struct span){ a.began > b.began ? a.began : b.began,
			      a.ended < b.ended ? a.ended : b.ended };
}

static inline bool span_is_empty(struct span span)
{
	return span.began >= span.ended;
}

struct progress {
	struct span recorded; /* but for its gaps, and with its end. Zero if nothing is. */
	uint64_t cursor; /* of the module's next record */
	int64_t booted; /* what turned its times into the history's */
};

struct progress progress_read(struct db *db);
void progress_write(struct db *db, const struct progress *progress);

int64_t author_id(struct db *db, const struct author *author);
struct author author_read(struct db *db, int64_t id);

/* A policy is stored as a saved state with that one list, and so opens as long as those do.
 * The caller frees the text.
 */
char *policy_to_state(const struct list_info *list);
void policy_from_state(struct db *db, const char *text, struct list_info *list);

#endif
