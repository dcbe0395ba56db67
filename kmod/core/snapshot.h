/* SPDX-License-Identifier: GPL-2.0 */
/* All lists of a namespace and their filter, as a packet sees them. */
#ifndef _BLOOMNF_SNAPSHOT_H
#define _BLOOMNF_SNAPSHOT_H

#include "core/list.h"
#include "lookup/prefilter.h"

#define BLOOMNF_DEFAULT_TARGET_PPM 10000

/**
 * struct bloomnf_snapshot - never changes once published, though its parts may
 * @prefilter: NULL only until there has been a list or a rebuild
 * @nr_lists: the length of @lists
 * @target_ppm: the false-positive target
 * @generation: rises with every snapshot in which a list differs
 * @rebuilds: filters built up to this one
 * @probes_before: the counter when this filter took over
 * @false_positives_before: likewise
 * @lists: allow lists first, since they end the evaluation; then by name
 */
struct bloomnf_snapshot {
	struct bloomnf_prefilter *prefilter;
	u32 nr_lists;
	u32 target_ppm;
	u64 generation;
	u64 rebuilds;
	u64 probes_before;
	u64 false_positives_before;
	struct bloomnf_list lists[];
};

#define bloomnf_for_each_list(list, snapshot)                                               \
	for ((list) = (snapshot)->lists; (list) < (snapshot)->lists + (snapshot)->nr_lists; \
	     (list)++)

/* Shared by all namespaces that never used the module. Those have only counters. */
extern struct bloomnf_snapshot bloomnf_empty_snapshot;

struct bloomnf_list *bloomnf_snapshot_find(struct bloomnf_snapshot *snapshot, const char *name);
size_t bloomnf_snapshot_memory(const struct bloomnf_snapshot *snapshot);

/* These work on a clone that is not published yet. */
struct bloomnf_snapshot *bloomnf_snapshot_clone(const struct bloomnf_snapshot *snapshot,
						u32 new_lists);
struct bloomnf_list *bloomnf_snapshot_create(struct bloomnf_snapshot *next, const char *name,
					     struct netlink_ext_ack *extack);
void bloomnf_snapshot_remove(struct bloomnf_snapshot *next, struct bloomnf_list *list);
void bloomnf_snapshot_sort(struct bloomnf_snapshot *next);
void bloomnf_snapshot_free(struct bloomnf_snapshot *snapshot, struct bloomnf_snapshot *keep);

int bloomnf_check_nr_lists(u32 nr_lists, struct netlink_ext_ack *extack);
int bloomnf_no_such_list(struct netlink_ext_ack *extack);

#endif /* _BLOOMNF_SNAPSHOT_H */
