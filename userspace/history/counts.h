/* SPDX-License-Identifier: GPL-2.0 */
/* Amounts in slots of time. As slots age they are merged into longer ones. */
#ifndef BLOOMNF_HISTORY_COUNTS_H
#define BLOOMNF_HISTORY_COUNTS_H

#include "history/model.h"

/* Stored by their numbers. The comments give the subject and the detail. */
enum count_kind {
	COUNT_WATCHED, /* milliseconds in which packets were counted */
	COUNT_DROPS, /* "in" or "out" */
	COUNT_MATCHES, /* a list, and its action */
	COUNT_UNIQUE, /* likewise, where no other list matched */
	COUNT_BANS, /* a list, and a program */
	/* Of these, a merged slot keeps only the largest. */
	COUNT_REASONS, /* a comment, and a list */
	COUNT_SOURCES, /* an address */
	COUNT_PORTS, /* as "tcp/22", and "in" or "out" */
	COUNT_CALLERS, /* an inside host, and a listed address */
	NR_COUNT_KINDS
};

struct sum {
	char *subject, *detail;
	uint64_t amount;
};

struct sums {
	struct sum *at;
	size_t count;
};

void count_add(struct db *db, enum count_kind kind, int64_t time, const char *subject,
	       const char *detail, uint64_t amount);
void counts_merge(struct db *db, int64_t now);
/* Merges them before their time. */
void counts_trim_rankings(struct db *db);
void counts_forget(struct db *db, int64_t before);

/* The length of the longest slot that reaches into @span. */
int64_t counts_resolution(struct db *db, struct span span);
/* The largest first, and @limit at most. These two take the slots that begin in @span. */
struct sums counts_sum(struct db *db, enum count_kind kind, struct span span, int limit);
/* Adds to @steps, which has one for each @step_ms of @span. */
void counts_over_time(struct db *db, enum count_kind kind, const char *subject, const char *detail,
		      struct span span, int64_t step_ms, uint64_t *steps);
void sums_free(struct sums *sums);

#endif
