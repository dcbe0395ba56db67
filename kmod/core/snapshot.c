// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "core/snapshot.h"

struct bloomnf_snapshot bloomnf_empty_snapshot = {
	.target_ppm = BLOOMNF_DEFAULT_TARGET_PPM,
	.generation = 1,
};

struct bloomnf_list *bloomnf_snapshot_find(struct bloomnf_snapshot *snapshot, const char *name)
{
	struct bloomnf_list *list;

	bloomnf_for_each_list(list, snapshot)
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

/* Under the RCU read lock. */
size_t bloomnf_snapshot_memory(const struct bloomnf_snapshot *snapshot)
{
	const struct bloomnf_list *list;
	size_t bytes;

	if (!snapshot->prefilter)
		return 0;

	bytes = struct_size(snapshot, lists, snapshot->nr_lists) +
		bloomnf_prefilter_memory(snapshot->prefilter);
	bloomnf_for_each_list(list, snapshot)
		bytes += bloomnf_list_memory(list);
	return bytes;
}

/* Copies @snapshot, sharing all its parts, with space for @new_lists more. Not
 * under the memory cap, or a user who had reached it could not destroy a list.
 */
struct bloomnf_snapshot *bloomnf_snapshot_clone(const struct bloomnf_snapshot *snapshot,
						u32 new_lists)
{
	struct bloomnf_snapshot *next;

	next = kvmalloc(struct_size(next, lists, snapshot->nr_lists + new_lists), GFP_KERNEL);
	if (!next)
		return NULL;

	*next = *snapshot;
	memcpy(next->lists, snapshot->lists, flex_array_size(snapshot, lists, snapshot->nr_lists));
	return next;
}

/* Takes one of the spare places of a clone. Returns the list, or an ERR_PTR(). */
struct bloomnf_list *bloomnf_snapshot_create(struct bloomnf_snapshot *next, const char *name,
					     struct netlink_ext_ack *extack)
{
	struct bloomnf_list *list = &next->lists[next->nr_lists];
	int err;

	err = bloomnf_check_nr_lists(next->nr_lists + 1, extack);
	if (!err)
		err = bloomnf_list_init(list, name, extack);
	if (err)
		return ERR_PTR(err);

	list->generation = next->generation;
	next->nr_lists++;
	return list;
}

/* The list's parts must still belong to the published snapshot. */
void bloomnf_snapshot_remove(struct bloomnf_snapshot *next, struct bloomnf_list *list)
{
	*list = next->lists[--next->nr_lists];
}

static int list_cmp(const void *left, const void *right)
{
	const struct bloomnf_list *a = left, *b = right;
	bool a_allows = a->policy.action == BLOOMNF_ACTION_ALLOW;
	bool b_allows = b->policy.action == BLOOMNF_ACTION_ALLOW;

	return b_allows - a_allows ?: strcmp(a->name, b->name);
}

void bloomnf_snapshot_sort(struct bloomnf_snapshot *next)
{
	sort(next->lists, next->nr_lists, sizeof(next->lists[0]), list_cmp, NULL);
}

/* Frees @snapshot and the parts that @keep does not share. */
void bloomnf_snapshot_free(struct bloomnf_snapshot *snapshot, struct bloomnf_snapshot *keep)
{
	struct bloomnf_list *list;

	if (snapshot == &bloomnf_empty_snapshot)
		return;

	bloomnf_for_each_list(list, snapshot)
		bloomnf_list_release(list, bloomnf_snapshot_find(keep, list->name));
	if (snapshot->prefilter != keep->prefilter)
		bloomnf_prefilter_free(snapshot->prefilter);
	kvfree(snapshot);
}
