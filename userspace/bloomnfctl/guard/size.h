/* SPDX-License-Identifier: GPL-2.0 */
/* The shrink and growth guards: a replacement that is very unlike the list it replaces. */
#ifndef BLOOMNF_SIZE_H
#define BLOOMNF_SIZE_H

#include "bloomnfctl/guard/objections.h"

/* @old is the list before the change. */
int guard_size(struct client *client, const struct change *change, const struct list_info *old,
	       struct objections *objections);

#endif
