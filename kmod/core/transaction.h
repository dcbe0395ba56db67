/* SPDX-License-Identifier: GPL-2.0 */
/* Changing what packets see. All of this needs the namespace's mutex. */
#ifndef _BLOOMNF_TRANSACTION_H
#define _BLOOMNF_TRANSACTION_H

#include "core/pernet.h"

/**
 * DOC: Locking and ordering
 *
 * Readers (the hook, query, statistics) hold the RCU read lock, fetch the
 * snapshot once, and write per-CPU counters. The hook takes one lock, the
 * sampler's, and only for a dropped packet that it samples. Writers hold the
 * namespace's mutex. The spinlocks of the sampler and the staging area nest
 * with nothing.
 *
 * A change to a policy, a loaded part, the set of lists or the whole prefilter
 * is a transaction. It edits a clone of the snapshot, which shares the parts,
 * and does there all that can fail. An abort frees the clone. A commit is one
 * rcu_assign_pointer(), so a packet meets the old lists with the old prefilter
 * or the new with the new, never a mix. It then waits for a grace period and
 * frees what only the old snapshot had. So when a request returns, no packet is
 * still evaluated against the old state, and at most two snapshots hold memory.
 *
 * Added entries change in place, in an rhashtable, and set their bits in the
 * live prefilter. These stores need no order among themselves. Until all of them
 * are visible the packet keeps its old verdict; once the request has returned,
 * they are. Bits are never cleared, so no removal can unblock another entry. A
 * rebuild holds the mutex from reading the lists until it commits, so no
 * addition can fall between two prefilters.
 *
 * A reader visits lists and prefix lengths one after another. If an address is
 * added to one list and then deleted from another, a reader could see neither.
 * So an edit in place that unblocks sources and one that blocks them are a grace
 * period apart; a run of either kind never waits. Expiry needs no such wait.
 *
 * Dumps hold nothing between messages, and notice changes by generations. The
 * snapshot's rises with each transaction that changes a list, a list keeps the
 * one in which a part of it was last replaced, and its added part counts its own
 * edits.
 */

struct bloomnf_snapshot *bloomnf_transaction_begin(struct bloomnf_pernet *pernet, u32 new_lists);
int bloomnf_transaction_rebuild(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
				enum bloomnf_room room);
int bloomnf_transaction_end(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next, int err);
int bloomnf_replace_prefilter(struct bloomnf_pernet *pernet, u32 target_ppm,
			      enum bloomnf_room room);

void bloomnf_begin_edit(struct bloomnf_pernet *pernet, const struct bloomnf_list *list, bool adds);
void bloomnf_end_edit(struct bloomnf_pernet *pernet);

#endif /* _BLOOMNF_TRANSACTION_H */
