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

/* The interface's master, such as its VRF, or 0. */
unsigned int master_of(unsigned int ifindex);

struct ssh_session {
	struct range client, server;
	bool has_server;
	unsigned int ifindex; /* of a link-local client, or else 0 */
};

/* Finds the SSH session that runs this program, if there is one. */
bool find_ssh_session(struct ssh_session *session);

#endif
