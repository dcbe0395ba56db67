/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one network namespace. change/transaction.h has the locking rules. */
#ifndef _BLOOMNF_PERNET_H
#define _BLOOMNF_PERNET_H

#include <linux/mutex.h>
#include <linux/netfilter.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>
#include <net/net_namespace.h>
#include <net/netns/generic.h>

#include "policy/networks.h"
#include "state/snapshot.h"
#include "state/staging.h"
#include "state/watch.h"

/* Only packets from unlisted sources count their probes. An early drop counts only as that. */
enum {
	BLOOMNF_PACKETS,
	BLOOMNF_PROBES,
	BLOOMNF_DROPPED,
	BLOOMNF_EXEMPTED,
	BLOOMNF_WIDE_LOOKUPS,
	BLOOMNF_FALSE_POSITIVES,
	BLOOMNF_XDP_DROPPED,
	BLOOMNF_INGRESS_DROPPED,
};

#define BLOOMNF_HOOKS_PER_NEED 4

/**
 * struct bloomnf_pernet - one for each network namespace
 * @snapshot: never NULL
 * @prefilter: the snapshot's, so that an unlisted packet need not read that
 * @counters: of packets
 * @net: the owner
 * @needs_met: a bit for each; changes under @transaction_mutex
 * @has_zones: a connection has been seen outside conntrack's default zone
 * @watchers: are shown some of the listed packets
 * @own_networks: from the first list that widens or has a rule on
 * @hooks: those that meet each need
 * @nr_hooks: their numbers
 * @attachments: see datapath/attachments.h; under the RTNL lock
 * @log_drained_at: for each list's id, see datapath/log.h
 * @transaction_mutex: held from the beginning of a transaction to its end
 * @edit_mutex: held to change added entries, the live prefilter, or @snapshot
 * @is_dying: no more work is scheduled
 * @edit_steps: of long work under @edit_mutex
 * @next_prefilter: a prefilter that is being built, and must not miss an edit
 * @follows_networks: the notifiers, which take no lock, start @networks_work
 * @gateways: from the first list with a rule on; set once
 * @follows_routes: @route_notifier is registered. Both belong to @networks_work.
 * @route_notifier: notes @gateways
 * @lacks_bans: a widened one did not fit
 * @trail: see change/trail.h
 * @trail_bytes: the size of its records
 * @trail_cursor: the number of the first; 0 while there is no trail
 * @revert_work: undoes the changes that were not confirmed in time
 * @gc_work: frees expired entries
 * @networks_work: follows the namespace's own networks, and a lack of memory for widening
 * @ban_work: adds those that the meters have convicted
 * @optimize_work: merges lists and rebuilds the prefilter
 * @optimize_not_before: the boot time before which it does not run again
 * @unmergeable: the generation that could not be merged for lack of memory
 * @rebuild_failures: filters for which there was no memory
 * @autobans_made: entries that rules have added
 * @autobans_refused: convictions for which there was no space
 * @revision: see change/revision.h
 * @quota: its share of the memory cap
 * @staging: loads under way
 */
struct bloomnf_pernet {
	struct bloomnf_snapshot __rcu *snapshot;
	struct bloomnf_prefilter __rcu *prefilter;
	struct bloomnf_counters __percpu *counters;
	struct net *net;
	unsigned long needs_met;
	bool has_zones;
	struct bloomnf_watchers watchers;
	struct bloomnf_protected __rcu *own_networks;
	struct nf_hook_ops hooks[BLOOMNF_NR_NEEDS][BLOOMNF_HOOKS_PER_NEED];
	u8 nr_hooks[BLOOMNF_NR_NEEDS];
	struct list_head attachments;
	atomic_t log_drained_at[BLOOMNF_NR_IDS];

	struct mutex transaction_mutex ____cacheline_aligned_in_smp; /* taken first */
	struct mutex edit_mutex; /* also guards the rest, down to @unmergeable */
	bool is_dying;
	u32 edit_steps;
	struct bloomnf_prefilter *next_prefilter;
	bool follows_networks;
	struct bloomnf_gateways *gateways;
	bool follows_routes;
	struct notifier_block route_notifier;
	bool lacks_bans;
	struct list_head trail;
	size_t trail_bytes;
	u64 trail_cursor;
	struct delayed_work revert_work;
	struct delayed_work gc_work;
	struct delayed_work networks_work;
	struct delayed_work ban_work;
	struct delayed_work optimize_work;
	s64 optimize_not_before;
	u64 unmergeable;
	atomic64_t rebuild_failures;
	atomic64_t autobans_made;
	atomic64_t autobans_refused;
	atomic64_t revision;
	struct bloomnf_quota quota;
	struct bloomnf_staging staging;
};

/* Either mutex will do. */
static inline struct bloomnf_snapshot *bloomnf_locked_snapshot(struct bloomnf_pernet *pernet)
{
	return rcu_dereference_protected(pernet->snapshot,
					 lockdep_is_held(&pernet->transaction_mutex) ||
						 lockdep_is_held(&pernet->edit_mutex));
}

/* Likewise. */
static inline struct bloomnf_protected *bloomnf_locked_networks(struct bloomnf_pernet *pernet)
{
	return rcu_dereference_protected(pernet->own_networks,
					 lockdep_is_held(&pernet->transaction_mutex) ||
						 lockdep_is_held(&pernet->edit_mutex));
}

extern unsigned int bloomnf_net_id;

static inline struct bloomnf_pernet *bloomnf_pernet_of(const struct net *net)
{
	return net_generic(net, bloomnf_net_id);
}

#endif /* _BLOOMNF_PERNET_H */
