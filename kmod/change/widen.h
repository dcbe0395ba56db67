/* SPDX-License-Identifier: GPL-2.0 */
/* Bans that are wider than their offenders. */
#ifndef _BLOOMNF_WIDEN_H
#define _BLOOMNF_WIDEN_H

#include "change/edit.h"

/**
 * DOC: Widening
 *
 * An offender is an ordinary added entry, and is dumped, saved and deleted as one. If its list
 * widens, the prefix around it is an entry too, in &bloomnf_list.widened, and expires with the last
 * offender in it. So packets find it as they find any other, at no extra cost.
 *
 * That prefix ends short of the namespace's own networks. Two of them are thus the same or apart.
 *
 * They follow from the entries, the policy and the networks, and can always be worked out again.
 * So a change does not fail for lack of memory for them: the offenders are banned, and a worker
 * tries again. After a new width, they change in place, just behind the transaction.
 */

/* These need the edit mutex, and the last one the transaction mutex too. */
void bloomnf_widen_later(struct bloomnf_pernet *pernet);
void bloomnf_widen_added(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			 const struct bloomnf_batch *batch);
void bloomnf_widen_deleted(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			   const struct bloomnf_batch *sorted);
void bloomnf_widen_list(struct bloomnf_pernet *pernet, const struct bloomnf_list *list);

#endif /* _BLOOMNF_WIDEN_H */
