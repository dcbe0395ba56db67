// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "lookup/entry.h"
#include "util/memory.h"

/* An entry's share of the rhashtable, which is between 30% and 75% full. */
#define BUCKET_CHARGE (2 * sizeof(void *))

enum { IPV4_HOST, SHORT_PREFIX, LONG_PREFIX, NR_KINDS };

static const struct {
	const char *name;
	size_t size;
	size_t extra_charge;
} kinds[NR_KINDS] = {
	{ KBUILD_MODNAME "_host", offsetof(struct bloomnf_entry, link), 0 },
	{ KBUILD_MODNAME "_short", offsetof(struct bloomnf_entry, lo), BUCKET_CHARGE },
	{ KBUILD_MODNAME "_long", sizeof(struct bloomnf_entry), BUCKET_CHARGE },
};

static struct kmem_cache *caches[NR_KINDS];

static unsigned int kind_of(enum bloomnf_family family, unsigned int len)
{
	if (bloomnf_is_ipv4_host(family, len))
		return IPV4_HOST;
	return len > 64 ? LONG_PREFIX : SHORT_PREFIX;
}

static size_t charge_of(unsigned int kind)
{
	return kinds[kind].size + kinds[kind].extra_charge;
}

size_t bloomnf_entry_size(const struct bloomnf_entry *entry)
{
	return kinds[kind_of(entry->family, entry->len)].size;
}

int bloomnf_entry_cache_init(void)
{
	unsigned int kind;

	for (kind = 0; kind < NR_KINDS; kind++) {
		caches[kind] = kmem_cache_create(kinds[kind].name, kinds[kind].size,
						 __alignof__(struct bloomnf_entry), 0, NULL);
		if (!caches[kind]) {
			while (kind--)
				kmem_cache_destroy(caches[kind]);
			return -ENOMEM;
		}
	}
	return 0;
}

/* Also waits for every other RCU callback of the module. */
void bloomnf_entry_cache_exit(void)
{
	unsigned int kind;

	rcu_barrier();
	for (kind = 0; kind < NR_KINDS; kind++)
		kmem_cache_destroy(caches[kind]);
}

/* Returns a reserved entry, or an ERR_PTR(). */
struct bloomnf_entry *bloomnf_entry_alloc(const struct bloomnf_prefix *prefix)
{
	unsigned int kind = kind_of(prefix->family, prefix->len);
	struct bloomnf_entry *entry;

	if (bloomnf_charge(charge_of(kind)))
		return ERR_PTR(-ENOSPC);

	entry = kmem_cache_zalloc(caches[kind], BLOOMNF_GFP);
	if (!entry) {
		bloomnf_uncharge(charge_of(kind));
		return ERR_PTR(-ENOMEM);
	}
	atomic64_set(&entry->expiry, BLOOMNF_RESERVED);
	entry->family = prefix->family;
	entry->len = prefix->len;
	entry->hi = prefix->addr.hi;
	if (kind == LONG_PREFIX)
		entry->lo = prefix->addr.lo;
	return entry;
}

static void free_memory(struct rcu_head *rcu)
{
	struct bloomnf_entry *entry = container_of(rcu, struct bloomnf_entry, rcu);

	kmem_cache_free(caches[kind_of(entry->family, entry->len)], entry);
}

void bloomnf_entry_free(struct bloomnf_entry *entry)
{
	bloomnf_uncharge(charge_of(kind_of(entry->family, entry->len)));
	free_memory(&entry->rcu);
}

/* The room under the cap is free at once. */
void bloomnf_entry_free_rcu(struct bloomnf_entry *entry)
{
	bloomnf_uncharge(charge_of(kind_of(entry->family, entry->len)));
	call_rcu(&entry->rcu, free_memory);
}
