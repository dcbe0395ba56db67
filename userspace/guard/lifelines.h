/* SPDX-License-Identifier: GPL-2.0 */
/* The sources that this host must go on hearing from. */
#ifndef BLOOMNF_LIFELINES_H
#define BLOOMNF_LIFELINES_H

#include <net/if.h>

#include "lib/range.h"

enum lifeline_kind { SSH_CLIENT, GATEWAY, SUBNET };

struct lifeline {
	enum lifeline_kind kind;
	struct range prefix;
	unsigned int ifindex; /* where its packets arrive; 0 for an interface that no list names */
};

struct lifelines {
	struct lifeline *at;
	size_t count;
};

/* The caller frees @lifelines->at, after a failure too. */
int find_lifelines(struct lifelines *lifelines);

/* Finds the client of the SSH session that runs this program, if there is one.
 * @ifindex is that of a link-local address, or else 0.
 */
bool find_ssh_client(struct range *address, unsigned int *ifindex);

#endif
