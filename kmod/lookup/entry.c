// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "lookup/entry.h"
#include "util/memory.h"

/* An entry's share of the hash table, which is between 30% and 75% full. */
#define BUCKET_CHARGE (2 * sizeof(void *))

/* For prefixes longer than 64 bits, whose 72 bytes kmalloc() would round up to 96. */
static struct kmem_cache *long_entries;

size_t bloomnf_entry_size(unsigned int len)
{
	return sizeof(struct bloomnf_entry) + (len > 64 ? 2 : 1) * sizeof(u64);
}

int bloomnf_entry_cache_init(void)
{
	long_entries = kmem_cache_create(KBUILD_MODNAME "_entry", bloomnf_entry_size(128),
					 __alignof__(struct bloomnf_entry), 0, NULL);
	return long_entries ? 0 : -ENOMEM;
}

void bloomnf_entry_cache_exit(void)
{
	rcu_barrier();
	kmem_cache_destroy(long_entries);
}

/* Returns a reserved entry, or an ERR_PTR(). */
struct bloomnf_entry *bloomnf_entry_alloc(const struct bloomnf_prefix *prefix)
{
	size_t size = bloomnf_entry_size(prefix->len);
	struct bloomnf_entry *entry;

	if (bloomnf_charge(size + BUCKET_CHARGE))
		return ERR_PTR(-ENOSPC);

	entry = prefix->len > 64 ? kmem_cache_zalloc(long_entries, BLOOMNF_GFP) :
				   kzalloc(size, BLOOMNF_GFP);
	if (!entry) {
		bloomnf_uncharge(size + BUCKET_CHARGE);
		return ERR_PTR(-ENOMEM);
	}
	atomic64_set(&entry->expiry, BLOOMNF_RESERVED);
	entry->family = prefix->family;
	entry->len = prefix->len;
	entry->addr[0] = prefix->addr.hi;
	if (prefix->len > 64)
		entry->addr[1] = prefix->addr.lo;
	return entry;
}

static void release(struct rcu_head *rcu)
{
	struct bloomnf_entry *entry = container_of(rcu, struct bloomnf_entry, rcu);

	if (entry->len > 64)
		kmem_cache_free(long_entries, entry);
	else
		kfree(entry);
}

void bloomnf_entry_free(struct bloomnf_entry *entry)
{
	bloomnf_uncharge(bloomnf_entry_size(entry->len) + BUCKET_CHARGE);
	release(&entry->rcu);
}

/* The room under the cap is free at once. */
void bloomnf_entry_free_rcu(struct bloomnf_entry *entry)
{
	bloomnf_uncharge(bloomnf_entry_size(entry->len) + BUCKET_CHARGE);
	call_rcu(&entry->rcu, release);
}
