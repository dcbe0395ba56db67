// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>
#include <linux/slab.h>

#include "core/transaction.h"

/* Returns the clone to edit, with room for @new_lists more, or NULL. */
struct bloomnf_snapshot *bloomnf_transaction_begin(struct bloomnf_pernet *pernet, u32 new_lists)
{
	struct bloomnf_snapshot *next;

	next = bloomnf_snapshot_clone(bloomnf_locked_snapshot(pernet), new_lists);
	if (next)
		next->generation++;
	return next;
}

static struct bloomnf_prefilter *build_prefilter(const struct bloomnf_snapshot *next,
						 enum bloomnf_room room)
{
	struct bloomnf_set *sets = kmalloc_array(next->nr_lists, sizeof(*sets), GFP_KERNEL);
	struct bloomnf_prefilter *filter;
	struct bloomnf_salt salt;
	u32 i;

	if (!sets)
		return ERR_PTR(-ENOMEM);

	for (i = 0; i < next->nr_lists; i++)
		sets[i] = next->lists[i].set;
	get_random_bytes(&salt, sizeof(salt));
	filter = bloomnf_prefilter_build(sets, next->nr_lists, next->target_ppm, room, &salt);
	kfree(sets);
	return filter;
}

/* Gives @next a prefilter of its own, with a new salt. At most once a transaction. */
int bloomnf_transaction_rebuild(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next,
				enum bloomnf_room room)
{
	struct bloomnf_prefilter *filter = build_prefilter(next, room);
	u64 sums[BLOOMNF_NR_COUNTERS];

	if (IS_ERR(filter)) {
		atomic64_inc(&pernet->rebuild_failures);
		return PTR_ERR(filter);
	}

	bloomnf_counters_sum(pernet->counters, sums);
	next->probes_before = sums[BLOOMNF_PROBES];
	next->false_positives_before = sums[BLOOMNF_FALSE_POSITIVES];
	next->prefilter = filter;
	next->rebuilds++;
	return 0;
}

/* Commits, or aborts if @err is set; @next may then be NULL. Returns @err. */
int bloomnf_transaction_end(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next, int err)
{
	struct bloomnf_snapshot *old = bloomnf_locked_snapshot(pernet);

	if (err) {
		if (next)
			bloomnf_snapshot_free(next, old);
		return err;
	}

	bloomnf_snapshot_sort(next);
	rcu_assign_pointer(pernet->snapshot, next);
	if (old != &bloomnf_empty_snapshot)
		synchronize_rcu();
	bloomnf_snapshot_free(old, next);
	return 0;
}

/* A whole transaction. No list changes, so the generation stays. */
int bloomnf_replace_prefilter(struct bloomnf_pernet *pernet, u32 target_ppm, enum bloomnf_room room)
{
	struct bloomnf_snapshot *next = bloomnf_snapshot_clone(bloomnf_locked_snapshot(pernet), 0);
	int err;

	if (!next) {
		atomic64_inc(&pernet->rebuild_failures);
		return -ENOMEM;
	}
	next->target_ppm = target_ppm;
	err = bloomnf_transaction_rebuild(pernet, next, room);
	return bloomnf_transaction_end(pernet, next, err);
}

/* Comes before entries are added to @list, or deleted from it, in place. */
void bloomnf_begin_edit(struct bloomnf_pernet *pernet, const struct bloomnf_list *list, bool adds)
{
	bool allows = list->policy.action == BLOOMNF_ACTION_ALLOW;
	enum bloomnf_edit edit = adds == allows ? BLOOMNF_EDIT_UNBLOCKS : BLOOMNF_EDIT_BLOCKS;

	if (pernet->last_edit != BLOOMNF_EDIT_NONE && pernet->last_edit != edit)
		cond_synchronize_rcu(pernet->last_edit_cookie);
	pernet->last_edit = edit;
}

void bloomnf_end_edit(struct bloomnf_pernet *pernet)
{
	pernet->last_edit_cookie = get_state_synchronize_rcu();
}
