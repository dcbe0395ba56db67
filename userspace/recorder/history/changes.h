/* SPDX-License-Identifier: GPL-2.0 */
/* From the module's audit trail to the history.
 *
 * The trail tells all about an entry. Of a policy, a load or a vast batch it tells only when and by
 * whom, and the result has to be looked at. If the list has changed again by then, what lay between
 * is a gap. After a break in the trail, everything is looked at.
 */
#ifndef BLOOMNF_RECORDER_CHANGES_H
#define BLOOMNF_RECORDER_CHANGES_H

#include "history/model.h"
#include "lib/client/client.h"

/* Zero the rest, also after a failure. The caller frees @looks. */
struct changes {
	struct client *client;
	struct db *db;
	struct progress progress; /* as the database has it */

	struct look *looks;
	size_t nr_looks;
};

/* Returns whether there were any, or a negative errno with a message in library_error. */
int changes_record(struct changes *changes);

#endif
