/* SPDX-License-Identifier: GPL-2.0 */
/* The work on one feed, which has a process of its own. */
#ifndef BLOOMNF_FEEDS_JOB_H
#define BLOOMNF_FEEDS_JOB_H

#include "cli/program.h"
#include "feeds/state.h"
#include "lib/client/client.h"

/* What a command learns of each feed. */
struct report {
	char feed[LIST_NAME_SIZE], list[LIST_NAME_SIZE];
	bool changed, removed, failed;
	bool is_missing; /* the server answered 404 */
	bool has_entries;
	uint64_t entries;
	char reason[REASON_SIZE];
};

/* What a source gave. */
struct document {
	int fd; /* or -1 */
	time_t date; /* when it was last known to be current */
	bool is_kept;
	struct validators validators;
};

enum mode {
	REFRESH,
	REFRESH_DUE,
	SYNC, /* download only what is not kept, and load only what differs */
	SYNC_CHECK,
	PROBE, /* download and parse, but neither load nor keep */
};

struct job {
	enum mode mode;
	struct feed feed;
	struct state state;
	struct report *report;
	struct client *client;
	struct document *documents; /* one for each source */
	const struct source *source; /* the one in hand, if any */
	const struct strings *allow_feeds; /* those that are being loaded beside this one */
	bool has_asked; /* a server */
	bool is_retry; /* of a failure, with the same settings and the list in force */
};

/* A line on standard output, after the feed's name. */
#define say(name, format, ...) print_line("%s: " format, name, ##__VA_ARGS__)
/* One on standard error, which is also added to the reason. These return -1. */
__printf(2, 3) int report_failure(struct report *report, const char *format, ...);
/* The same, and names the source in hand if there are several. */
__printf(2, 3) int job_fail(struct job *job, const char *format, ...);
/* Likewise, but the job goes on. */
__printf(2, 3) void job_warn(const struct job *job, const char *format, ...);
/* With the message that the library left. */
int report_library_failure(struct report *report);

/* Once @job->feed is read: makes room for its documents, and reads its state. */
void job_prepare(struct job *job);
void job_free(struct job *job);

static inline struct document *document_in_hand(const struct job *job)
{
	return &job->documents[job->source - job->feed.sources];
}

/* Reports are shared with the processes that fill them in. */
struct reports {
	struct report *at;
	size_t count;
};

/* One for each of @names, and room for @spare more. */
struct reports reports_new(const struct strings *names, size_t spare);
/* Runs @work, side by side, for each report that has not failed yet. */
void run_side_by_side(const struct reports *reports, void (*work)(struct report *report, void *arg),
		      void *arg);
/* Returns -1 if any has failed. */
int reports_finish(const struct reports *reports);

#endif
