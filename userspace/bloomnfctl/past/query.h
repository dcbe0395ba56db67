/* SPDX-License-Identifier: GPL-2.0 */
/* query --at */
#ifndef BLOOMNF_PAST_QUERY_H
#define BLOOMNF_PAST_QUERY_H

#include "bloomnfctl/options.h"

/* Returns as a command does. @about narrows the packets in question. */
int query_past(const struct options *options, const struct entries *addresses,
	       const struct bloomnf_policy *about);

#endif
