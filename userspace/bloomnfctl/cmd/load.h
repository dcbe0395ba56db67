/* SPDX-License-Identifier: GPL-2.0 */
/* What a load and its dry run share. */
#ifndef BLOOMNF_LOAD_H
#define BLOOMNF_LOAD_H

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/guard/guard.h"

struct load {
	struct addrset set;
	struct read_totals totals;
	bool inverted;
	struct change change;
};

void json_totals(const struct load *load);
void print_totals(const struct load *load);

/* Fails where a guard would refuse the load. */
int dry_run(struct client *client, const struct options *options, const struct load *load);

#endif
