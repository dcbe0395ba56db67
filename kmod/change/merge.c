// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Merging
 *
 * An exact look-up makes a search for each index, and one for each list that is
 * in none. One index of all lists would be the fastest, but then reloading a
 * hundred entries would mean merging ten million again. So, as in an LSM tree,
 * a search is merged with the smaller ones only once they come to a sixteenth
 * of it. Lists of like size end up in one index, small lists that change often
 * in another, and over time merging costs in proportion to what has changed.
 *
 * A list that changes leaves its index, which keeps the old points but no longer
 * answers for them. An index is built again when those are a quarter of it.
 */
#include <linux/sizes.h>
#include <linux/slab.h>

#include "change/upkeep.h"

#define SIZE_RATIO 16

/* Merging this many points costs less than the transaction around it. */
#define FREE_POINTS SZ_16K

static bool is_stale(const struct bloomnf_search *search)
{
	return search->index && 4 * search->list_points <= 3 * search->index->list_points;
}

/* A stale index must not keep the memory that its successor, or a list, needs. */
static bool give_up_stale(struct bloomnf_snapshot *next, enum bloomnf_family family)
{
	const struct bloomnf_search *search;
	bool any = false;
	u32 id;

	bloomnf_for_each_search(search, next, family) {
		if (!is_stale(search))
			continue;
		for_each_set_bit(id, search->ids.bits, BLOOMNF_NR_IDS)
			bloomnf_snapshot_by_id(next, id)->index[family] = NULL;
		any = true;
	}
	return any;
}

/* How many of the searches, the smallest first, should become one. */
static u32 nr_to_merge(const struct bloomnf_snapshot *snapshot, enum bloomnf_family family)
{
	const struct bloomnf_search *search;
	u32 count = 0, i = 0;
	u64 smaller = 0;

	bloomnf_for_each_search(search, snapshot, family) {
		i++;
		if ((smaller &&
		     search->list_points <= max_t(u64, smaller * SIZE_RATIO, FREE_POINTS)) ||
		    is_stale(search))
			count = i;
		smaller += search->list_points;
	}
	return count;
}

bool bloomnf_merge_would_pay(const struct bloomnf_snapshot *snapshot)
{
	return nr_to_merge(snapshot, BLOOMNF_IPV4) || nr_to_merge(snapshot, BLOOMNF_IPV6);
}

static int merge_family(struct bloomnf_snapshot *next, enum bloomnf_family family,
			struct bloomnf_cursor *cursors, u64 *max_bytes)
{
	u32 nr_searches = nr_to_merge(next, family), count = 0, i, id;
	struct bloomnf_index *index;

	for (i = 0; i < nr_searches; i++)
		for_each_set_bit(id, next->searches[family][i].ids.bits, BLOOMNF_NR_IDS)
			cursors[count++] = (struct bloomnf_cursor){
				bloomnf_snapshot_by_id(next, id)->loaded[family], id
			};

	/* A list by itself is its own index. */
	index = count > 1 ? bloomnf_index_build(cursors, count, *max_bytes) : NULL;
	if (IS_ERR(index))
		return give_up_stale(next, family) ? -EAGAIN : PTR_ERR(index);

	*max_bytes -= min_t(u64, *max_bytes, index ? bloomnf_index_memory(index) : 0);
	for (i = 0; i < count; i++)
		bloomnf_snapshot_by_id(next, cursors[i].id)->index[family] = index;
	return 0;
}

/* Makes the merges that are due in a fresh clone. After a failure it is still valid, and
 * after -EAGAIN its commit will free memory for another try.
 */
int bloomnf_merge(struct bloomnf_snapshot *next, u64 max_bytes)
{
	struct bloomnf_cursor *cursors;
	enum bloomnf_family family;
	int err = 0;

	cursors = kvmalloc_array(next->nr_lists, sizeof(*cursors), GFP_KERNEL);
	if (!cursors)
		return -ENOMEM;

	bloomnf_for_each_family(family)
		err = merge_family(next, family, cursors, &max_bytes) ?: err;
	kvfree(cursors);
	return err;
}
