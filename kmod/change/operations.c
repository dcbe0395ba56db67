// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/sizes.h>

#include "change/follow.h"
#include "change/operations.h"
#include "change/revert.h"
#include "change/transaction.h"
#include "change/upkeep.h"
#include "change/widen.h"
#include "datapath/hooks.h"

/* Going through this many entries costs less than the transaction around it. */
#define FREE_ENTRIES SZ_16K

static bool meter_fits(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *next,
		       const struct bloomnf_list *list)
{
	s64 more = (s64)bloomnf_meter_size(list->policy.rule.limit) -
		   (s64)bloomnf_meter_memory(list->meter);

	return !bloomnf_policy_has_rule(&list->policy) || more <= 0 ||
	       more <= bloomnf_quota_left(&pernet->quota, next, false);
}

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

	err = change->revert_after ? bloomnf_prepare_undo(pernet, list, change) : 0;
	if (!err)
		err = bloomnf_list_set_policy(list, &change->policy, change->extack);
	if (!err && !meter_fits(pernet, next, list))
		err = -ENOSPC;
	if (!err)
		err = bloomnf_meet_needs(pernet, &list->policy, change->extack);
	if (!err)
		err = bloomnf_follow_networks(pernet, &list->policy);
	change->policy.to = list->policy;
	return err ? ERR_PTR(err) : list;
}

static int add_in_transaction(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 1);
	int err;

	if (IS_ERR(next))
		return PTR_ERR(next);

	err = PTR_ERR_OR_ZERO(edit_list(pernet, next, change));
	if (!err)
		err = bloomnf_quota_keep_restorable(bloomnf_locked_snapshot(pernet), next);
	if (!err && !next->prefilter)
		err = bloomnf_rebuild_prefilter(pernet, next, BLOOMNF_NO_HEADROOM);
	return bloomnf_transaction_end(pernet, next, change->batch.count ? change : NULL, err);
}

/* With an empty batch this only creates the list or changes its policy. */
int bloomnf_add(struct bloomnf_pernet *pernet, struct bloomnf_change *change)
{
	struct bloomnf_list *list;
	int err;

	if (mutex_lock_killable(&pernet->edit_mutex))
		return -EINTR;
	list = bloomnf_snapshot_find(bloomnf_locked_snapshot(pernet), change->name);
	/* A revert may be destroying the list, and would take the new entries with it. */
	if (!list || change->revert_after || bloomnf_list_is_unconfirmed(list) ||
	    bloomnf_policy_would_change(&list->policy, &change->policy)) {
		mutex_unlock(&pernet->edit_mutex);
		return add_in_transaction(pernet, change);
	}

	change->policy.to = list->policy;
	err = bloomnf_edit_reserve(pernet, bloomnf_locked_snapshot(pernet), list, change);
	if (!err) {
		change->changed = bloomnf_edit_add(pernet, list, &change->batch);
		bloomnf_widen_added(pernet, list, &change->batch);
	}
	bloomnf_unlock_and_schedule(pernet);
	return err;
}

/* After a change of @size ranges, a prefilter that fits is worth its cost if that is at most
 * three times the change's. Otherwise, or after a failure, a commit updates the live one.
 */
static int rebuild_if_cheap(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next, u64 size)
{
	const struct bloomnf_list *list;
	u64 total = 0;

	bloomnf_for_each_list(list, next)
		total += bloomnf_list_nr_loaded(list) + READ_ONCE(list->added->count);
	if (next->prefilter && total > max_t(u64, 3 * size, FREE_ENTRIES))
		return 0;
	return bloomnf_rebuild_prefilter(pernet, next, BLOOMNF_NO_HEADROOM);
}

