/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that all changes to one list share. */
#ifndef BLOOMNF_CHANGING_H
#define BLOOMNF_CHANGING_H

#include "bloomnfctl/cmd/commands.h"
#include "change/forecast/dry_run.h"

/* A zeroed one is ready for prepare_change(). */
struct progress {
	struct bloomnf_policy before; /* only if the change names a part of the policy */
	bool differs; /* only with --json */
	struct change_result result;
};

/* Asks the guards, and notes what the report will need of the old list. */
int prepare_change(struct client *client, const struct options *options,
		   const struct change *change, struct progress *progress);
/* After add, load or set. @load may be NULL. Returns whether an old list's policy has changed. */
bool report_change(struct client *client, const struct options *options, const struct load *load,
		   const struct change *change, const struct progress *progress);

/* After a change without --revert-after. */
void warn_of_earlier_revert(struct client *client, const char *list);

#endif
