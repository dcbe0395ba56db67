/* SPDX-License-Identifier: GPL-2.0 */
/* The host's network interfaces. */
#ifndef BLOOMNF_HOST_LINKS_H
#define BLOOMNF_HOST_LINKS_H

#include <net/if.h>

#include "lib/range.h"

#define LOOPBACK_IFINDEX 1
#define KIND_SIZE 16

struct link {
	unsigned int ifindex;
	unsigned int master; /* its VRF, bridge or bond, or 0 */
	unsigned int parent; /* of a VLAN, if that is in this namespace */
	char name[IF_NAMESIZE];
	char kind[KIND_SIZE], master_kind[KIND_SIZE]; /* as 'ip link add type' names them */
	bool has_xdp;
	bool has_remote;
	struct range remote; /* of a GRE or IP-in-IP tunnel */
};

struct links {
	struct link *at;
	size_t count;
};

/* One that is not found is all zero. */
struct link find_link(unsigned int ifindex);
/* Returns 0 or a negative errno. The caller frees @links->at, after a failure too. */
int find_links(struct links *links);
/* Whether what arrives on @lower can go on to @upper: its VLAN, bridge, bond or VRF. */
bool link_leads_to(const struct link *lower, const struct link *upper);

#endif
