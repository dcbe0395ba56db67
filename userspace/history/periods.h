/* SPDX-License-Identifier: GPL-2.0 */
/* Reading which lists held an address, and when. */
#ifndef BLOOMNF_HISTORY_PERIODS_H
#define BLOOMNF_HISTORY_PERIODS_H

#include "history/model.h"

struct past_policy {
	int64_t list, author;
	struct span span;
	struct list_info info;
};

/* What all look-ups need. */
struct past {
	struct db *db;
	struct span recorded; /* with its end */
	struct span *gaps; /* in order, and apart */
	size_t nr_gaps;
	struct past_policy *policies; /* by list and time */
	size_t nr_policies;
};

/* A time in which one entry held the address under one policy. */
struct period {
	const struct list_info *list; /* its name and policy; belongs to the struct past */
	struct span span; /* may end in the future */
	bool is_loaded;
	struct range entry; /* or the loaded addresses that came or went with this one */
	struct range reach; /* that, or the prefix to which it was widened */
	char comment[BLOOMNF_MAX_COMMENT_LEN + 1];
	struct author made_by;
	bool follows_policy; /* it begins with a policy that @policy_by gave, and not with the entry */
	struct author policy_by;
	enum ending ending;
	struct author ended_by;
};

struct periods {
	struct period *at;
	size_t count;
};

/* The caller frees @past, and closes @db after that. */
void past_read(struct past *past, struct db *db);
void past_free(struct past *past);
/* Returns the gap in which @time lies, or NULL. */
const struct span *past_gap_at(const struct past *past, int64_t time);

/* The periods that overlap @within, the oldest first. With a NAT64 address, also those of the
 * IPv4 address in it. The caller frees the array.
 */
struct periods past_periods(const struct past *past, const struct range *address,
			    struct span within);

#endif
