// SPDX-License-Identifier: GPL-2.0
#include <linux/jhash.h>
#include <linux/rhashtable.h>
#include <linux/slab.h>

#include "added/table.h"
#include "util/memory.h"

#define for_each_chained(entry, pos, first)                         \
	for ((pos) = (first); (pos) && rht_entry(entry, pos, link); \
	     (pos) = rcu_dereference((pos)->next))

static __always_inline u32 hash_prefix(const void *data, u32 len, u32 seed)
{
	const struct bloomnf_prefix *prefix = data;

	if (prefix->addr.lo)
		seed = jhash_2words(prefix->addr.lo >> 32, prefix->addr.lo, seed);
	return jhash_3words(prefix->addr.hi >> 32, prefix->addr.hi, prefix->len, seed);
}

static u32 hash_entry(const void *entry, u32 len, u32 seed)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);

	return hash_prefix(&prefix, len, seed);
}

static __always_inline int compare_entry(struct rhashtable_compare_arg *arg, const void *object)
{
	const struct bloomnf_prefix *prefix = arg->key;
	struct bloomnf_prefix theirs = bloomnf_entry_prefix(object);

	return !bloomnf_addr_equal(theirs.addr, prefix->addr) || theirs.len != prefix->len ||
	       theirs.family != prefix->family;
}

static const struct rhashtable_params hash_params = {
	.head_offset = offsetof(struct bloomnf_entry, link),
	.hashfn = hash_prefix,
	.obj_hashfn = hash_entry,
	.obj_cmpfn = compare_entry,
	.nelem_hint = 3,
	.automatic_shrinking = true,
};

struct bloomnf_table *bloomnf_table_alloc(void)
{
	struct bloomnf_table *table = kzalloc(sizeof(*table), GFP_KERNEL);

	if (!table)
		return NULL;
	if (rhltable_init(&table->hash, &hash_params)) {
		kfree(table);
		return NULL;
	}
	return table;
}

/* As packets begin to find the table. */
void bloomnf_table_set_lock(struct bloomnf_table *table, struct mutex *lock)
{
	table->ipv4.lock = lock;
	table->tries[BLOOMNF_IPV4].lock = lock;
	table->tries[BLOOMNF_IPV6].lock = lock;
}

/* Comes before the entries that are still in it are freed: a resize may be walking them. */
void bloomnf_table_free(struct bloomnf_table *table)
{
	enum bloomnf_family family;

	if (!table)
		return;

	bloomnf_table_set_lock(table, NULL);
	bloomnf_hosts_destroy(&table->ipv4);
	rhltable_destroy(&table->hash);
	bloomnf_for_each_family(family)
		bloomnf_trie_destroy(&table->tries[family]);
	kfree(table);
}

/* A look-up gives no @packets, and adds to @ids the lists that hold the address. A sample gives
 * its weight, which is never 0, and counts it for the lists @ids.
 */
static __always_inline void visit(struct rhlist_head *first, struct bloomnf_ids *ids, u32 packets)
{
	struct bloomnf_entry *entry;
	struct rhlist_head *pos;
	bool has_list;

	for_each_chained(entry, pos, first) {
		has_list = bloomnf_ids_has(ids, bloomnf_entry_id(entry));
		if (packets && has_list)
			bloomnf_entry_count(entry, packets);
		else if (!packets && !has_list && bloomnf_entry_is_live(entry))
			bloomnf_ids_add(ids, bloomnf_entry_id(entry));
	}
}

/* The part of bloomnf_table_lookup() or bloomnf_table_count() for all but IPv4 hosts. */
__attribute__((flatten)) void bloomnf_table_visit(struct bloomnf_table *table,
						  enum bloomnf_family family,
						  struct bloomnf_addr addr, struct bloomnf_ids *ids,
						  u32 packets)
{
	unsigned long in_use = bloomnf_table_prefixes_in_use(table, family);
	unsigned long levels = in_use & ~BLOOMNF_TRIE_IN_USE;
	const struct bloomnf_trie_node *node;
	struct bloomnf_prefix prefix;
	unsigned int level;

	for (; levels; levels &= levels - 1) {
		level = __ffs(levels);
		prefix.addr = level ? bloomnf_level_key(family, level, addr) : addr;
		prefix.family = family;
		prefix.len = bloomnf_level_len(family, level);
		visit(rhltable_lookup(&table->hash, &prefix, hash_params), ids, packets);
	}
	if (in_use & BLOOMNF_TRIE_IN_USE)
		bloomnf_trie_for_each_match(node, &table->tries[family], addr)
			visit(rcu_dereference(node->entries), ids, packets);
}

/* Comes before each request's edits. Those of one request all block, or all unblock,
 * so a reader may see any part of them.
 */
void bloomnf_table_begin_edit(struct bloomnf_table *table)
{
	/* Requests must not keep a slow reader in the hook for ever. */
	if (READ_ONCE(table->starved)) {
		synchronize_rcu();
		WRITE_ONCE(table->starved, false);
	}
	/* Whoever sees the new count sees the earlier requests' edits. */
	smp_store_release(&table->edits, table->edits + 1);
	/* Whoever sees one of this request's edits sees the new count, and the snapshot. */
	smp_wmb();
}

