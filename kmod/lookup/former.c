// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>
#include <linux/slab.h>

#include "lookup/former.h"
#include "util/memory.h"

static int former_cmp(const void *entry, const struct rb_node *node)
{
	const void *theirs = rb_entry(node, struct bloomnf_former, node)->entry;

	return (entry > theirs) - (entry < theirs);
}

static bool former_less(struct rb_node *a, const struct rb_node *b)
{
	return former_cmp(rb_entry(a, struct bloomnf_former, node)->entry, b) < 0;
}

/* NULL if the entry is confirmed as it is. */
struct bloomnf_former *bloomnf_former_find(const struct bloomnf_formers *formers,
					   const struct bloomnf_entry *entry)
{
	return rb_entry_safe(rb_find(entry, &formers->tree, former_cmp), struct bloomnf_former,
			     node);
}

static int copy_note(struct bloomnf_former *former)
{
	void *note = bloomnf_entry_note(former->entry);
	const struct bloomnf_comment *comment = bloomnf_note_comment(note);
	struct bloomnf_comment *copy;

	if (!comment) {
		former->note = note;
		return 0;
	}
	copy = bloomnf_comment_alloc(comment->text);
	if (!copy)
		return -ENOMEM;
	copy->added_at = comment->added_at;
	former->note = copy;
	return 0;
}

/* Before an unconfirmed addition of the entry. */
int bloomnf_former_remember(struct bloomnf_formers *formers, struct bloomnf_entry *entry)
{
	struct bloomnf_former *former = bloomnf_former_find(formers, entry);

	if (!former) {
		former = kzalloc(sizeof(*former), BLOOMNF_SLAB_GFP);
		if (!former)
			return -ENOMEM;
		former->entry = entry;
		former->expiry = atomic64_read(&entry->expiry);
		rb_add(&former->node, &formers->tree, former_less);
		WRITE_ONCE(formers->nr_new, formers->nr_new + (former->expiry == BLOOMNF_RESERVED));
	}
	return former->note ? 0 : copy_note(former);
}

/* For an addition that needs no confirmation, and so must outlast a revert. */
void bloomnf_former_renew(struct bloomnf_formers *formers, const struct bloomnf_entry *entry,
			  s64 expiry, s64 now, bool has_comment)
{
	struct bloomnf_former *former = bloomnf_former_find(formers, entry);

	if (!former)
		return;

	if (has_comment || former->expiry <= now) {
		kfree(bloomnf_note_comment(former->note));
		former->note = NULL;
	}
	WRITE_ONCE(formers->nr_new, formers->nr_new - (former->expiry == BLOOMNF_RESERVED));
	former->expiry = max(former->expiry, expiry);
}

void bloomnf_former_forget(struct bloomnf_formers *formers, const struct bloomnf_entry *entry)
{
	struct bloomnf_former *former = bloomnf_former_find(formers, entry);

	if (!former)
		return;

	WRITE_ONCE(formers->nr_new, formers->nr_new - (former->expiry == BLOOMNF_RESERVED));
	rb_erase(&former->node, &formers->tree);
	kfree(bloomnf_note_comment(former->note));
	kfree(former);
}

void bloomnf_formers_clear(struct bloomnf_formers *formers)
{
	struct bloomnf_former *former;

	while ((former = bloomnf_formers_first(formers))) {
		bloomnf_former_forget(formers, former->entry);
		cond_resched();
	}
}
