/* SPDX-License-Identifier: GPL-2.0 */
/* The SSH session that runs this program. */
#ifndef BLOOMNF_SSH_H
#define BLOOMNF_SSH_H

#include "lib/range.h"

struct ssh_session {
	struct range client, server;
	bool has_server;
	unsigned int ifindex; /* of a link-local client, or else 0 */
};

/* Returns false if there is none. */
bool find_ssh_session(struct ssh_session *session);

#endif
