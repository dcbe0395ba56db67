/* SPDX-License-Identifier: GPL-2.0 */
/* From the module's counters and rankings to the history. */
#ifndef BLOOMNF_RECORDER_TRAFFIC_H
#define BLOOMNF_RECORDER_TRAFFIC_H

#include "history/db.h"
#include "lib/client/client.h"

/* What was read last. With a zeroed one, the next reading only sets the origin. */
struct traffic {
	uint64_t read_at; /* by the boot clock */
	struct watch watch;
	uint64_t counted_outbound;
	struct lists lists;
	uint64_t restores;
};

/* Counts what has happened since then. Returns 0, or less with a message in library_error. */
int traffic_record(struct traffic *traffic, struct client *client, struct db *db, int64_t now);
/* Leaves it zeroed. */
void traffic_free(struct traffic *traffic);

#endif
