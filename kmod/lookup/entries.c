// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/rhashtable.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "lookup/entries.h"
#include "uapi/bloomnf.h"
#include "util/memory.h"

/* The expiry of an entry that has its place but is not yet in force. */
#define RESERVED 0

/* The table is between 30% and 75% full. */
#define ENTRY_CHARGE (sizeof(struct bloomnf_entry) + 2 * sizeof(void *))

static const struct rhashtable_params table_params = {
	.head_offset = offsetof(struct bloomnf_entry, hash),
	.key_offset = offsetof(struct bloomnf_entry, prefix),
	.key_len = offsetofend(struct bloomnf_prefix, len),
	.nelem_hint = 3,
	.automatic_shrinking = true,
};

struct bloomnf_entries *bloomnf_entries_alloc(void)
{
	struct bloomnf_entries *entries = kzalloc(sizeof(*entries), GFP_KERNEL);

	if (!entries)
		return NULL;
	if (rhashtable_init(&entries->table, &table_params)) {
		kfree(entries);
		return NULL;
	}
	entries->tree = RB_ROOT;
	entries->next_expiry = BLOOMNF_FOREVER;
	return entries;
}

/* No reader may still see @entries. */
void bloomnf_entries_free(struct bloomnf_entries *entries)
{
	struct bloomnf_entry *entry, *next;

	if (!entries)
		return;

	rhashtable_destroy(&entries->table);
	rbtree_postorder_for_each_entry_safe(entry, next, &entries->tree, node) {
		kfree(entry);
		cond_resched();
	}
	bloomnf_uncharge(entries->count * ENTRY_CHARGE);
	kfree(entries);
}

/* The entry may have expired. It lasts as long as the caller's lock. */
struct bloomnf_entry *bloomnf_entries_find(struct bloomnf_entries *entries,
					   const struct bloomnf_prefix *prefix)
{
	return rhashtable_lookup_fast(&entries->table, prefix, table_params);
}

static bool holds_prefix(struct bloomnf_entries *entries, struct bloomnf_prefix prefix)
{
	struct bloomnf_entry *entry = rhashtable_lookup(&entries->table, &prefix, table_params);
	s64 expiry;

	if (!entry)
		return false;

	expiry = atomic64_read(&entry->expiry);
	return expiry == BLOOMNF_FOREVER || expiry > ktime_get_boottime_ns();
}

bool bloomnf_entries_hold(struct bloomnf_entries *entries, enum bloomnf_family family,
			  struct bloomnf_addr addr)
{
	unsigned int word, len;
	unsigned long lens;

	for (word = 0; word <= BIT_WORD(bloomnf_family_bits(family)); word++) {
		for (lens = READ_ONCE(entries->lens[family][word]); lens; lens &= lens - 1) {
			len = word * BITS_PER_LONG + __ffs(lens);
			if (holds_prefix(entries, bloomnf_prefix_of(family, addr, len)))
				return true;
		}
	}
	return false;
}

size_t bloomnf_entries_memory(struct bloomnf_entries *entries)
{
	const struct bucket_table *table = rcu_dereference(entries->table.tbl);

	return kmalloc_size_roundup(sizeof(*entries)) + struct_size(table, buckets, table->size) +
	       READ_ONCE(entries->count) * kmalloc_size_roundup(sizeof(struct bloomnf_entry));
}

/* Entries of more than one address. */
u32 bloomnf_entries_spans(const struct bloomnf_entries *entries, enum bloomnf_family family)
{
	u32 spans = 0, len;

	for (len = 0; len < bloomnf_family_bits(family); len++)
		spans += entries->len_count[family][len];
	return spans;
}

/* The first entry that does not sort before @prefix. */
struct bloomnf_entry *bloomnf_entries_seek(const struct bloomnf_entries *entries,
					   const struct bloomnf_prefix *prefix)
{
	struct rb_node *node = entries->tree.rb_node, *found = NULL;

	while (node) {
		if (bloomnf_prefix_cmp(&bloomnf_entry_of(node)->prefix, prefix) < 0) {
			node = node->rb_right;
		} else {
			found = node;
			node = node->rb_left;
		}
	}
	return bloomnf_entry_of(found);
}

static bool entry_less(struct rb_node *a, const struct rb_node *b)
{
	return bloomnf_prefix_cmp(&bloomnf_entry_of(a)->prefix, &bloomnf_entry_of(b)->prefix) < 0;
}

