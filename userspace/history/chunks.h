/* SPDX-License-Identifier: GPL-2.0 */
/* Sorted ranges, packed into rows of the table "chunks" so that a look-up reads only one.
 *
 * A list's present ranges are owned by the negative of its id. A load's id owns the ranges that
 * came or went with it. So the past is found by undoing loads, and an old one can simply go.
 */
#ifndef BLOOMNF_HISTORY_CHUNKS_H
#define BLOOMNF_HISTORY_CHUNKS_H

#include "history/db.h"

/* The two sets have no address in common. */
void chunks_write(struct db *db, int64_t owner, const struct addrset *a, const struct addrset *b);
/* For an owner that was given one set: fills the empty @came and @went with how @now differs. */
void chunks_compare(struct db *db, int64_t owner, const struct addrset *now, struct addrset *came,
		    struct addrset *went);
/* Returns whether a range holds @address, and gives that. */
bool chunks_find(struct db *db, int64_t owner, const struct range *address, struct range *found);

#endif
