/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of dropped packets, taken only when somebody has asked. */
#ifndef _BLOOMNF_WATCH_H
#define _BLOOMNF_WATCH_H

#include <linux/spinlock.h>

#include "core/snapshot.h"

#define BLOOMNF_SAMPLES 16
#define BLOOMNF_SAMPLE_LISTS 4

struct bloomnf_sample {
	struct bloomnf_prefix source;
	char interface[IFNAMSIZ];
	u32 nr_lists;
	char lists[BLOOMNF_SAMPLE_LISTS][BLOOMNF_MAX_NAME_LEN + 1];
};

/**
 * struct bloomnf_watch - the last few samples
 * @budget: samples still wanted. Each poll renews it, so a flood takes the lock
 *	a few times a poll, and not at all once the watcher has gone.
 * @lock: guards everything; @budget may be read without it
 * @taken: samples so far
 * @ring: made by the first poll
 */
struct bloomnf_watch {
	u32 budget;
	spinlock_t lock; /* see above */
	u64 taken;
	struct bloomnf_sample *ring;
};

static inline bool bloomnf_watch_wants(const struct bloomnf_watch *watch)
{
	return READ_ONCE(watch->budget);
}

void bloomnf_watch_init(struct bloomnf_watch *watch);
void bloomnf_watch_destroy(struct bloomnf_watch *watch);
void bloomnf_watch_record(struct bloomnf_watch *watch, const struct bloomnf_view *view,
			  enum bloomnf_family family, struct bloomnf_addr source,
			  const struct sk_buff *skb, const struct nf_hook_state *state);
int bloomnf_watch_poll(struct bloomnf_watch *watch, u64 *cursor,
		       int (*report)(void *arg, const struct bloomnf_sample *sample), void *arg);

#endif /* _BLOOMNF_WATCH_H */
