/* SPDX-License-Identifier: GPL-2.0 */
/* What a guard is asked, and what it answers. */
#ifndef BLOOMNF_OBJECTIONS_H
#define BLOOMNF_OBJECTIONS_H

#include "lib/client/client.h"

/* What is about to happen to one list. A part that is NULL is left alone. */
struct change {
	const char *list;
	const struct bloomnf_policy_change *policy;
	const struct addrset *loaded; /* replaces the loaded part */
	const char *stray_everything; /* as in struct load */
	const struct entries *add, *del;
	bool clear; /* flush or destroy */
	bool destroy;
	bool is_feed; /* so its options are keys in a file */
};

/* More would only repeat the point. */
#define MAX_OBJECTIONS 8

struct objections {
	unsigned int count;
	struct {
		const char *guard; /* "everything", "shrink", "growth" or "lock-out" */
		char message[384];
	} at[MAX_OBJECTIONS];
};

__printf(3, 4) void object(struct objections *objections, const char *guard, const char *format,
			   ...);

/* The guards. @old is the list before the change. */
typedef int guard_fn(struct client *client, const struct change *change,
		     const struct list_info *old, struct objections *objections);
guard_fn guard_size, guard_lockout;

#endif