static int replace_loaded(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			  struct bloomnf_list *staged, struct bloomnf_change *change)
{
	struct bloomnf_list *list = edit_list(pernet, next, change);
	enum bloomnf_family family;
	bool grows;
	u32 size;
	int err;

	if (IS_ERR(list))
		return PTR_ERR(list);

	if (change->revert_after)
		bloomnf_undo_keep_loaded(list);
	grows = bloomnf_list_loaded_memory(staged) > bloomnf_list_loaded_memory(list);
	size = max(bloomnf_list_nr_loaded(list), bloomnf_list_nr_loaded(staged));
	bloomnf_for_each_family(family) {
		bloomnf_snapshot_set_loaded(next, list, family, staged->loaded[family]);
		staged->loaded[family] = NULL;
	}
	list->owner = staged->owner;
	list->loaded_at = staged->loaded_at;
	if (list->loaded_at == BLOOMNF_NEVER_LOADED)
		list->loaded_at = ktime_get_boottime_ns();
	if (grows && bloomnf_quota_left(&pernet->quota, next, bloomnf_list_allows(list)) < 0)
		return -ENOSPC;
	if (bloomnf_quota_keep_restorable(bloomnf_locked_snapshot(pernet), next))
		return -ENOSPC;

	err = rebuild_if_cheap(pernet, next, size);
	/* A list that grows must fit with its keys. */
	if (grows && !bloomnf_list_allows(list) &&
	    (err == -ENOSPC || bloomnf_quota_left(&pernet->quota, next, false) < 0))
		return -ENOSPC;
	return next->prefilter ? 0 : err;
}

/* Whether the list @name would be an allow list after @change, as things stand. */
bool bloomnf_would_allow(struct bloomnf_pernet *pernet, const char *name,
			 const struct bloomnf_policy_change *change)
{
	const struct bloomnf_list *list;
	bool allows;

	if (change->set_action)
		return change->to.action == BLOOMNF_ACTION_ALLOW;

	rcu_read_lock();
	list = bloomnf_snapshot_find(rcu_dereference(pernet->snapshot), name);
	allows = list ? bloomnf_list_allows(list) : !strcmp(name, BLOOMNF_ALLOW_LIST);
	rcu_read_unlock();
	return allows;
}

/* Fills in the name and policy of @change itself. The caller ends the load. */
int bloomnf_commit(struct bloomnf_pernet *pernet, struct bloomnf_load *load,
		   struct bloomnf_change *change)
{
	struct bloomnf_snapshot *next;
	int err;

	err = bloomnf_load_seal(load, change->extack);
	if (err)
		return err;
	if (load->list.added->count) {
		NL_SET_ERR_MSG(change->extack, "only restore takes a load with added entries");
		return -EINVAL;
	}
	change->name = load->list.name;
	change->policy = load->policy;

	next = bloomnf_transaction_begin(pernet, 1);
	if (IS_ERR(next))
		return PTR_ERR(next);
	return bloomnf_transaction_end(pernet, next, NULL,
				       replace_loaded(pernet, next, &load->list, change));
}

/* The staged lists get a new table, so that they take the old ones' place in one step. */
static int replace_lists(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			 struct list_head *loads, struct netlink_ext_ack *extack)
{
	struct bloomnf_list *list;
	struct bloomnf_load *load;
	int err;

	next->restores++;
	next->nr_lists = 0;
	next->prefilter = NULL;
	if (next->table == bloomnf_locked_snapshot(pernet)->table &&
	    bloomnf_snapshot_new_table(next))
		return -ENOMEM;

	list_for_each_entry(load, loads, node) {
		if (bloomnf_snapshot_find(next, load->list.name)) {
			NL_SET_ERR_MSG(extack, "two staged lists have the same name");
			return -EINVAL;
		}
		list = &next->lists[next->nr_lists];
		*list = load->list;
		memset(&load->list, 0, sizeof(load->list));
		list->id = next->nr_lists++;
		list->generation = next->generation;
		bloomnf_entries_link(list->widened, next->table, list->id);
		err = bloomnf_entries_link(list->added, next->table, list->id);
		if (!err)
			err = bloomnf_meet_needs(pernet, &list->policy, extack);
		if (!err)
			err = bloomnf_follow_networks(pernet, &list->policy);
		if (err)
			return err;
		mutex_lock(&pernet->edit_mutex);
		bloomnf_widen_list(pernet, list);
		mutex_unlock(&pernet->edit_mutex);
	}
	return bloomnf_rebuild_prefilter(pernet, next, BLOOMNF_NO_HEADROOM);
}

