/* SPDX-License-Identifier: GPL-2.0 */
/* The sources that this host must go on hearing from. */
#ifndef BLOOMNF_PROTECTED_H
#define BLOOMNF_PROTECTED_H

#include <net/if.h>

#include "lib/range.h"

enum source_kind { SSH_CLIENT, GATEWAY, SUBNET };

struct protected_source {
	enum source_kind kind;
	struct range prefix;
	unsigned int ifindex; /* where its packets arrive; 0 for an interface that no list names */
};

struct protected_sources {
	struct protected_source *at;
	size_t count;
	size_t routes_left; /* that the search may still read */
};

typedef bool touch_fn(const struct range *prefix, const void *change);

/* May leave out sources that @change does not touch. The caller frees @sources->at,
 * after a failure too.
 */
int find_protected_sources(struct protected_sources *sources, touch_fn *touches,
			   const void *change);

/* The interface's master, such as its VRF, or 0. */
unsigned int master_of(unsigned int ifindex);

#endif
