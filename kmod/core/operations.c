// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "core/operations.h"
#include "core/transaction.h"

/* Finds or creates the list in @next, and changes its policy. */
static struct bloomnf_list *edit_list(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
				      struct bloomnf_change *change)
{
	struct bloomnf_list *list = bloomnf_snapshot_find(next, change->name);
	int err;

	change->created = !list;
	if (!list)
		list = bloomnf_snapshot_create(next, change->name, change->extack);
	if (IS_ERR(list))
		return list;

	err = bloomnf_list_set_policy(list, &change->policy, change->extack);
	if (!err)
		err = bloomnf_attach(pernet);
	change->result = list->policy;
	return err ? ERR_PTR(err) : list;
}

/* The entries come into force only after this, so never under the old policy. */
static int reserve_in_new_snapshot(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 1);
	struct bloomnf_list *list;
	int err;

	if (!next)
		return -ENOMEM;

	list = edit_list(pernet, next, change);
	err = PTR_ERR_OR_ZERO(list);
	if (!err && !next->prefilter)
		err = bloomnf_transaction_rebuild(pernet, next, BLOOMNF_ROOM_TIGHT);
	if (!err)
		err = bloomnf_list_reserve(list, &change->batch, change->extack);
	return bloomnf_transaction_end(pernet, next, err);
}

static void activate(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *snapshot = bloomnf_locked_snapshot(pernet);
	struct bloomnf_list *list = bloomnf_snapshot_find(snapshot, change->name);
	u32 i;

	change->result = list->policy;
	if (!change->batch.count)
		return;

	bloomnf_begin_edit(pernet, list, true);
	for (i = 0; i < change->batch.count; i++) {
		bloomnf_prefilter_add(snapshot->prefilter, &change->batch.prefixes[i]);
		cond_resched();
	}
	change->changed = bloomnf_entries_activate(list->set.added, &change->batch,
						   ktime_get_boottime_ns());
	bloomnf_end_edit(pernet);
}

/* With an empty batch this only creates the list or changes its policy. */
int bloomnf_add(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_list *list;
	int err;

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	list = bloomnf_snapshot_find(bloomnf_locked_snapshot(pernet), change->name);
	if (!list || bloomnf_policy_would_change(&list->policy, &change->policy))
		err = reserve_in_new_snapshot(pernet, change);
	else
		err = bloomnf_list_reserve(list, &change->batch, change->extack);
	if (!err)
		activate(pernet, change);
	bloomnf_pernet_unlock(pernet);
	return err;
}

static int commit_to_snapshot(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			      struct bloomnf_list *staged, struct bloomnf_change *change)
{
	struct bloomnf_list *list = edit_list(pernet, next, change);

	if (IS_ERR(list))
		return PTR_ERR(list);

	memcpy(list->set.loaded, staged->set.loaded, sizeof(list->set.loaded));
	memset(staged->set.loaded, 0, sizeof(staged->set.loaded));
	list->generation = next->generation;
	list->loaded_at = staged->loaded_at;
	if (list->loaded_at == BLOOMNF_NEVER_LOADED)
		list->loaded_at = ktime_get_boottime_ns();
	return bloomnf_transaction_rebuild(pernet, next, BLOOMNF_ROOM_TIGHT);
}

/* Fills in the request half of @change itself. The caller ends the load. */
int bloomnf_commit(struct bloomnf_pernet *pernet, struct bloomnf_load *load,
		   struct bloomnf_change *change)
{
	struct bloomnf_snapshot *next;
	int err;

	if (load->list.set.added->count) {
		NL_SET_ERR_MSG(change->extack, "only restore takes a load with added entries");
		return -EINVAL;
	}
	err = bloomnf_load_seal(load, change->extack);
	if (err)
		return err;
	change->name = load->list.name;
	change->policy = load->policy;

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	next = bloomnf_transaction_begin(pernet, 1);
	err = next ? commit_to_snapshot(pernet, next, &load->list, change) : -ENOMEM;
	bloomnf_transaction_end(pernet, next, err);
	bloomnf_pernet_unlock(pernet);
	return err;
}

static int restore_to_snapshot(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			       struct list_head *loads, u32 target_ppm,
			       struct netlink_ext_ack *extack)
{
	struct bloomnf_load *load;
	int err;

