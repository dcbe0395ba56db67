/* SPDX-License-Identifier: GPL-2.0 */
/* From a snapshot and a packet key to a verdict. All of this needs the RCU read lock. */
#ifndef _BLOOMNF_EVALUATE_H
#define _BLOOMNF_EVALUATE_H

#include <net/net_namespace.h>

#include "core/snapshot.h"

/* All that the verdict on a packet depends on. */
struct bloomnf_key {
	struct bloomnf_addr source;
	enum bloomnf_family family;
	struct bloomnf_meta meta;
};

/**
 * struct bloomnf_result - what an evaluation found
 * @verdict: what is to happen to the packet
 * @listed: some list holds the source, though perhaps for other interfaces
 * @matched: @matches is not empty
 * @matches: the lists that count the packet, by their index in the snapshot
 */
struct bloomnf_result {
	struct bloomnf_verdict verdict;
	bool listed;
	bool matched;
	DECLARE_BITMAP(matches, BLOOMNF_MAX_LISTS);
};

/* Exact, and without side effects. The prefilter only saves calls to it. */
static __always_inline void bloomnf_evaluate(const struct bloomnf_snapshot *snapshot,
					     const struct bloomnf_key *key,
					     struct bloomnf_result *result)
{
	const struct bloomnf_addr source = key->source;
	const enum bloomnf_family family = key->family;
	const struct bloomnf_list *list;
	u32 i;

	*result = (struct bloomnf_result){};
	for (i = 0; i < snapshot->nr_lists && !result->verdict.allow; i++) {
		list = &snapshot->lists[i];
		if (!bloomnf_set_holds(&list->set, family, source))
			continue;
		result->listed = true;
		if (bloomnf_verdict_update(&result->verdict, &list->policy, &key->meta)) {
			result->matched = true;
			__set_bit(i, result->matches);
		}
	}
}

bool bloomnf_is_blocked(struct net *net, const struct bloomnf_snapshot *snapshot,
			const struct bloomnf_prefix *host);

#endif /* _BLOOMNF_EVALUATE_H */
