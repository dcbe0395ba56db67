/* SPDX-License-Identifier: GPL-2.0 */
/* The peers that this host must go on exchanging packets with. */
#ifndef BLOOMNF_PROTECTED_H
#define BLOOMNF_PROTECTED_H

#include "lib/policy.h"
#include "lib/range.h"

/* Cutting somebody else's connection is only worth a warning. */
enum peer_kind { SSH_CLIENT, TUNNEL_ENDPOINT, GATEWAY, SUBNET, OTHER_SSH_CLIENT };

struct peer {
	enum peer_kind kind;
	struct range prefix;
	unsigned int ifindex; /* where its packets pass; 0 for an interface that no list names */
	struct bloomnf_meta in, out; /* packets that must get through, without the interface */
};

struct peers {
	struct peer *at;
	size_t count;
};

typedef bool touch_fn(const struct range *prefix, const void *change);

/* May leave out peers that @change does not touch. The caller frees @peers->at, after a
 * failure too.
 */
int find_protected_peers(struct peers *peers, touch_fn *touches, const void *change);
/* With the endpoints of the tunnels that carry them. */
void add_other_ssh_clients(struct peers *peers);
const char *peer_kind_name(enum peer_kind kind);

#endif
