/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one network namespace, and how it changes hands. */
#ifndef _BLOOMNF_BLOCKLIST_H
#define _BLOOMNF_BLOCKLIST_H

#include <linux/mutex.h>
#include <linux/netfilter.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>
#include <net/net_namespace.h>

#include "core/sample.h"
#include "core/snapshot.h"
#include "core/staging.h"

/**
 * DOC: Locking and ordering
 *
 * Readers (the hook, query, statistics) hold the RCU read lock, fetch the view
 * once, and write only per-CPU counters. Writers hold the blocklist's mutex.
 * The two spinlocks, of the staging area and of the watch, nest with nothing.
 *
 * A change to a policy, a loaded part, the set of lists or the filter as a
 * whole edits a draft: a copy of the view that shares its parts. All that can
 * fail is done there. Publishing is one rcu_assign_pointer(), so a packet meets
 * the old lists with the old filter or the new with the new, never a mix. The
 * writer then waits out a grace period and frees what only the old view had.
 * So when a request returns, no packet is still judged by the old state, and at
 * most two views ever hold memory.
 *
 * Added entries change in place, in an rhashtable, and set their bits in the
 * live filter. These stores need no order among themselves. Until all of them
 * are visible the packet keeps its old verdict; once the request has returned,
 * they are. Bits are never cleared, so no removal can unblock another entry. A
 * rebuild holds the mutex from reading the lists until it publishes, so no
 * addition can fall between two filters.
 *
 * A reader visits lists and prefix lengths one after another. If an address is
 * added here and then deleted there, it could be too early for the one and too
 * late for the other. So an edit in place that admits sources and one that
 * blocks them are a grace period apart; a run of either kind never waits.
 * Expiry is no edit: it is as precise as a packet's time in the hook.
 *
 * Dumps hold nothing between messages, and notice changes by generations: the
 * view's rises with each draft in which lists differ, a list keeps the one in
 * which a part of it was last replaced, and its added part counts its own edits.
 */

/* Only packets from unlisted sources count their probes. */
enum {
	BLOOMNF_PACKETS,
	BLOOMNF_PROBES,
	BLOOMNF_DROPPED,
	BLOOMNF_EXEMPTED,
	BLOOMNF_WIDE_LOOKUPS,
	BLOOMNF_FALSE_POSITIVES,
};

enum bloomnf_edit { BLOOMNF_EDIT_NONE, BLOOMNF_EDIT_BLOCKS, BLOOMNF_EDIT_ADMITS };

/**
 * struct bloomnf_blocklist - one for each network namespace
 * @view: never NULL
 * @counters: of packets
 * @watch: samples of the dropped ones
 * @net: the owner
 * @hooks: one for each family
 * @attached: they are registered, which waits for the first list
 * @mutex: held by writers
 * @last_edit: the kind of the last edit in place
 * @last_edit_cookie: the RCU state after it
 * @upkeep: sweeps expired entries and replaces a worn filter
 * @rest_until: the boot time before which @upkeep does not run again
 * @rebuild_failures: filters for which there was no memory
 * @staging: loads under way
 */
struct bloomnf_blocklist {
	struct bloomnf_view __rcu *view;
	struct bloomnf_counters __percpu *counters;
	struct bloomnf_watch watch;
	struct net *net;
	struct nf_hook_ops hooks[BLOOMNF_FAMILIES];
	bool attached;

	struct mutex mutex ____cacheline_aligned_in_smp; /* see above */
	enum bloomnf_edit last_edit;
	unsigned long last_edit_cookie;
	struct delayed_work upkeep;
	s64 rest_until;
	atomic64_t rebuild_failures;
	struct bloomnf_staging staging;
};

static inline struct bloomnf_view *bloomnf_locked_view(struct bloomnf_blocklist *blocklist)
{
	return rcu_dereference_protected(blocklist->view, lockdep_is_held(&blocklist->mutex));
}

/* How packets reach a blocklist. The hook is a floor above, so it is passed in. */
struct bloomnf_hook_ops {
	int (*attach)(struct bloomnf_blocklist *blocklist);
	void (*detach)(struct bloomnf_blocklist *blocklist);
};

int bloomnf_blocklists_register(const struct bloomnf_hook_ops *hook_ops);
void bloomnf_blocklists_unregister(void);
struct bloomnf_blocklist *bloomnf_blocklist_of(const struct net *net);

/* Under the mutex. */
int bloomnf_attach(struct bloomnf_blocklist *blocklist);
struct bloomnf_view *bloomnf_draft_change(struct bloomnf_blocklist *blocklist, u32 new_lists);
int bloomnf_refilter(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft,
		     enum bloomnf_room room);
int bloomnf_conclude(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft, int err);
int bloomnf_replace_filter(struct bloomnf_blocklist *blocklist, u32 target_ppm,
			   enum bloomnf_room room);
void bloomnf_begin_edit(struct bloomnf_blocklist *blocklist, const struct bloomnf_list *list,
			bool adds);
void bloomnf_end_edit(struct bloomnf_blocklist *blocklist);

#endif /* _BLOOMNF_BLOCKLIST_H */
