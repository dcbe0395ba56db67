/* SPDX-License-Identifier: GPL-2.0 */
/* Writing what the module holds, as it dumps it, and so with little memory. These return 0, or
 * a negative errno with a message in the client's error.
 */
#ifndef BLOOMNF_SAVE_H
#define BLOOMNF_SAVE_H

#include "lib/client/client.h"

/* The caller looks for errors on @out. */
int save_to_stream(struct client *client, FILE *out);
/* If the file has a journal, that is left with only what changes meanwhile. */
int save_to_file(struct client *client, const char *path);
/* Appends to the journal of @path what has changed since *@revision, and moves that on. */
int save_changes(struct client *client, const char *path, uint64_t *revision);

#endif
