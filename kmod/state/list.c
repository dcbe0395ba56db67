// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "state/list.h"

static bool name_is_valid(const char *name)
{
	size_t i;

	for (i = 0; name[i]; i++)
		if (!(isascii(name[i]) && isalnum(name[i])) && !(i && strchr("_.-", name[i])))
			return false;
	return i && i <= BLOOMNF_MAX_NAME_LEN;
}

/* On failure @list holds nothing. */
int bloomnf_list_init(struct bloomnf_list *list, const char *name, struct netlink_ext_ack *extack)
{
	if (!name_is_valid(name)) {
		NL_SET_ERR_MSG(extack, "a list name must match [A-Za-z0-9][A-Za-z0-9_.-]{0,62}");
		return -EINVAL;
	}

	*list = (struct bloomnf_list){ .loaded_at = BLOOMNF_NEVER_LOADED };
	strscpy(list->name, name, sizeof(list->name));
	if (!strcmp(name, BLOOMNF_ALLOW_LIST))
		list->policy.action = BLOOMNF_ACTION_ALLOW;

	list->added = bloomnf_entries_alloc();
	list->widened = bloomnf_entries_alloc();
	list->counters = bloomnf_counters_alloc();
	list->top = bloomnf_top_alloc(BLOOMNF_SMALL_TOP);
	if (!list->added || !list->widened || !list->counters || !list->top) {
		bloomnf_list_release(list, NULL);
		memset(list, 0, sizeof(*list));
		return -ENOMEM;
	}
	return 0;
}

int bloomnf_list_set_owner(struct bloomnf_list *list, const char *name, u64 version,
			   struct netlink_ext_ack *extack)
{
	if (!name_is_valid(name)) {
		NL_SET_ERR_MSG(extack, "an owner must match [A-Za-z0-9][A-Za-z0-9_.-]{0,62}");
		return -EINVAL;
	}

	strscpy(list->owner.name, name, sizeof(list->owner.name));
	list->owner.version = version;
	return 0;
}

static void undo_free(struct bloomnf_undo *undo)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		bloomnf_ranges_put(undo->loaded[family]);
	bloomnf_protected_put(undo->policy.protected);
	bloomnf_meter_put(undo->meter);
	kfree(undo);
}

/* Frees the parts that @keep, another copy of the list or NULL, does not share. */
void bloomnf_list_release(struct bloomnf_list *list, const struct bloomnf_list *keep)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		if (!keep || keep->loaded[family] != list->loaded[family])
			bloomnf_ranges_put(list->loaded[family]);
	if (!keep || keep->added != list->added) {
		bloomnf_entries_put(list->added);
		bloomnf_entries_put(list->widened);
	}
	if (!keep || keep->policy.protected != list->policy.protected)
		bloomnf_protected_put(list->policy.protected);
	if (!keep || keep->counters != list->counters)
		free_percpu(list->counters);
	if (!keep || keep->top != list->top)
		bloomnf_top_free(list->top);
	if (!keep || keep->meter != list->meter)
		bloomnf_meter_put(list->meter);
	if (list->undo && (!keep || keep->undo != list->undo))
		undo_free(list->undo);
}

/* On failure the list must not be published. */
int bloomnf_list_set_policy(struct bloomnf_list *list, const struct bloomnf_policy_change *change,
			    struct netlink_ext_ack *extack)
{
	struct bloomnf_policy *policy = &list->policy;

	if (change->set_protected)
		bloomnf_protected_get(change->to.protected);
	bloomnf_policy_apply(policy, change);
	if (policy->action != BLOOMNF_ACTION_ALLOW && !strcmp(list->name, BLOOMNF_ALLOW_LIST)) {
		NL_SET_ERR_MSG(extack, "the list named allow always has the action allow");
		return -EINVAL;
	}
	if (policy->action == BLOOMNF_ACTION_ALLOW && bloomnf_policy_has_rule(policy)) {
		NL_SET_ERR_MSG(extack, "an allow list cannot have automatic entries");
		return -EINVAL;
	}
	if (policy->action == BLOOMNF_ACTION_MARK && !policy->mark) {
		NL_SET_ERR_MSG(extack, "the action mark needs a mark other than 0");
		return -EINVAL;
	}
	return 0;
}

/* Entries that are there already need no @max_bytes. */
int bloomnf_list_reserve(const struct bloomnf_list *list, struct bloomnf_batch *batch,
			 s64 max_bytes, struct netlink_ext_ack *extack)
{
	int err;

	batch->max_bytes = max_t(s64, max_bytes, 0);
	batch->urgent = bloomnf_list_allows(list);
	err = bloomnf_entries_reserve(list->added, batch);
	if (err != -E2BIG)
		return err;

	NL_SET_ERR_MSG(extack, "a list is limited to 100000000 added entries");
	return -ENOSPC;
}

/* Whether a revert would destroy the list. One that an unconfirmed change has made stays for the
 * sake of what it has been given since, unless it has no confirmed policy to go back to.
 */
bool bloomnf_list_is_unconfirmed(const struct bloomnf_list *list)
{
	const struct bloomnf_undo *undo = list->undo;

	if (!undo || !undo->created)
		return false;
	if (undo->created_with_policy)
		return true;
	return (undo->has_loaded ? undo->loaded_at : list->loaded_at) == BLOOMNF_NEVER_LOADED &&
	       READ_ONCE(list->added->count) == READ_ONCE(list->added->rollbacks.nr_new);
}

/* Under the RCU read lock. What lists share is left out. */
size_t bloomnf_list_memory(const struct bloomnf_list *list)
{
	return bloomnf_list_loaded_memory(list) + READ_ONCE(list->added->bytes) +
	       READ_ONCE(list->widened->bytes) + bloomnf_protected_memory(list->policy.protected) +
	       2 * kmalloc_size_roundup(sizeof(*list->added)) + bloomnf_top_memory(list->top) +
	       bloomnf_meter_memory(list->meter) +
	       num_possible_cpus() * sizeof(struct bloomnf_counters);
}
