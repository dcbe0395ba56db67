/* SPDX-License-Identifier: GPL-2.0 */
/* The guard for attaching, which is no change to a list. */
#ifndef BLOOMNF_GUARD_H
#define BLOOMNF_GUARD_H

#include "change/guard/objections.h"

/* Fails, and says why, if attaching would bring a list to bear on a protected peer. */
int guard_attach(struct client *client, const char *interface);

#endif