/* The entry may have expired. A list may have added a prefix, and also have it as @widened. */
const struct bloomnf_entry *bloomnf_table_find(struct bloomnf_table *table,
					       const struct bloomnf_prefix *prefix, unsigned int id,
					       bool widened)
{
	struct rhlist_head *first = NULL, *pos;
	const struct bloomnf_trie_node *node;
	const struct bloomnf_entry *entry;

	if (bloomnf_is_ipv4_host(prefix->family, prefix->len))
		return widened ? NULL :
				 bloomnf_hosts_find(rcu_dereference(table->ipv4.hosts),
						    prefix->addr.hi >> 32, id);
	if (bloomnf_level_of(prefix->family, prefix->len) >= 0)
		first = rhltable_lookup(&table->hash, prefix, hash_params);
	else
		bloomnf_trie_for_each_match(node, &table->tries[prefix->family], prefix->addr)
			if (node->len == prefix->len)
				first = rcu_dereference(node->entries);

	for_each_chained(entry, pos, first)
		if (bloomnf_entry_id(entry) == id && !bloomnf_entry_note(entry) == widened)
			return entry;
	return NULL;
}

/* Adds @packets to each entry of the lists @ids that holds @host. This is for samples only: a
 * look-up seldom touches the entry itself, and CPUs would contend for its count.
 */
void bloomnf_table_count(struct bloomnf_table *table, const struct bloomnf_prefix *host,
			 struct bloomnf_ids *ids, u32 packets)
{
	struct bloomnf_entry *entry;
	unsigned int id;

	bloomnf_table_visit(table, host->family, host->addr, ids, packets);
	if (host->family != BLOOMNF_IPV4)
		return;
	for_each_set_bit(id, ids->bits, BLOOMNF_NR_IDS) {
		entry = bloomnf_hosts_find(rcu_dereference(table->ipv4.hosts), host->addr.hi >> 32,
					   id);
		if (entry)
			bloomnf_entry_count(entry, packets);
	}
}

size_t bloomnf_table_memory(struct bloomnf_table *table)
{
	const struct bucket_table *buckets = rcu_dereference(table->hash.ht.tbl);
	size_t nodes = READ_ONCE(table->tries[BLOOMNF_IPV4].nr_nodes) +
		       READ_ONCE(table->tries[BLOOMNF_IPV6].nr_nodes);

	return kmalloc_size_roundup(sizeof(*table)) + struct_size(buckets, buckets, buckets->size) +
	       bloomnf_hosts_memory(rcu_dereference(table->ipv4.hosts)) +
	       nodes * bloomnf_footprint(sizeof(struct bloomnf_trie_node));
}

/* The entry itself, and the most that it takes of a growing table. */
size_t bloomnf_table_price(const struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);
	size_t size = bloomnf_entry_size(entry);

	if (bloomnf_is_ipv4_host(prefix.family, prefix.len))
		return size + bloomnf_hosts_price();
	if (bloomnf_level_of(prefix.family, prefix.len) < 0)
		return size + 2 * bloomnf_footprint(sizeof(struct bloomnf_trie_node));
	return size + 3 * sizeof(void *);
}

/* @change is 1 for an entry that has come, and -1 for one that has gone. */
static void account(struct bloomnf_table *table, const struct bloomnf_prefix *prefix, s64 change)
{
	enum bloomnf_family family = prefix->family;
	int level = bloomnf_level_of(family, prefix->len);
	unsigned int in_use = 0, key_level, i;

	if (table->ipv4.lock)
		lockdep_assert_held(table->ipv4.lock);
	table->demand.keys += change * bloomnf_choose_level(family, bloomnf_prefix_range(prefix),
							    &key_level);
	if (prefix->len < bloomnf_family_bits(family))
		table->demand.spans[family] += change;
	if (level >= 0)
		table->nr_hashed[family][level] += change;

	for (i = 0; i < bloomnf_nr_levels(family); i++)
		in_use |= table->nr_hashed[family][i] ? BIT(i) : 0;
	if (table->tries[family].nr_nodes)
		in_use |= BLOOMNF_TRIE_IN_USE;
	if (in_use != table->in_use[family])
		WRITE_ONCE(table->in_use[family], in_use);
}

int bloomnf_table_insert(struct bloomnf_table *table, struct bloomnf_entry *entry, unsigned int id,
			 bool urgent)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);
	int err = 0;

	bloomnf_entry_set_id(entry, id);
	if (bloomnf_is_ipv4_host(prefix.family, prefix.len))
		err = bloomnf_hosts_insert(&table->ipv4, entry, urgent);
	else if (bloomnf_level_of(prefix.family, prefix.len) < 0)
		err = bloomnf_trie_insert(&table->tries[prefix.family], entry);
	/* Any error means that the hash table could not grow, or not in time. */
	else if (rhltable_insert_key(&table->hash, &prefix, &entry->link, hash_params))
		err = -ENOMEM;
	if (!err)
		account(table, &prefix, 1);
	return err;
}

/* After the entry's expiry has changed. */
void bloomnf_table_refresh(struct bloomnf_table *table, const struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);

	if (bloomnf_is_ipv4_host(prefix.family, prefix.len))
		bloomnf_hosts_refresh(&table->ipv4, entry);
}

void bloomnf_table_remove(struct bloomnf_table *table, struct bloomnf_entry *entry)
{
	struct bloomnf_prefix prefix = bloomnf_entry_prefix(entry);

	if (bloomnf_is_ipv4_host(prefix.family, prefix.len))
		bloomnf_hosts_remove(&table->ipv4, entry);
	else if (bloomnf_level_of(prefix.family, prefix.len) < 0)
		bloomnf_trie_remove(&table->tries[prefix.family], entry);
	else
		rhltable_remove(&table->hash, &entry->link, hash_params);
	account(table, &prefix, -1);
}
