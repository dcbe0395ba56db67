/* SPDX-License-Identifier: GPL-2.0 */
/* What a list is made of besides its loaded part: a name, a policy and added entries. */
#ifndef BLOOMNF_LIST_H
#define BLOOMNF_LIST_H

#include <net/if.h>

#include "lib/duration.h"
#include "lib/range.h"

#define LIST_NAME_SIZE (BLOOMNF_MAX_NAME_LEN + 1)
#define DEFAULT_LIST "manual"
#define ALLOW_LIST "allow"
/* The age of a list that has no loaded part. */
#define NEVER_LOADED UINT64_MAX

struct policy {
	enum bloomnf_action action;
	uint32_t mark;
	unsigned int nr_interfaces; /* 0: all of them */
	char interfaces[BLOOMNF_MAX_INTERFACES][IF_NAMESIZE];
};

/* Zeroed, it changes nothing. */
struct policy_change {
	struct policy to;
	bool action, mark, interfaces; /* which parts of @to count */
};

struct entry {
	struct range prefix;
	uint64_t timeout_ms; /* the time left, or FOREVER */
};

/* A growing array. A zeroed one is empty. */
struct entries {
	struct entry *at;
	size_t count, capacity;
};

/* These three return NULL, or what is wrong. */
const char *list_name_check(const char *name);
const char *action_parse(const char *text, enum bloomnf_action *action);
const char *policy_add_interface(struct policy *policy, const char *name);

const char *action_name(enum bloomnf_action action);
bool policy_applies_to(const struct policy *policy, const char *interface);
/* Neither an unused mark nor the order of the interfaces counts. */
bool policy_acts_alike(const struct policy *a, const struct policy *b);
bool policy_change_is_empty(const struct policy_change *change);
void policy_apply(struct policy *policy, const struct policy_change *change);

void entries_append(struct entries *entries, const struct entry *entry);
/* Appends the CIDR cover of @range. */
void entries_add(struct entries *entries, const struct range *range, uint64_t timeout_ms);
void entries_free(struct entries *entries);

/* Reads decimal digits and nothing else. */
bool decimal_parse(const char *text, uint64_t max, uint64_t *value);

#endif
