/* SPDX-License-Identifier: GPL-2.0 */
/* query, for a prefix or a range: which lists reach into it, and how far. */
#ifndef BLOOMNF_OVERLAP_H
#define BLOOMNF_OVERLAP_H

#include "lib/client/client.h"

/* Prints the answer. Returns 1 if all of @range is blocked, 0 if not, or an error. */
int query_range(struct client *client, const struct range *range,
		const struct bloomnf_policy_change *about, bool json);

#endif
