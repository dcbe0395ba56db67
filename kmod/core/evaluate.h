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

/* Is given each list that matches. A constant one is inlined; a bitmap of the matches
 * cost a listed source 15 ns more.
 */
typedef void bloomnf_match_fn(void *arg, const struct bloomnf_list *list);

/* Exact; the prefilter only saves calls to it. @match may be NULL. */
static __always_inline struct bloomnf_verdict
bloomnf_evaluate(const struct bloomnf_snapshot *snapshot, const struct bloomnf_key *key,
		 bloomnf_match_fn *match, void *arg)
{
	struct bloomnf_verdict verdict = {};
	const struct bloomnf_list *list;

	bloomnf_for_each_list(list, snapshot) {
		if (!bloomnf_set_holds(&list->set, key->family, key->source))
			continue;
		if (bloomnf_verdict_update(&verdict, &list->policy, &key->meta) && match)
			match(arg, list);
		if (verdict.allow)
			break;
	}
	return verdict;
}

bool bloomnf_is_blocked(struct net *net, const struct bloomnf_snapshot *snapshot,
			const struct bloomnf_prefix *host);

#endif /* _BLOOMNF_EVALUATE_H */
