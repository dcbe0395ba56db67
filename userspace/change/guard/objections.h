/* SPDX-License-Identifier: GPL-2.0 */
/* The guards, and how they object. */
#ifndef BLOOMNF_OBJECTIONS_H
#define BLOOMNF_OBJECTIONS_H

#include "change/change.h"

__printf(3, 4) void object(struct objections *objections, const char *guard, const char *format,
			   ...);

/* The guards. @old is the list before the change. */
typedef int guard_fn(struct client *client, const struct change *change,
		     const struct list_info *old, struct objections *objections);
guard_fn guard_size, guard_families, guard_lockout;

#endif
