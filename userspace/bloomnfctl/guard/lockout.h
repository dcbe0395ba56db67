/* SPDX-License-Identifier: GPL-2.0 */
/* The lock-out guard: a change that would cut this host off. */
#ifndef BLOOMNF_LOCKOUT_H
#define BLOOMNF_LOCKOUT_H

#include "bloomnfctl/guard/objections.h"

/* @old is the list before the change. */
int guard_lockout(struct client *client, const struct change *change, const struct list_info *old,
		  struct objections *objections);

#endif
