// SPDX-License-Identifier: GPL-2.0
/* Keeping the prefilter in step with the lists of a transaction. */
#include <linux/random.h>
#include <linux/slab.h>

#include "change/edit.h"
#include "change/upkeep.h"

/* Takes long, and no lock: only a transaction can replace a loaded part. */
static struct bloomnf_prefilter *build_from_loaded(const struct bloomnf_snapshot *next,
						   struct bloomnf_demand added, u64 max_bytes)
{
	struct bloomnf_prefilter_params params = { .added = added,
						   .target_ppm = next->target_ppm,
						   .max_bytes = max_bytes };
	struct bloomnf_prefilter *filter;
	const struct bloomnf_list *list;
	enum bloomnf_family family;

	params.loaded = kmalloc_array(next->nr_lists * BLOOMNF_FAMILIES, sizeof(*params.loaded),
				      GFP_KERNEL);
	if (!params.loaded)
		return ERR_PTR(-ENOMEM);

	bloomnf_for_each_list(list, next)
		bloomnf_for_each_family(family)
			if (list->loaded[family])
				params.loaded[params.nr_loaded++] = list->loaded[family];
	get_random_bytes(&params.salt, sizeof(params.salt));
	filter = bloomnf_prefilter_build(&params);
	kfree(params.loaded);
	return filter;
}

/* Whatever is added behind the walk reaches the next prefilter by itself. */
static void add_entry(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		      struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);

	bloomnf_prefilter_add(pernet->next_prefilter, prefix.family, bloomnf_prefix_range(&prefix));
}

/* A snapshot cannot do without one. A later one may take what the present one will free. */
static u64 memory_for_prefilter(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *next)
{
	if (!next->prefilter)
		return U64_MAX;
	return bloomnf_prefilter_memory(next->prefilter) +
	       max_t(s64, bloomnf_quota_left(&pernet->quota, next, false), 0);
}

/* Gives @next a prefilter of its own, with a new salt. At most once a transaction. */
int bloomnf_rebuild_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
			      enum bloomnf_headroom headroom)
{
	struct bloomnf_prefilter *filter;
	const struct bloomnf_list *list;
	struct bloomnf_demand added;
	u64 keys;

	mutex_lock(&pernet->edit_mutex);
	added = next->table->demand;
	mutex_unlock(&pernet->edit_mutex);
	keys = added.keys;
	added.keys *= headroom;

	filter = build_from_loaded(next, added, memory_for_prefilter(pernet, next));
	if (IS_ERR(filter)) {
		atomic64_inc(&pernet->rebuild_failures);
		return PTR_ERR(filter);
	}

	mutex_lock(&pernet->edit_mutex);
	/* Bits for what has gone meanwhile are wasted like those of stale keys. */
	atomic64_set(&filter->stale_keys, keys - min(keys, next->table->demand.keys));
	pernet->next_prefilter = filter;
	bloomnf_for_each_list(list, next) {
		bloomnf_edit_walk(pernet, list, list->added, add_entry);
		bloomnf_edit_walk(pernet, list, list->widened, add_entry);
	}
	memset(filter->drift, 0, sizeof(filter->drift));
	mutex_unlock(&pernet->edit_mutex);

	next->prefilter = filter;
	next->rebuilds++;
	return 0;
}

/* Adds the ranges that only @new has, and forgets those that only @old has. */
static void apply_difference(struct bloomnf_pernet *pernet, struct bloomnf_prefilter *filter,
			     enum bloomnf_family family, const struct bloomnf_ranges *old,
			     const struct bloomnf_ranges *new)
{
	struct bloomnf_position old_pos = {}, new_pos = {};
	struct bloomnf_range gone, come;
	bool has_gone, has_come;

	if (old == new)
		return;

	has_gone = bloomnf_ranges_next(old, family, &old_pos, &gone);
	has_come = bloomnf_ranges_next(new, family, &new_pos, &come);
	while (has_gone || has_come) {
		if (has_gone && has_come && bloomnf_range_equal(gone, come)) {
			has_gone = bloomnf_ranges_next(old, family, &old_pos, &gone);
			has_come = bloomnf_ranges_next(new, family, &new_pos, &come);
		} else if (!has_come || (has_gone && bloomnf_addr_below(gone.first, come.first))) {
			bloomnf_prefilter_forget(filter, family, gone);
			has_gone = bloomnf_ranges_next(old, family, &old_pos, &gone);
		} else {
			bloomnf_prefilter_add(filter, family, come);
			has_come = bloomnf_ranges_next(new, family, &new_pos, &come);
		}
		bloomnf_edit_step(pernet);
	}
}

/* If @next, which is compiled, shares the live prefilter, brings that up to date with its
 * loaded parts. Cannot fail, and changes no verdict.
 */
void bloomnf_update_prefilter(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next)
{
	struct bloomnf_snapshot *now = bloomnf_locked_snapshot(pernet);
	const struct bloomnf_list *old, *new;
	enum bloomnf_family family;
	u32 id;

	if (next->prefilter != now->prefilter)
		return;

	mutex_lock(&pernet->edit_mutex);
	for (id = 0; id < BLOOMNF_NR_IDS; id++) {
		old = bloomnf_snapshot_by_id(now, id);
		new = bloomnf_snapshot_by_id(next, id);
		bloomnf_for_each_family(family)
			apply_difference(pernet, next->prefilter, family,
					 old ? old->loaded[family] : NULL,
					 new ? new->loaded[family] : NULL);
	}
	mutex_unlock(&pernet->edit_mutex);
}
