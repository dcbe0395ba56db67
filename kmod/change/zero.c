// SPDX-License-Identifier: GPL-2.0
/* Resetting counters. Those of other CPUs cannot be written, so a list gets new ones, and the
 * namespace's are read from a new origin.
 */
#include "change/edit.h"
#include "change/operations.h"
#include "change/revision.h"
#include "change/transaction.h"
#include "util/sampling.h"

static bool is_named(const struct bloomnf_list *list, const char *name)
{
	return !name || !strcmp(list->name, name);
}

static int renew_counters(struct bloomnf_snapshot *next, const char *name)
{
	struct bloomnf_list *list;

	bloomnf_for_each_list(list, next) {
		if (!is_named(list, name))
			continue;
		memset(list->restored, 0, sizeof(list->restored));
		list->counters = bloomnf_counters_alloc();
		if (!list->counters)
			return -ENOMEM;
	}
	return 0;
}

static void zero_entry(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		       struct bloomnf_entry *entry)
{
	bloomnf_entry_set_packets(entry, 0);
}

/* Without a name: those of all lists, and the namespace's. */
int bloomnf_zero(struct bloomnf_pernet *pernet, const char *name, struct netlink_ext_ack *extack)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	struct bloomnf_list *list;
	int err;

	if (IS_ERR(next))
		return PTR_ERR(next);
	next->generation--;
	err = name && !bloomnf_snapshot_find(next, name) ? bloomnf_no_such_list(extack) :
							   renew_counters(next, name);
	if (err)
		return bloomnf_transaction_end(pernet, next, NULL, err);

	bloomnf_restart_sampling();
	if (!name) {
		bloomnf_counters_sum(pernet->counters, next->zeroed);
		bloomnf_top_clear(next->top);
	}
	bloomnf_for_each_list(list, next) {
		if (!is_named(list, name))
			continue;
		mutex_lock(&pernet->edit_mutex);
		bloomnf_edit_walk(pernet, list, list->added, zero_entry);
		bloomnf_stamp_all_entries(pernet, list->added);
		mutex_unlock(&pernet->edit_mutex);
		bloomnf_top_clear(list->top);
		bloomnf_top_forget(next->top, list->id);
	}
	return bloomnf_transaction_end(pernet, next, NULL, 0);
}
