/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one network namespace. transaction.h has the locking rules. */
#ifndef _BLOOMNF_PERNET_H
#define _BLOOMNF_PERNET_H

#include <linux/mutex.h>
#include <linux/netfilter.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>
#include <net/net_namespace.h>

#include "core/sample.h"
#include "core/snapshot.h"
#include "core/staging.h"

/* Only packets from unlisted sources count their probes. */
enum {
	BLOOMNF_PACKETS,
	BLOOMNF_PROBES,
	BLOOMNF_DROPPED,
	BLOOMNF_EXEMPTED,
	BLOOMNF_WIDE_LOOKUPS,
	BLOOMNF_FALSE_POSITIVES,
};

/**
 * struct bloomnf_pernet - one for each network namespace
 * @snapshot: never NULL
 * @counters: of packets
 * @sampler: keeps some of the dropped ones
 * @net: the owner
 * @hooks: one for each family
 * @attached: @hooks are registered; that happens with the first list
 * @transaction_mutex: held from the beginning of a transaction to its end
 * @edit_mutex: held to change added entries, the live prefilter, or @snapshot
 * @edit_steps: of long work under @edit_mutex
 * @next_prefilter: a prefilter that is being built, and must not miss an edit
 * @gc_work: frees expired entries
 * @optimize_work: merges lists and rebuilds the prefilter
 * @optimize_not_before: the boot time before which it does not run again
 * @unmergeable: the generation that could not be merged for lack of memory
 * @rebuild_failures: filters for which there was no memory
 * @staging: loads under way
 */
struct bloomnf_pernet {
	struct bloomnf_snapshot __rcu *snapshot;
	struct bloomnf_counters __percpu *counters;
	struct bloomnf_sampler sampler;
	struct net *net;
	struct nf_hook_ops hooks[BLOOMNF_FAMILIES];
	bool attached;

	struct mutex transaction_mutex ____cacheline_aligned_in_smp; /* taken first */
	struct mutex edit_mutex; /* also guards the rest, down to @unmergeable */
	u32 edit_steps;
	struct bloomnf_prefilter *next_prefilter;
	struct delayed_work gc_work;
	struct delayed_work optimize_work;
	s64 optimize_not_before;
	u64 unmergeable;
	atomic64_t rebuild_failures;
	struct bloomnf_staging staging;
};

/* Either mutex will do. */
static inline struct bloomnf_snapshot *bloomnf_locked_snapshot(struct bloomnf_pernet *pernet)
{
	return rcu_dereference_protected(pernet->snapshot,
					 lockdep_is_held(&pernet->transaction_mutex) ||
						 lockdep_is_held(&pernet->edit_mutex));
}

/* The hooks are in a higher layer, so they are passed in. */
struct bloomnf_hook_ops {
	int (*attach)(struct bloomnf_pernet *pernet);
	void (*detach)(struct bloomnf_pernet *pernet);
};

int bloomnf_pernet_register(const struct bloomnf_hook_ops *hook_ops);
void bloomnf_pernet_unregister(void);
struct bloomnf_pernet *bloomnf_pernet_of(const struct net *net);

/* In a transaction. */
int bloomnf_attach(struct bloomnf_pernet *pernet);

#endif /* _BLOOMNF_PERNET_H */
