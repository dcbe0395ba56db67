/* SPDX-License-Identifier: GPL-2.0 */
/* The added part of a list: prefixes that come, go and expire one by one. */
#ifndef _BLOOMNF_ENTRIES_H
#define _BLOOMNF_ENTRIES_H

#include <linux/atomic.h>
#include <linux/rbtree.h>
#include <linux/rhashtable-types.h>

#include "util/addr.h"

/* Expiry is boot time in nanoseconds, which runs on through a suspend. */
#define BLOOMNF_FOREVER S64_MAX

#define BLOOMNF_PREFIX_LENS 129

struct bloomnf_entry {
	struct rhash_head hash;
	struct bloomnf_prefix prefix;
	atomic64_t expiry;
	union {
		struct rb_node node;
		struct rcu_head rcu;
	};
};

/**
 * struct bloomnf_entries - a set of entries
 * @count: all entries, also those that have expired and await GC
 * @lens: the prefix lengths in use, each of which costs readers a look-up
 * @table: for readers
 * @tree: for the writer. A walk of @table could miss or repeat entries, and a
 *	dump can take up a tree where it left off, whatever has gone since.
 * @next_expiry: nothing expires before this
 * @generation: changes with the live entries, but not as they expire
 * @len_count: the entries of each length
 *
 * Readers hold the RCU read lock and use the first three. All else needs the
 * namespace's mutex.
 */
struct bloomnf_entries {
	u32 count;
	unsigned long lens[BLOOMNF_FAMILIES][BITS_TO_LONGS(BLOOMNF_PREFIX_LENS)];
	struct rhashtable table;
	struct rb_root tree;
	s64 next_expiry;
	u32 generation;
	u32 len_count[BLOOMNF_FAMILIES][BLOOMNF_PREFIX_LENS];
};

/* What a request adds or deletes. Only an addition has @timeouts, in nanoseconds. */
struct bloomnf_batch {
	struct bloomnf_prefix *prefixes;
	s64 *timeouts;
	u32 count;
};

struct bloomnf_entries *bloomnf_entries_alloc(void);
void bloomnf_entries_free(struct bloomnf_entries *entries);

/* For readers. */
struct bloomnf_entry *bloomnf_entries_find(struct bloomnf_entries *entries,
					   const struct bloomnf_prefix *prefix);
bool bloomnf_entries_hold(struct bloomnf_entries *entries, enum bloomnf_family family,
			  struct bloomnf_addr addr);
size_t bloomnf_entries_memory(struct bloomnf_entries *entries);

/* For the writer. */
int bloomnf_entries_reserve(struct bloomnf_entries *entries, const struct bloomnf_batch *batch);
u32 bloomnf_entries_activate(struct bloomnf_entries *entries, const struct bloomnf_batch *batch,
			     s64 now);
void bloomnf_entries_del(struct bloomnf_entries *entries, struct bloomnf_entry *entry);
void bloomnf_entries_gc(struct bloomnf_entries *entries, s64 now,
			void (*gone)(void *arg, const struct bloomnf_prefix *prefix), void *arg);
u32 bloomnf_entries_spans(const struct bloomnf_entries *entries, enum bloomnf_family family);
struct bloomnf_entry *bloomnf_entries_seek(const struct bloomnf_entries *entries,
					   const struct bloomnf_prefix *prefix);

static inline struct bloomnf_entry *bloomnf_entry_of(const struct rb_node *node)
{
	return node ? rb_entry(node, struct bloomnf_entry, node) : NULL;
}

static inline struct bloomnf_entry *bloomnf_entry_next(const struct bloomnf_entry *entry)
{
	return bloomnf_entry_of(rb_next(&entry->node));
}

#define bloomnf_for_each_entry(entry, entries)                                \
	for ((entry) = bloomnf_entry_of(rb_first(&(entries)->tree)); (entry); \
	     (entry) = bloomnf_entry_next(entry))

#endif /* _BLOOMNF_ENTRIES_H */
