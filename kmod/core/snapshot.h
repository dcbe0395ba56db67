/* SPDX-License-Identifier: GPL-2.0 */
/* All lists of a namespace and their filter, as a packet sees them. */
#ifndef _BLOOMNF_VIEW_H
#define _BLOOMNF_VIEW_H

#include "lookup/prefilter.h"

#define BLOOMNF_DEFAULT_TARGET_PPM 10000

/**
 * struct bloomnf_view - never changes once published, though its parts may
 * @filter: NULL only until there has been a list or a rebuild
 * @nr_lists: the length of @lists
 * @target_ppm: the false-positive target
 * @generation: rises with every view in which a list differs
 * @rebuilds: filters built up to this one
 * @probes_before: the counter when this filter took over
 * @false_positives_before: likewise
 * @lists: allow lists first, since they end the evaluation; then by name
 */
struct bloomnf_view {
	struct bloomnf_filter *filter;
	u32 nr_lists;
	u32 target_ppm;
	u64 generation;
	u64 rebuilds;
	u64 probes_before;
	u64 false_positives_before;
	struct bloomnf_list lists[];
};

#define bloomnf_for_each_list(list, view) \
	for ((list) = (view)->lists; (list) < (view)->lists + (view)->nr_lists; (list)++)

/* Shared by all namespaces that never used the module, which so pay nothing. */
extern struct bloomnf_view bloomnf_unused_view;

struct bloomnf_list *bloomnf_view_find(struct bloomnf_view *view, const char *name);
bool bloomnf_view_blocks(const struct bloomnf_view *view, const struct bloomnf_prefix *host);
size_t bloomnf_view_memory(const struct bloomnf_view *view);

/* A draft is a view that is not published yet. */
struct bloomnf_view *bloomnf_view_draft(const struct bloomnf_view *view, u32 new_lists);
struct bloomnf_list *bloomnf_view_create(struct bloomnf_view *draft, const char *name,
					 struct netlink_ext_ack *extack);
void bloomnf_view_remove(struct bloomnf_view *draft, struct bloomnf_list *list);
void bloomnf_view_sort(struct bloomnf_view *draft);
void bloomnf_view_free(struct bloomnf_view *view, struct bloomnf_view *heir);

int bloomnf_check_nr_lists(u32 nr_lists, struct netlink_ext_ack *extack);
int bloomnf_no_such_list(struct netlink_ext_ack *extack);

#endif /* _BLOOMNF_VIEW_H */
