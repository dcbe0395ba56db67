/* SPDX-License-Identifier: GPL-2.0 */
/* Watchers: each gets a few packets in full, and a summary of the rest. */
#ifndef _BLOOMNF_WATCH_H
#define _BLOOMNF_WATCH_H

#include <linux/mutex.h>
#include <linux/spinlock.h>

#include "state/snapshot.h"

/* An IPv4-mapped address is IPv4 here too. */
struct bloomnf_flow {
	struct bloomnf_prefix source, destination;
	u16 source_port, destination_port;
	u8 protocol;
	bool has_ports;
};

/**
 * struct bloomnf_event - a matched packet; lasts as long as the RCU read lock
 * @snapshot: in which it was judged
 * @lists: those that have counted it
 * @address: which they hold
 * @endpoint: that, as the rankings know it
 * @flow: from its headers
 * @interface: where it comes in or goes out
 * @direction: BLOOMNF_DIRECTION_IN or BLOOMNF_DIRECTION_OUT
 * @weight: see util/sampling.h
 * @dropped: the verdict
 */
struct bloomnf_event {
	const struct bloomnf_snapshot *snapshot;
	const struct bloomnf_ids *lists;
	const struct bloomnf_prefix *address;
	const struct bloomnf_endpoint *endpoint;
	struct bloomnf_flow flow;
	const char *interface;
	u32 direction;
	u32 weight;
	bool dropped;
};

#define BLOOMNF_SAMPLES 16
#define BLOOMNF_SAMPLE_LISTS 4

struct bloomnf_sample {
	struct bloomnf_prefix address;
	struct bloomnf_flow flow;
	u32 direction;
	u32 action;
	char interface[IFNAMSIZ];
	u32 nr_lists;
	char lists[BLOOMNF_SAMPLE_LISTS][BLOOMNF_MAX_NAME_LEN + 1];
};

/**
 * struct bloomnf_watch_filter - zeroed, it takes every dropped packet
 * @list: takes what that list matches instead, dropped or not
 * @within: one end of the packet must lie there, if @has_prefix
 * @has_prefix: see @within
 * @tallies: it wants no samples, but the ports and the listed addresses of all
 */
struct bloomnf_watch_filter {
	char list[BLOOMNF_MAX_NAME_LEN + 1];
	struct bloomnf_prefix within;
	bool has_prefix;
	bool tallies;
};

enum { BLOOMNF_WATCHED, BLOOMNF_WATCHED_OUTBOUND };

/**
 * struct bloomnf_watcher - lives until its socket closes
 * @node: in &bloomnf_watchers.all
 * @portid: the socket's; 0 for the one that sockets without their own share
 * @filter: never changes
 * @matched: with a filter, the packets that it has taken; in a tally, the outbound ones
 * @victims: the destinations of those left out since the last poll
 * @offenders: in a tally, their listed addresses
 * @budget: samples still wanted. Each poll renews it, so a flood takes the lock
 *	a few times a poll, and not at all once the polls have ended.
 * @lock: guards @budget, which may be read without it, and the rest
 * @taken: samples so far
 * @ring: the last of them
 */
struct bloomnf_watcher {
	struct list_head node;
	u32 portid;
	struct bloomnf_watch_filter filter;
	struct bloomnf_counters __percpu *matched;
	struct bloomnf_top *victims;
	struct bloomnf_top *offenders;
	u32 budget;
	spinlock_t lock; /* see above */
	u64 taken;
	struct bloomnf_sample ring[BLOOMNF_SAMPLES];
};

/**
 * struct bloomnf_watchers - those of a namespace
 * @with_filter: how many need to see every listed packet
 * @with_budget: how many need to see every dropped one
 * @all: for RCU readers
 * @mutex: held to change @all, and to poll
 */
struct bloomnf_watchers {
	atomic_t with_filter;
	atomic_t with_budget;
	struct list_head all;
	struct mutex mutex; /* see above */
};

static inline bool bloomnf_watcher_has_filter(const struct bloomnf_watcher *watcher)
{
	return watcher->filter.list[0] || watcher->filter.has_prefix;
}

/* A budget outlasts its last poll until drops use it up, so it must not slow what passes. */
static __always_inline bool bloomnf_watchers_want(const struct bloomnf_watchers *watchers,
						  bool drop)
{
	return atomic_read(&watchers->with_filter) |
	       (drop ? atomic_read(&watchers->with_budget) : 0);
}

void bloomnf_watchers_init(struct bloomnf_watchers *watchers);
void bloomnf_watchers_destroy(struct bloomnf_watchers *watchers);
void bloomnf_watchers_release(struct bloomnf_watchers *watchers, u32 portid);
void bloomnf_watchers_notify(struct bloomnf_watchers *watchers, const struct bloomnf_event *event);

/* These need the mutex. */
struct bloomnf_watcher *bloomnf_watcher_get(struct bloomnf_watchers *watchers, u32 portid,
					    const struct bloomnf_watch_filter *filter,
					    struct netlink_ext_ack *extack);
int bloomnf_watcher_poll(struct bloomnf_watchers *watchers, struct bloomnf_watcher *watcher,
			 u64 *cursor, int (*report)(void *arg, const struct bloomnf_sample *sample),
			 void *arg);

#endif /* _BLOOMNF_WATCH_H */
