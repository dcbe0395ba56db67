/* SPDX-License-Identifier: GPL-2.0 */
/* The added entries of all lists in a namespace, as packets find them. */
#ifndef _BLOOMNF_TABLE_H
#define _BLOOMNF_TABLE_H

#include "added/hosts.h"
#include "added/trie.h"
#include "filter/levels.h"

/* A bit of &bloomnf_table.in_use, beside one for each level. */
#define BLOOMNF_TRIE_IN_USE BIT(7)

/**
 * struct bloomnf_table - finds entries, which their lists own
 * @in_use: for each family, where there are entries
 * @starved: a reader has had to start again more than once
 * @edits: counts the requests that have edited entries
 * @ipv4: IPv4 hosts
 * @hash: other prefixes whose length is a level: a probe for each level in use
 * @tries: the rest
 * @nr_hashed: the entries of each level
 * @demand: what all entries ask of a prefilter
 *
 * Readers hold the RCU read lock. Writers hold the lock that the owner has set.
 */
struct bloomnf_table {
	u8 in_use[BLOOMNF_FAMILIES];
	bool starved;
	unsigned int edits;
	struct bloomnf_hosts_root ipv4;
	struct rhltable hash;
	struct bloomnf_trie tries[BLOOMNF_FAMILIES];
	u64 nr_hashed[BLOOMNF_FAMILIES][BLOOMNF_MAX_LEVELS];
	struct bloomnf_demand demand;
};

struct bloomnf_table *bloomnf_table_alloc(void);
void bloomnf_table_set_lock(struct bloomnf_table *table, struct mutex *lock);
void bloomnf_table_free(struct bloomnf_table *table);

/* For readers. */
void bloomnf_table_visit(struct bloomnf_table *table, enum bloomnf_family family,
			 struct bloomnf_addr addr, struct bloomnf_ids *ids, u32 packets);
const struct bloomnf_entry *bloomnf_table_find(struct bloomnf_table *table,
					       const struct bloomnf_prefix *prefix, unsigned int id,
					       bool widened);
void bloomnf_table_count(struct bloomnf_table *table, const struct bloomnf_prefix *host,
			 struct bloomnf_ids *ids, u32 packets);
size_t bloomnf_table_memory(struct bloomnf_table *table);
size_t bloomnf_table_price(const struct bloomnf_entry *entry);

/* Where there are entries other than IPv4 hosts. */
static __always_inline u8 bloomnf_table_prefixes_in_use(const struct bloomnf_table *table,
							enum bloomnf_family family)
{
	return READ_ONCE(table->in_use[family]) & ~(family == BLOOMNF_IPV4 ? BIT(0) : 0);
}

/**
 * bloomnf_table_lookup() - find the lists whose added entries hold an address
 * @table: of the reader's snapshot
 * @family: of @addr
 * @addr: the address
 * @ids: takes the lists, in place of what it held
 *
 * This visits entries one after another. If one request adds an entry for @addr and
 * the next deletes another, it could be too early for the one and too late for the
 * other. So it starts again if a request began meanwhile. It never waits for a writer.
 */
static __always_inline void bloomnf_table_lookup(struct bloomnf_table *table,
						 enum bloomnf_family family,
						 struct bloomnf_addr addr, struct bloomnf_ids *ids)
{
	unsigned int tries, edits;

	for (tries = 0;; tries++) {
		/* This and the barrier below pair with bloomnf_table_begin_edit(). */
		edits = smp_load_acquire(&table->edits);
		*ids = (struct bloomnf_ids){};
		if (family == BLOOMNF_IPV4)
			bloomnf_hosts_lookup(rcu_dereference(table->ipv4.hosts), addr.hi >> 32,
					     ids);
		if (bloomnf_table_prefixes_in_use(table, family))
			bloomnf_table_visit(table, family, addr, ids, 0);
		smp_rmb(); /* see above */
		if (likely(READ_ONCE(table->edits) == edits))
			return;
		if (tries)
			WRITE_ONCE(table->starved, true);
	}
}

/* For the writer. */
void bloomnf_table_begin_edit(struct bloomnf_table *table);
int bloomnf_table_insert(struct bloomnf_table *table, struct bloomnf_entry *entry, unsigned int id,
			 bool urgent);
void bloomnf_table_refresh(struct bloomnf_table *table, const struct bloomnf_entry *entry);
void bloomnf_table_remove(struct bloomnf_table *table, struct bloomnf_entry *entry);

#endif /* _BLOOMNF_TABLE_H */
