/* SPDX-License-Identifier: GPL-2.0 */
/* The guards: reasons to refuse a change that the module would accept.
 * They catch mistakes. They take no lock, so a concurrent change can slip past.
 */
#ifndef BLOOMNF_GUARD_H
#define BLOOMNF_GUARD_H

#include "lib/client/client.h"
#include "lib/util.h"

/* What is about to happen to one list. What is NULL does not. */
struct change {
	const char *list;
	const struct policy_change *policy;
	const struct addrset *loaded; /* replaces the loaded part */
	const struct entries *add, *del;
	bool clear; /* flush or destroy */
};

/* More would only repeat the point. */
#define MAX_OBJECTIONS 8

struct objections {
	unsigned int count;
	struct {
		const char *guard; /* "shrink", "growth" or "lock-out" */
		char message[384];
	} at[MAX_OBJECTIONS];
};

/* Fails only if it cannot find out. */
int guard_check(struct client *client, const struct change *change, struct objections *objections);
/* Fails after giving the objections, if there are any. */
int guard_enforce(struct client *client, const struct change *change);

/* The guards themselves. @old is the list before the change. */
int guard_size(struct client *client, const struct change *change, const struct list_info *old,
	       struct objections *objections);
int guard_lockout(struct client *client, const struct change *change, const struct list_info *old,
		  struct objections *objections);
__printf(3, 4) void object(struct objections *objections, const char *guard, const char *format,
			   ...);

#endif
