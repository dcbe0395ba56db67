/* SPDX-License-Identifier: GPL-2.0 */
/* Forgetting the oldest part of the history. These commit by themselves, in small steps so that
 * the write-ahead log stays short, and return as db_result() does.
 */
#ifndef BLOOMNF_HISTORY_PRUNE_H
#define BLOOMNF_HISTORY_PRUNE_H

#include "history/db.h"

/* Merges old counts, and keeps @keep_ms before the last thing recorded. */
int prune_by_age(struct db *db, int64_t keep_ms);
/* Fails if the lists as they are now leave no room. */
int prune_by_size(struct db *db);
/* For a change that has not fitted. It may never fit, so no more than this goes for it. */
int prune_to_half(struct db *db);

#endif
