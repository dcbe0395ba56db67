/* SPDX-License-Identifier: GPL-2.0 */
/* Replacing all lists and attachments with saved ones. No guard looks at that. */
#ifndef BLOOMNF_RESTORE_H
#define BLOOMNF_RESTORE_H

#include "lib/client/client.h"
#include "lib/state/state.h"

/* These are like change_make(), change_differs() and change_preview(). */
int restore_make(struct client *client, struct state *state);
int restore_differs(struct client *client, const struct state *state);
int restore_preview(struct client *client, const struct state *state);

#endif
