/* SPDX-License-Identifier: GPL-2.0 */
/* The function that XDP programs call. */
#ifndef _BLOOMNF_XDP_H
#define _BLOOMNF_XDP_H

#include <linux/bpf.h>

int bloomnf_xdp_verdict(struct xdp_md *ctx);
void bloomnf_xdp_register(void);

#endif /* _BLOOMNF_XDP_H */
