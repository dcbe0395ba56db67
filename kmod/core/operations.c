// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "core/operations.h"

/* Finds or creates the list in @draft, and changes its policy. */
static struct bloomnf_list *edit_list(struct bloomnf_blocklist *blocklist,
				      struct bloomnf_view *draft, struct bloomnf_change *change)
{
	struct bloomnf_list *list = bloomnf_view_find(draft, change->name);
	int err;

	change->created = !list;
	if (!list)
		list = bloomnf_view_create(draft, change->name, change->extack);
	if (IS_ERR(list))
		return list;

	err = bloomnf_list_set_policy(list, &change->policy, change->extack);
	if (!err)
		err = bloomnf_attach(blocklist);
	change->result = list->policy;
	return err ? ERR_PTR(err) : list;
}

/* The entries come into force only after this, so never under the old policy. */
static int reserve_in_new_view(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_view *draft = bloomnf_draft_change(blocklist, 1);
	struct bloomnf_list *list;
	int err;

	if (!draft)
		return -ENOMEM;

	list = edit_list(blocklist, draft, change);
	err = PTR_ERR_OR_ZERO(list);
	if (!err && !draft->filter)
		err = bloomnf_refilter(blocklist, draft, BLOOMNF_ROOM_TIGHT);
	if (!err)
		err = bloomnf_list_reserve(list, &change->batch, change->extack);
	return bloomnf_conclude(blocklist, draft, err);
}

static void activate(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_view *view = bloomnf_locked_view(blocklist);
	struct bloomnf_list *list = bloomnf_view_find(view, change->name);
	u32 i;

	change->result = list->policy;
	if (!change->batch.count)
		return;

	bloomnf_begin_edit(blocklist, list, true);
	for (i = 0; i < change->batch.count; i++) {
		bloomnf_filter_add(view->filter, &change->batch.prefixes[i]);
		cond_resched();
	}
	change->changed = bloomnf_entries_activate(list->added, &change->batch,
						   ktime_get_boottime_ns());
	bloomnf_end_edit(blocklist);
}

/* With an empty batch this only creates the list or changes its policy. */
int bloomnf_add(struct bloomnf_blocklist *blocklist, struct bloomnf_change *change)
{
	struct bloomnf_list *list;
	int err;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	list = bloomnf_view_find(bloomnf_locked_view(blocklist), change->name);
	if (!list || bloomnf_policy_would_change(&list->policy, &change->policy))
		err = reserve_in_new_view(blocklist, change);
	else
		err = bloomnf_list_reserve(list, &change->batch, change->extack);
	if (!err)
		activate(blocklist, change);
	mutex_unlock(&blocklist->mutex);
	return err;
}

static int commit_to_draft(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft,
			   struct bloomnf_list *staged, struct bloomnf_change *change)
{
	struct bloomnf_list *list = edit_list(blocklist, draft, change);

	if (IS_ERR(list))
		return PTR_ERR(list);

	memcpy(list->loaded, staged->loaded, sizeof(list->loaded));
	memset(staged->loaded, 0, sizeof(staged->loaded));
	list->generation = draft->generation;
	list->loaded_at = staged->loaded_at;
	if (list->loaded_at == BLOOMNF_NEVER_LOADED)
		list->loaded_at = ktime_get_boottime_ns();
	return bloomnf_refilter(blocklist, draft, BLOOMNF_ROOM_TIGHT);
}

/* Fills in the request half of @change itself. The caller ends the load. */
int bloomnf_commit(struct bloomnf_blocklist *blocklist, struct bloomnf_load *load,
		   struct bloomnf_change *change)
{
	struct bloomnf_view *draft;
	int err;

	if (load->list.added->count) {
		NL_SET_ERR_MSG(change->extack, "only restore takes a load with added entries");
		return -EINVAL;
	}
	err = bloomnf_load_seal(load, change->extack);
	if (err)
		return err;
	change->name = load->list.name;
	change->policy = load->policy;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	draft = bloomnf_draft_change(blocklist, 1);
	err = draft ? commit_to_draft(blocklist, draft, &load->list, change) : -ENOMEM;
	bloomnf_conclude(blocklist, draft, err);
	mutex_unlock(&blocklist->mutex);
	return err;
}

