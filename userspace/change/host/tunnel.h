/* SPDX-License-Identifier: GPL-2.0 */
/* The far end of a tunnel. */
#ifndef BLOOMNF_HOST_TUNNEL_H
#define BLOOMNF_HOST_TUNNEL_H

#include "lib/range.h"

struct endpoint {
	struct range address;
	uint16_t local_port, remote_port; /* 0 unless the tunnel runs over UDP */
	uint32_t mark; /* that routes the outer packets */
};

/* Whether the interface is a tunnel, and if so where it takes packets for @inner. */
bool find_endpoint(unsigned int ifindex, const struct range *inner, struct endpoint *endpoint);

#endif
