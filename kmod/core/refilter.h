/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping the prefilter in step with the lists of a transaction. */
#ifndef _BLOOMNF_REFILTER_H
#define _BLOOMNF_REFILTER_H

#include "core/pernet.h"

/* How many times its added entries a new prefilter has room for. */
enum bloomnf_room { BLOOMNF_ROOM_TIGHT = 1, BLOOMNF_ROOM_TO_GROW = 2 };

int bloomnf_rebuild_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			      enum bloomnf_room room);
void bloomnf_update_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next);

#endif /* _BLOOMNF_REFILTER_H */
