/* SPDX-License-Identifier: GPL-2.0 */
/* What added entries would be without the additions that await confirmation. All of this is
 * the writer's.
 */
#ifndef _BLOOMNF_FORMER_H
#define _BLOOMNF_FORMER_H

#include "lookup/entry.h"

/**
 * struct bloomnf_former - the confirmed state of an entry; it goes with the entry
 * @node: in a tree, by the entry's address in memory
 * @entry: as it is in force
 * @expiry: never after the entry's; BLOOMNF_RESERVED if it would not be there
 * @note: its own copy, or NULL if the entry's is to stay
 */
struct bloomnf_former {
	struct rb_node node;
	struct bloomnf_entry *entry;
	s64 expiry;
	void *note;
};

/* Readers may use @nr_new, the number of entries that would not be there. */
struct bloomnf_formers {
	struct rb_root tree;
	u32 nr_new;
};

struct bloomnf_former *bloomnf_former_find(const struct bloomnf_formers *formers,
					   const struct bloomnf_entry *entry);
int bloomnf_former_remember(struct bloomnf_formers *formers, struct bloomnf_entry *entry);
void bloomnf_former_renew(struct bloomnf_formers *formers, const struct bloomnf_entry *entry,
			  s64 expiry, s64 now, bool has_comment);
void bloomnf_former_forget(struct bloomnf_formers *formers, const struct bloomnf_entry *entry);
void bloomnf_formers_clear(struct bloomnf_formers *formers);

static inline struct bloomnf_former *bloomnf_formers_first(const struct bloomnf_formers *formers)
{
	return rb_entry_safe(rb_first(&formers->tree), struct bloomnf_former, node);
}

#endif /* _BLOOMNF_FORMER_H */
