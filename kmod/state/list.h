/* SPDX-License-Identifier: GPL-2.0 */
/* A named list: its policy, its loaded part and its added part. */
#ifndef _BLOOMNF_LIST_H
#define _BLOOMNF_LIST_H

#include "added/entries.h"
#include "filter/meter.h"
#include "loaded/index.h"
#include "policy/check.h"
#include "policy/protected.h"
#include "util/counters.h"
#include "util/top.h"

#define BLOOMNF_DEFAULT_LIST "manual"
#define BLOOMNF_ALLOW_LIST "allow"
#define BLOOMNF_NEVER_LOADED S64_MIN

enum { BLOOMNF_LIST_PACKETS, BLOOMNF_LIST_BYTES, BLOOMNF_LIST_UNIQUE, BLOOMNF_LIST_COUNTERS };

/* Who has loaded a list, and what. It changes in one step with the loaded part, so a program
 * can tell after any crash whether its load took effect.
 */
struct bloomnf_owner {
	char name[BLOOMNF_MAX_NAME_LEN + 1];
	u64 version;
};

/**
 * struct bloomnf_undo - what unconfirmed changes have replaced; never changes once published
 * @due: the boot time at which it comes back
 * @created: there was no list
 * @created_with_policy: and the change that made it gave it one
 * @has_policy: they have replaced @policy and @meter
 * @has_loaded: they have replaced @loaded, @loaded_at and @owner
 * @policy: as in the list, with a reference of its own
 * @meter: likewise
 * @loaded: likewise
 * @loaded_at: likewise
 * @owner: likewise
 */
struct bloomnf_undo {
	s64 due;
	bool created;
	bool created_with_policy;
	bool has_policy;
	bool has_loaded;
	struct bloomnf_policy policy;
	struct bloomnf_meter *meter;
	struct bloomnf_ranges *loaded[BLOOMNF_FAMILIES];
	s64 loaded_at;
	struct bloomnf_owner owner;
};

/**
 * struct bloomnf_list - a list; each snapshot has its own copy, and shares the parts
 * @counters: what it has matched
 * @policy: what happens then
 * @id: stands for the list in the table and the indexes, for as long as it exists
 * @loaded: the loaded part of each family
 * @index: the merged index that has that very part, or NULL
 * @added: the added part
 * @widened: the prefixes that those entries stand for; see change/widen.h
 * @top: the addresses that it has matched most
 * @meter: NULL unless the policy has a rule
 * @undo: NULL unless a change awaits confirmation; see revert.h
 * @loaded_at: in boot time, so negative if restored from an earlier boot
 * @generation: of the snapshot in which the loaded part was last replaced
 * @restored: what it had matched before it was saved; adds to @counters
 * @loaded_revision: the stamp on the loaded part and the protected addresses; see revision.h
 * @name: plain enough to need no quoting anywhere
 * @owner: of the loaded part, or all zero
 */
struct bloomnf_list {
	struct bloomnf_counters __percpu *counters;
	struct bloomnf_policy policy;
	u32 id;
	struct bloomnf_ranges *loaded[BLOOMNF_FAMILIES];
	struct bloomnf_index *index[BLOOMNF_FAMILIES];
	struct bloomnf_entries *added;
	struct bloomnf_entries *widened;
	struct bloomnf_top *top;
	struct bloomnf_meter *meter;
	struct bloomnf_undo *undo;
	s64 loaded_at;
	u64 generation;
	u64 restored[BLOOMNF_LIST_COUNTERS];
	u64 loaded_revision;
	char name[BLOOMNF_MAX_NAME_LEN + 1];
	struct bloomnf_owner owner;
};

static inline u32 bloomnf_list_nr_loaded(const struct bloomnf_list *list)
{
	return bloomnf_ranges_count(list->loaded[BLOOMNF_IPV4]) +
	       bloomnf_ranges_count(list->loaded[BLOOMNF_IPV6]);
}

static inline size_t bloomnf_list_loaded_memory(const struct bloomnf_list *list)
{
	return bloomnf_ranges_memory(list->loaded[BLOOMNF_IPV4]) +
	       bloomnf_ranges_memory(list->loaded[BLOOMNF_IPV6]);
}

/* As it would be without the unconfirmed changes. */
static inline struct bloomnf_ranges *const *
bloomnf_list_confirmed_loaded(const struct bloomnf_list *list)
{
	return list->undo && list->undo->has_loaded ? list->undo->loaded : list->loaded;
}

static inline bool bloomnf_list_allows(const struct bloomnf_list *list)
{
	return list->policy.action == BLOOMNF_ACTION_ALLOW;
}

int bloomnf_list_init(struct bloomnf_list *list, const char *name, struct netlink_ext_ack *extack);
void bloomnf_list_release(struct bloomnf_list *list, const struct bloomnf_list *keep);
int bloomnf_list_set_policy(struct bloomnf_list *list, const struct bloomnf_policy_change *change,
			    struct netlink_ext_ack *extack);
int bloomnf_list_set_owner(struct bloomnf_list *list, const char *name, u64 version,
			   struct netlink_ext_ack *extack);
int bloomnf_list_reserve(const struct bloomnf_list *list, struct bloomnf_batch *batch,
			 s64 max_bytes, struct netlink_ext_ack *extack);
bool bloomnf_list_is_unconfirmed(const struct bloomnf_list *list);
size_t bloomnf_list_memory(const struct bloomnf_list *list);

#endif /* _BLOOMNF_LIST_H */