	next->target_ppm = target_ppm ?: next->target_ppm;
	next->nr_lists = 0;
	list_for_each_entry(load, loads, node) {
		if (bloomnf_snapshot_find(next, load->list.name)) {
			NL_SET_ERR_MSG(extack, "two staged lists have the same name");
			return -EINVAL;
		}
		load->list.generation = next->generation;
		next->lists[next->nr_lists++] = load->list;
		memset(&load->list, 0, sizeof(load->list));
	}

	err = next->nr_lists ? bloomnf_attach(pernet) : 0;
	return err ?: bloomnf_transaction_rebuild(pernet, next, BLOOMNF_ROOM_TIGHT);
}

/* The caller ends the loads. */
int bloomnf_restore(struct bloomnf_pernet *pernet, struct list_head *loads, u32 target_ppm,
		    struct netlink_ext_ack *extack)
{
	struct bloomnf_snapshot *next;
	struct bloomnf_load *load;
	u32 nr_lists = 0;
	int err;

	list_for_each_entry(load, loads, node) {
		err = bloomnf_check_nr_lists(++nr_lists, extack);
		if (!err)
			err = bloomnf_load_seal(load, extack);
		if (!err)
			err = bloomnf_list_set_policy(&load->list, &load->policy, extack);
		if (err)
			return err;
	}

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	next = bloomnf_transaction_begin(pernet, nr_lists);
	err = next ? restore_to_snapshot(pernet, next, loads, target_ppm, extack) : -ENOMEM;
	bloomnf_transaction_end(pernet, next, err);
	bloomnf_pernet_unlock(pernet);
	return err;
}

static int empty_list(struct bloomnf_snapshot *next, struct bloomnf_list *list)
{
	struct bloomnf_entries *added = bloomnf_entries_alloc();

	if (!added)
		return -ENOMEM;

	list->set.added = added;
	memset(list->set.loaded, 0, sizeof(list->set.loaded));
	list->loaded_at = BLOOMNF_NEVER_LOADED;
	list->generation = next->generation;
	return 0;
}

static int discard(struct bloomnf_pernet *pernet, const char *name, bool keep_list,
		   struct netlink_ext_ack *extack)
{
	struct bloomnf_list *old = bloomnf_snapshot_find(bloomnf_locked_snapshot(pernet), name);
	struct bloomnf_snapshot *next;
	int err = 0;

	if (!old)
		return bloomnf_no_such_list(extack);
	next = bloomnf_transaction_begin(pernet, 0);
	if (!next)
		return -ENOMEM;

	if (keep_list)
		err = empty_list(next, bloomnf_snapshot_find(next, name));
	else
		bloomnf_snapshot_remove(next, bloomnf_snapshot_find(next, name));

	/* This is how memory is freed, so it must do without a new filter. */
	if (!err && bloomnf_transaction_rebuild(pernet, next, BLOOMNF_ROOM_TIGHT))
		bloomnf_prefilter_forget_set(next->prefilter, &old->set);
	return bloomnf_transaction_end(pernet, next, err);
}

/* Empties a list if @keep_list is set, and else destroys it. */
int bloomnf_discard(struct bloomnf_pernet *pernet, const char *name, bool keep_list,
		    struct netlink_ext_ack *extack)
{
	int err;

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	err = discard(pernet, name, keep_list, extack);
	bloomnf_pernet_unlock(pernet);
	return err;
}

int bloomnf_rebuild(struct bloomnf_pernet *pernet, u32 target_ppm)
{
	int err;

	if (mutex_lock_killable(&pernet->mutex))
		return -EINTR;
	target_ppm = target_ppm ?: bloomnf_locked_snapshot(pernet)->target_ppm;
	err = bloomnf_replace_prefilter(pernet, target_ppm, BLOOMNF_ROOM_TIGHT);
	bloomnf_pernet_unlock(pernet);
	return err;
}

int bloomnf_check_target(u32 target_ppm, struct netlink_ext_ack *extack)
{
	if (target_ppm && target_ppm <= BLOOMNF_MAX_FP_TARGET_PPM)
		return 0;

	NL_SET_ERR_MSG(extack, "the false-positive target must be from 1 to 500000 ppm");
	return -ERANGE;
}
