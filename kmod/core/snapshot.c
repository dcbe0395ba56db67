// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "core/snapshot.h"

struct bloomnf_view bloomnf_unused_view = {
	.target_ppm = BLOOMNF_DEFAULT_TARGET_PPM,
	.generation = 1,
};

struct bloomnf_list *bloomnf_view_find(struct bloomnf_view *view, const char *name)
{
	struct bloomnf_list *list;

	bloomnf_for_each_list(list, view)
		if (!strcmp(list->name, name))
			return list;
	return NULL;
}

int bloomnf_no_such_list(struct netlink_ext_ack *extack)
{
	NL_SET_ERR_MSG(extack, "there is no such list");
	return -ENOENT;
}

int bloomnf_check_nr_lists(u32 nr_lists, struct netlink_ext_ack *extack)
{
	if (nr_lists <= BLOOMNF_MAX_LISTS)
		return 0;

	NL_SET_ERR_MSG(extack, "a namespace is limited to 256 lists");
	return -ENOSPC;
}

static bool is_allowed(const struct bloomnf_view *view, const struct bloomnf_prefix *host,
		       const char *interface)
{
	const struct bloomnf_list *list;

	bloomnf_for_each_list(list, view)
		if (list->policy.action == BLOOMNF_ACTION_ALLOW &&
		    bloomnf_policy_covers(&list->policy, interface) &&
		    bloomnf_list_holds(list, host->family, host->addr))
			return true;
	return false;
}

/* Whether @host is dropped on at least one interface. Under the RCU read lock. */
bool bloomnf_view_blocks(const struct bloomnf_view *view, const struct bloomnf_prefix *host)
{
	const struct bloomnf_list *list;
	u32 i;

	bloomnf_for_each_list(list, view) {
		if (list->policy.action != BLOOMNF_ACTION_DROP ||
		    !bloomnf_list_holds(list, host->family, host->addr))
			continue;
		/* The empty name stands for an interface that no list names. */
		if (!list->policy.nr_interfaces && !is_allowed(view, host, ""))
			return true;
		for (i = 0; i < list->policy.nr_interfaces; i++)
			if (!is_allowed(view, host, list->policy.interfaces[i]))
				return true;
	}
	return false;
}

/* Under the RCU read lock. */
size_t bloomnf_view_memory(const struct bloomnf_view *view)
{
	const struct bloomnf_list *list;
	size_t bytes;

	if (!view->filter)
		return 0;

	bytes = struct_size(view, lists, view->nr_lists) + bloomnf_filter_memory(view->filter);
	bloomnf_for_each_list(list, view)
		bytes += bloomnf_list_memory(list);
	return bytes;
}

/* Copies @view, sharing all its parts, with space for @new_lists more. Not
 * under the memory cap, or a user who had reached it could not destroy a list.
 */
struct bloomnf_view *bloomnf_view_draft(const struct bloomnf_view *view, u32 new_lists)
{
	struct bloomnf_view *draft;

	draft = kvmalloc(struct_size(draft, lists, view->nr_lists + new_lists), GFP_KERNEL);
	if (!draft)
		return NULL;

	*draft = *view;
	memcpy(draft->lists, view->lists, flex_array_size(view, lists, view->nr_lists));
	return draft;
}

/* Takes one of the draft's spare places. Returns the list, or an ERR_PTR(). */
struct bloomnf_list *bloomnf_view_create(struct bloomnf_view *draft, const char *name,
					 struct netlink_ext_ack *extack)
{
	struct bloomnf_list *list = &draft->lists[draft->nr_lists];
	int err;

	err = bloomnf_check_nr_lists(draft->nr_lists + 1, extack);
	if (!err)
		err = bloomnf_list_init(list, name, extack);
	if (err)
		return ERR_PTR(err);

	list->generation = draft->generation;
	draft->nr_lists++;
	return list;
}

/* The list's parts must still belong to the published view. */
void bloomnf_view_remove(struct bloomnf_view *draft, struct bloomnf_list *list)
{
	*list = draft->lists[--draft->nr_lists];
}

static int list_cmp(const void *left, const void *right)
{
	const struct bloomnf_list *a = left, *b = right;
	bool a_allows = a->policy.action == BLOOMNF_ACTION_ALLOW;
	bool b_allows = b->policy.action == BLOOMNF_ACTION_ALLOW;

	return b_allows - a_allows ?: strcmp(a->name, b->name);
}

void bloomnf_view_sort(struct bloomnf_view *draft)
{
	sort(draft->lists, draft->nr_lists, sizeof(draft->lists[0]), list_cmp, NULL);
}

/* Frees @view and the parts that @heir does not share. That retires an old view
 * and abandons a draft alike.
 */
void bloomnf_view_free(struct bloomnf_view *view, struct bloomnf_view *heir)
{
	struct bloomnf_list *list;

	if (view == &bloomnf_unused_view)
		return;

	bloomnf_for_each_list(list, view)
		bloomnf_list_release(list, bloomnf_view_find(heir, list->name));
	if (view->filter != heir->filter)
		bloomnf_filter_free(view->filter);
	kvfree(view);
}
