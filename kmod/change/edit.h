/* SPDX-License-Identifier: GPL-2.0 */
/* Changes in place to added entries. All of this needs the edit mutex. */
#ifndef _BLOOMNF_EDIT_H
#define _BLOOMNF_EDIT_H

#include "state/pernet.h"

/* Long work lets go of the mutex after this many steps, so that no ban waits for it. */
#define BLOOMNF_EDIT_CHUNK 1024

/**
 * struct bloomnf_change - a request and its outcome
 * @name: of the list
 * @policy: what to change of its policy. Afterwards, its "to" is the whole policy,
 *	without a reference to the protected addresses.
 * @batch: the entries to add or delete
 * @revert_after: the nanoseconds within which it must be confirmed, or 0 if it need not be
 * @extack: takes the reason for a refusal
 * @was_cut: if set, is told of each list whose loaded part a deletion cuts
 * @arg: for @was_cut
 * @created: the list is new
 * @changed: added entries that came or went
 */
struct bloomnf_change {
	const char *name;
	struct bloomnf_policy_change policy;
	struct bloomnf_batch batch;
	s64 revert_after;
	struct netlink_ext_ack *extack;
	void (*was_cut)(void *arg, const char *name);
	void *arg;

	bool created;
	u32 changed;
};

int bloomnf_edit_reserve(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot,
			 const struct bloomnf_list *list, struct bloomnf_change *change);
void bloomnf_edit_add_keys(struct bloomnf_pernet *pernet, const struct bloomnf_prefix *prefix);
u32 bloomnf_edit_add(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		     const struct bloomnf_batch *batch);
void bloomnf_edit_remove(struct bloomnf_pernet *pernet, struct bloomnf_entries *entries,
			 struct bloomnf_entry *entry);

typedef void bloomnf_visit_fn(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			      struct bloomnf_entry *entry);

bool bloomnf_edit_step(struct bloomnf_pernet *pernet);
void bloomnf_edit_walk(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		       struct bloomnf_entries *entries, bloomnf_visit_fn *visit);
void bloomnf_edit_clear(struct bloomnf_pernet *pernet, const struct bloomnf_list *list);

#endif /* _BLOOMNF_EDIT_H */
