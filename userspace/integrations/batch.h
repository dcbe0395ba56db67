/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to one list, in order. A run of bans, or of unbans, becomes one request. */
#ifndef BLOOMNF_BATCH_H
#define BLOOMNF_BATCH_H

#include "client/client.h"

enum batch_kind { BATCH_NONE, BATCH_BAN, BATCH_UNBAN, BATCH_FLUSH };

/* Set @list and zero the rest. */
struct batch {
	const char *list;
	bool failed; /* a change was lost, and reported */
	enum batch_kind kind;
	struct entries entries;
	struct client *client;
	int lock; /* valid while there is a client */
};

void batch_ban(struct batch *batch, const struct range *range, uint64_t timeout_ms);
void batch_unban(struct batch *batch, const struct range *range);
void batch_flush(struct batch *batch);
/* Puts all changes into force, and lets go of the module and of all memory. */
void batch_finish(struct batch *batch);

#endif
