/* SPDX-License-Identifier: GPL-2.0 */
/* Our XDP program, which is one call to the module's kfunc. */
#ifndef BLOOMNF_XDP_H
#define BLOOMNF_XDP_H

#include <stdbool.h>

bool xdp_is_attached(unsigned int ifindex);
/* In the driver, and only where there is no other program. Returns NULL, or why not. */
const char *xdp_attach(unsigned int ifindex);
/* Leaves another program alone. Returns 0 or a negative errno. */
int xdp_detach(unsigned int ifindex);

#endif
