/* SPDX-License-Identifier: GPL-2.0 */
/* The heavy hitters of a stream of samples, in a bounded amount of memory. */
#ifndef _BLOOMNF_TOP_H
#define _BLOOMNF_TOP_H

#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "util/hash.h"
#include "util/ids.h"

/**
 * DOC: Heavy hitters
 *
 * This is the Space-Saving algorithm (Metwally, Agrawal and El Abbadi, 2005), run
 * in each bucket of a hash table so that an update looks at few slots. A new endpoint
 * takes the place of the bucket's smallest, whose total is the most that it can
 * have had before. So one with over a sixteenth of its bucket's packets is always
 * there, however many others come once.
 *
 * A quarter of the buckets is kept for endpoints that are "apart", which no flood of
 * the others can then push out.
 *
 * A ranking that gets busy is given a shard for each CPU, so that a flood shares no
 * lock and no cache line. A reader merges them, which keeps the bound (Agarwal and
 * others, "Mergeable summaries", 2012). The many quiet rankings need no such memory.
 */
#define BLOOMNF_TOP_WAYS 16

/* Compared as bytes. What does not tell endpoints apart is zero. */
struct bloomnf_endpoint {
	struct bloomnf_addr addr, host;
	u8 family, host_family;
	u8 direction;
	u8 protocol;
	u16 port;
	u8 has_host : 1, has_protocol : 1, has_port : 1, unused : 5;
	bool apart;
};

/**
 * struct bloomnf_hitter - a slot
 * @endpoint: whose it is
 * @total: @packets, and the most that it can have had before
 * @packets: the weights of its samples since it got the slot; 0 if that is free
 * @variance: of @packets, as an estimate
 * @lists: those that matched it
 */
struct bloomnf_hitter {
	struct bloomnf_endpoint endpoint;
	u64 total;
	u64 packets;
	u64 variance;
	struct bloomnf_ids lists;
};

/**
 * struct bloomnf_top - a ranking, or a shard of one
 * @shards: NULL, or for each CPU its shard or NULL; set once
 * @salt: the same in all shards
 * @nr_slots: likewise
 * @nr_shards: those that are not NULL
 * @lock: guards the rest. A ranking's is taken before a shard's.
 * @nr_samples: since @since, while there are no shards
 * @since: in jiffies
 * @shard_work: makes the shards
 * @slots: bucket after bucket
 */
struct bloomnf_top {
	struct bloomnf_top **shards;
	struct bloomnf_salt salt;
	u32 nr_slots;
	u32 nr_shards;
	spinlock_t lock; /* see above */
	u32 nr_samples;
	unsigned long since;
	struct work_struct shard_work;
	struct bloomnf_hitter slots[];
};

/* Sizes that the allocator does not round up. */
#define BLOOMNF_SMALL_TOP 16384
#define BLOOMNF_LARGE_TOP 65536

/* NULL without memory. */
struct bloomnf_top *bloomnf_top_alloc(size_t size);
void bloomnf_top_free(struct bloomnf_top *top);
size_t bloomnf_top_memory(const struct bloomnf_top *top);
void bloomnf_top_add(struct bloomnf_top *top, const struct bloomnf_endpoint *endpoint, u32 weight,
		     const struct bloomnf_ids *lists);
void bloomnf_top_forget(struct bloomnf_top *top, unsigned int list_id);
void bloomnf_top_clear(struct bloomnf_top *top);
bool bloomnf_top_read(struct bloomnf_top *top, u32 pos, struct bloomnf_hitter *hitter);
void bloomnf_top_merge_shards(struct bloomnf_top *top);
u64 bloomnf_hitter_error(const struct bloomnf_hitter *hitter);

#endif /* _BLOOMNF_TOP_H */
