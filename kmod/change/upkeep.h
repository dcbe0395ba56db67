/* SPDX-License-Identifier: GPL-2.0 */
/* The work that changes leave behind: freeing expired entries, merging lists into an index, and
 * keeping the prefilter in step.
 */
#ifndef _BLOOMNF_UPKEEP_H
#define _BLOOMNF_UPKEEP_H

#include "state/pernet.h"

/* How many times its added entries a new prefilter is sized for. */
enum bloomnf_headroom { BLOOMNF_NO_HEADROOM = 1, BLOOMNF_HEADROOM = 2 };

/* These three need the edit mutex. */
bool bloomnf_rebuild_is_due(const struct bloomnf_snapshot *snapshot);
bool bloomnf_merge_is_due(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot);
void bloomnf_unlock_and_schedule(struct bloomnf_pernet *pernet);

bool bloomnf_merge_would_pay(const struct bloomnf_snapshot *snapshot);
int bloomnf_merge(struct bloomnf_snapshot *next, u64 max_bytes);
int bloomnf_rebuild_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			      enum bloomnf_headroom headroom);
void bloomnf_update_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next);

void bloomnf_gc_work(struct work_struct *work);
void bloomnf_optimize_work(struct work_struct *work);

#endif /* _BLOOMNF_UPKEEP_H */
