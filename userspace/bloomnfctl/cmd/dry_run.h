/* SPDX-License-Identifier: GPL-2.0 */
/* load --dry-run */
#ifndef BLOOMNF_DRY_RUN_H
#define BLOOMNF_DRY_RUN_H

#include "bloomnfctl/files.h"
#include "bloomnfctl/guard/guard.h"

/* Fails where a guard would refuse the load. */
int dry_run(struct client *client, const struct options *options, const struct load *load,
	    const struct change *change);

#endif
