/* SPDX-License-Identifier: GPL-2.0 */
/* The guards: reasons to refuse a change that the module would accept.
 * They catch mistakes. They take no lock, so a concurrent change can slip past.
 */
#ifndef BLOOMNF_GUARD_H
#define BLOOMNF_GUARD_H

#include "change/guard/objections.h"

/* Fails only if it cannot find out. */
int guard_check(struct client *client, const struct change *change, struct objections *objections);
/* Fails after giving the objections, if there are any. */
int guard_enforce(struct client *client, const struct change *change);
/* Likewise, if attaching would bring a list to bear on a protected peer. */
int guard_attach(struct client *client, const char *interface);

#endif