static int restore_to_draft(struct bloomnf_blocklist *blocklist, struct bloomnf_view *draft,
			    struct list_head *loads, u32 target_ppm, struct netlink_ext_ack *extack)
{
	struct bloomnf_load *load;
	int err;

	draft->target_ppm = target_ppm ?: draft->target_ppm;
	draft->nr_lists = 0;
	list_for_each_entry(load, loads, node) {
		if (bloomnf_view_find(draft, load->list.name)) {
			NL_SET_ERR_MSG(extack, "two staged lists have the same name");
			return -EINVAL;
		}
		load->list.generation = draft->generation;
		draft->lists[draft->nr_lists++] = load->list;
		memset(&load->list, 0, sizeof(load->list));
	}

	err = draft->nr_lists ? bloomnf_attach(blocklist) : 0;
	return err ?: bloomnf_refilter(blocklist, draft, BLOOMNF_ROOM_TIGHT);
}

/* The caller ends the loads. */
int bloomnf_restore(struct bloomnf_blocklist *blocklist, struct list_head *loads, u32 target_ppm,
		    struct netlink_ext_ack *extack)
{
	struct bloomnf_view *draft;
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

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	draft = bloomnf_draft_change(blocklist, nr_lists);
	err = draft ? restore_to_draft(blocklist, draft, loads, target_ppm, extack) : -ENOMEM;
	bloomnf_conclude(blocklist, draft, err);
	mutex_unlock(&blocklist->mutex);
	return err;
}

static int empty_list(struct bloomnf_view *draft, struct bloomnf_list *list)
{
	struct bloomnf_entries *added = bloomnf_entries_alloc();

	if (!added)
		return -ENOMEM;

	list->added = added;
	memset(list->loaded, 0, sizeof(list->loaded));
	list->loaded_at = BLOOMNF_NEVER_LOADED;
	list->generation = draft->generation;
	return 0;
}

static int discard(struct bloomnf_blocklist *blocklist, const char *name, bool keep_list,
		   struct netlink_ext_ack *extack)
{
	struct bloomnf_list *old = bloomnf_view_find(bloomnf_locked_view(blocklist), name);
	struct bloomnf_view *draft;
	int err = 0;

	if (!old)
		return bloomnf_no_such_list(extack);
	draft = bloomnf_draft_change(blocklist, 0);
	if (!draft)
		return -ENOMEM;

	if (keep_list)
		err = empty_list(draft, bloomnf_view_find(draft, name));
	else
		bloomnf_view_remove(draft, bloomnf_view_find(draft, name));

	/* This is how memory is freed, so it must do without a new filter. */
	if (!err && bloomnf_refilter(blocklist, draft, BLOOMNF_ROOM_TIGHT))
		bloomnf_filter_forget_list(draft->filter, old);
	return bloomnf_conclude(blocklist, draft, err);
}

int bloomnf_flush(struct bloomnf_blocklist *blocklist, const char *name,
		  struct netlink_ext_ack *extack)
{
	int err;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	err = discard(blocklist, name, true, extack);
	mutex_unlock(&blocklist->mutex);
	return err;
}

int bloomnf_destroy(struct bloomnf_blocklist *blocklist, const char *name,
		    struct netlink_ext_ack *extack)
{
	int err;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	err = discard(blocklist, name, false, extack);
	mutex_unlock(&blocklist->mutex);
	return err;
}

int bloomnf_rebuild(struct bloomnf_blocklist *blocklist, u32 target_ppm)
{
	int err;

	if (mutex_lock_killable(&blocklist->mutex))
		return -EINTR;
	target_ppm = target_ppm ?: bloomnf_locked_view(blocklist)->target_ppm;
	err = bloomnf_replace_filter(blocklist, target_ppm, BLOOMNF_ROOM_TIGHT);
	mutex_unlock(&blocklist->mutex);
	return err;
}

int bloomnf_check_target(u32 target_ppm, struct netlink_ext_ack *extack)
{
	if (target_ppm && target_ppm <= BLOOMNF_MAX_FP_TARGET_PPM)
		return 0;

	NL_SET_ERR_MSG(extack, "the false-positive target must be from 1 to 500000 ppm");
	return -ERANGE;
}
