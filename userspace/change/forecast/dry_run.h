/* SPDX-License-Identifier: GPL-2.0 */
/* --dry-run. Each of these prints a forecast, and fails where the change would be refused. */
#ifndef BLOOMNF_DRY_RUN_H
#define BLOOMNF_DRY_RUN_H

#include "bloomnfctl/files.h"
#include "change/guard/guard.h"
#include "lib/state/state.h"

/* A del may name no list. @load is NULL but for a load. */
int dry_run(struct client *client, const struct options *options, const struct load *load,
	    const struct change *change);
int dry_run_restore(struct client *client, const struct options *options,
		    const struct state *state);
/* Returns 1, 0 or an error, and prints nothing. */
int restore_would_differ(struct client *client, const struct state *state);

#endif