/* The caller ends the loads. */
int bloomnf_restore(struct bloomnf_pernet *pernet, struct list_head *loads, u32 target_ppm,
		    struct netlink_ext_ack *extack)
{
	struct bloomnf_snapshot *next;
	struct bloomnf_load *load;
	bool has_allow = false;
	u32 nr_lists = 0;
	int err;

	list_for_each_entry(load, loads, node) {
		has_allow |= !strcmp(load->list.name, BLOOMNF_ALLOW_LIST);
		err = bloomnf_check_nr_lists(++nr_lists, has_allow, extack);
		if (!err)
			err = bloomnf_load_seal(load, extack);
		if (!err)
			err = bloomnf_list_set_policy(&load->list, &load->policy, extack);
		if (err)
			return err;
	}

	next = bloomnf_transaction_begin(pernet, nr_lists);
	if (IS_ERR(next))
		return PTR_ERR(next);
	next->target_ppm = target_ppm ?: next->target_ppm;
	return bloomnf_transaction_end(pernet, next, NULL,
				       replace_lists(pernet, next, loads, extack));
}

static int discard_in_transaction(struct bloomnf_pernet *pernet, const char *name, bool keep_list,
				  struct netlink_ext_ack *extack)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	enum bloomnf_family family;
	struct bloomnf_list *list;
	u32 size;

	if (IS_ERR(next))
		return PTR_ERR(next);
	list = bloomnf_snapshot_find(next, name);
	if (!list)
		return bloomnf_transaction_end(pernet, next, NULL, bloomnf_no_such_list(extack));

	size = bloomnf_list_nr_loaded(list);
	if (keep_list) {
		mutex_lock(&pernet->edit_mutex);
		bloomnf_edit_clear(pernet, list);
		bloomnf_widen_list(pernet, list);
		mutex_unlock(&pernet->edit_mutex);
		list->loaded_at = BLOOMNF_NEVER_LOADED;
		list->owner = (struct bloomnf_owner){};
		bloomnf_for_each_family(family)
			bloomnf_snapshot_set_loaded(next, list, family, NULL);
	} else {
		bloomnf_snapshot_remove(next, list);
	}
	rebuild_if_cheap(pernet, next, size);
	return bloomnf_transaction_end(pernet, next, NULL, 0);
}

/* Empties a list if @keep_list is set, and else destroys it. */
int bloomnf_discard(struct bloomnf_pernet *pernet, const char *name, bool keep_list,
		    struct netlink_ext_ack *extack)
{
	struct bloomnf_list *list;
	bool in_place;

	if (mutex_lock_killable(&pernet->edit_mutex))
		return -EINTR;
	list = bloomnf_snapshot_find(bloomnf_locked_snapshot(pernet), name);
	in_place = list && keep_list && list->loaded_at == BLOOMNF_NEVER_LOADED &&
		   !*list->owner.name && !bloomnf_list_nr_loaded(list) &&
		   list->added->count <= BLOOMNF_EDIT_CHUNK && !list->widened->count;
	if (in_place)
		bloomnf_edit_clear(pernet, list);
	bloomnf_unlock_and_schedule(pernet);
	return in_place ? 0 : discard_in_transaction(pernet, name, keep_list, extack);
}

/* Also makes the merges that are due, as far as there is memory. */
int bloomnf_rebuild(struct bloomnf_pernet *pernet, u32 target_ppm)
{
	struct bloomnf_snapshot *next = bloomnf_transaction_begin(pernet, 0);
	int err;

	if (IS_ERR(next))
		return PTR_ERR(next);
	next->generation--;
	next->target_ppm = target_ppm ?: next->target_ppm;
	err = bloomnf_rebuild_prefilter(pernet, next, BLOOMNF_NO_HEADROOM);
	if (!err)
		bloomnf_merge(next, bloomnf_quota_spare(&pernet->quota, next));
	return bloomnf_transaction_end(pernet, next, NULL, err);
}

int bloomnf_check_target(u32 target_ppm, struct netlink_ext_ack *extack)
{
	if (target_ppm && target_ppm <= BLOOMNF_MAX_FP_TARGET_PPM)
		return 0;

	NL_SET_ERR_MSG(extack, "the false-positive target must be from 1 to 500000 ppm");
	return -ERANGE;
}
