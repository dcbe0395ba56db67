/* SPDX-License-Identifier: GPL-2.0 */
/* Writing down changes, in the order of their times. Each call gives a result, and so does no harm
 * if the history has that already. The caller begins and commits the transaction.
 */
#ifndef BLOOMNF_HISTORY_RECORD_H
#define BLOOMNF_HISTORY_RECORD_H

#include "history/model.h"

/* What the changes of one call have in common. */
struct act {
	struct db *db;
	const char *list;
	int64_t time;
	struct author author;
};

struct recorded_entry {
	struct range prefix;
	int64_t expiry; /* or NO_END. One that is not after the act has gone. */
	const char *comment; /* or NULL */
	unsigned int widest; /* the shortest length to which a policy could widen it */
};

void record_policy(const struct act *act, const struct list_info *info);
void record_load(const struct act *act, const struct addrset *loaded);
void record_entry(const struct act *act, const struct recorded_entry *entry);
/* All entries of a list: the first for each that is there, and then the second. An entry that is
 * as it was keeps its author.
 */
void record_present_entry(const struct act *act, const struct recorded_entry *entry);
void record_no_other_entries(const struct act *act);
void record_destruction(const struct act *act);
/* Puts the author of @act on what has been recorded of these @parts for its time. */
void record_other_author(const struct act *act, uint32_t parts);
/* A time of which the history cannot tell. */
void record_gap(struct db *db, struct span gap);

/* Returns the number of lists that exist as far as the history knows. The caller frees *@names. */
size_t recorded_lists(struct db *db, char (**names)[LIST_NAME_SIZE]);

#endif