static int insert_entry(struct bloomnf_entries *entries, const struct bloomnf_prefix *prefix)
{
	struct bloomnf_entry *entry;
	int err;

	if (entries->count >= BLOOMNF_MAX_ADDED)
		return -E2BIG;
	err = bloomnf_charge(ENTRY_CHARGE);
	if (err)
		return err;

	entry = kmalloc(sizeof(*entry), BLOOMNF_GFP);
	if (!entry)
		goto err_uncharge;
	entry->prefix = *prefix;
	atomic64_set(&entry->expiry, RESERVED);
	/* Any error means that the table could not grow, or not in time. */
	if (rhashtable_insert_fast(&entries->table, &entry->hash, table_params))
		goto err_free;

	rb_add(&entry->node, &entries->tree, entry_less);
	if (!entries->len_count[prefix->family][prefix->len]++)
		set_bit(prefix->len, entries->lens[prefix->family]);
	WRITE_ONCE(entries->count, entries->count + 1);
	return 0;

err_free:
	kfree(entry);
err_uncharge:
	bloomnf_uncharge(ENTRY_CHARGE);
	return -ENOMEM;
}

static void remove_entry(struct bloomnf_entries *entries, struct bloomnf_entry *entry)
{
	const struct bloomnf_prefix *prefix = &entry->prefix;

	rhashtable_remove_fast(&entries->table, &entry->hash, table_params);
	rb_erase(&entry->node, &entries->tree);
	if (!--entries->len_count[prefix->family][prefix->len])
		clear_bit(prefix->len, entries->lens[prefix->family]);
	WRITE_ONCE(entries->count, entries->count - 1);
	bloomnf_uncharge(ENTRY_CHARGE);
	kfree_rcu(entry, rcu);
}

/* The half of an addition that can fail. It changes no verdict, and on success
 * bloomnf_entries_activate() must follow. -E2BIG is BLOOMNF_MAX_ADDED.
 */
int bloomnf_entries_reserve(struct bloomnf_entries *entries, const struct bloomnf_batch *batch)
{
	struct bloomnf_entry *entry;
	int err = 0;
	u32 i;

	for (i = 0; i < batch->count && !err; i++) {
		if (!bloomnf_entries_find(entries, &batch->prefixes[i]))
			err = insert_entry(entries, &batch->prefixes[i]);
		cond_resched();
	}
	while (err && i--) {
		entry = bloomnf_entries_find(entries, &batch->prefixes[i]);
		if (entry && atomic64_read(&entry->expiry) == RESERVED)
			remove_entry(entries, entry);
		cond_resched();
	}
	return err;
}

/* Timeouts run from @now. Returns how many entries were not in force before. */
u32 bloomnf_entries_activate(struct bloomnf_entries *entries, const struct bloomnf_batch *batch,
			     s64 now)
{
	struct bloomnf_entry *entry;
	u32 fresh = 0, i;
	s64 old, new;

	for (i = 0; i < batch->count; i++) {
		entry = bloomnf_entries_find(entries, &batch->prefixes[i]);
		old = atomic64_read(&entry->expiry);
		new = now + min(batch->timeouts[i], BLOOMNF_FOREVER - now);
		if (new > old) {
			atomic64_set(&entry->expiry, new);
			entries->next_expiry = min(entries->next_expiry, new);
			entries->generation++;
			fresh += old <= now;
		}
		cond_resched();
	}
	return fresh;
}

void bloomnf_entries_del(struct bloomnf_entries *entries, struct bloomnf_entry *entry)
{
	remove_entry(entries, entry);
	entries->generation++;
}

/* Frees expired entries. They stopped matching already: readers check the time. */
void bloomnf_entries_gc(struct bloomnf_entries *entries, s64 now,
			void (*gone)(void *arg, const struct bloomnf_prefix *prefix), void *arg)
{
	struct bloomnf_entry *entry, *next;
	s64 expiry;

	if (entries->next_expiry > now)
		return;

	entries->next_expiry = BLOOMNF_FOREVER;
	for (entry = bloomnf_entry_of(rb_first(&entries->tree)); entry; entry = next) {
		next = bloomnf_entry_next(entry);
		expiry = atomic64_read(&entry->expiry);
		if (expiry > now) {
			entries->next_expiry = min(entries->next_expiry, expiry);
		} else {
			gone(arg, &entry->prefix);
			remove_entry(entries, entry);
		}
		cond_resched();
	}
}
