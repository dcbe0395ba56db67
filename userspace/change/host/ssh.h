/* SPDX-License-Identifier: GPL-2.0 */
/* The SSH session that runs this program, and the others. */
#ifndef BLOOMNF_SSH_H
#define BLOOMNF_SSH_H

#include "lib/range.h"

#define SSH_PORT 22

struct ssh_session {
	struct range client, server;
	uint16_t client_port, server_port;
	bool has_server;
	unsigned int ifindex; /* of a link-local client, or else 0 */
};

/* Returns false if there is none. */
bool find_ssh_session(struct ssh_session *session);

typedef void ssh_session_fn(const struct ssh_session *session, void *arg);
void walk_ssh_connections(ssh_session_fn *fn, void *arg);

#endif
