/* SPDX-License-Identifier: GPL-2.0 */
/* Where packets come in. */
#ifndef _BLOOMNF_HOOKS_H
#define _BLOOMNF_HOOKS_H

#include <linux/bpf.h>

#include "state/pernet.h"

/* netfilter.c: the hooks in the IP layer, and what else policies need. */
int bloomnf_meet_needs(struct bloomnf_pernet *pernet, const struct bloomnf_policy *policy,
		       struct netlink_ext_ack *extack);
void bloomnf_release_need(struct bloomnf_pernet *pernet, enum bloomnf_need need);

/* ingress.c: netfilter's hook before bridges and flowtables. */
unsigned int bloomnf_ingress_hook(void *pernet, struct sk_buff *skb,
				  const struct nf_hook_state *state);

/* metering.c: counts packets for automatic bans. */
unsigned int bloomnf_metering_hook(void *pernet, struct sk_buff *skb,
				   const struct nf_hook_state *state);

/* xdp.c: the function that XDP programs call. */
int bloomnf_xdp_verdict(struct xdp_md *ctx);
void bloomnf_xdp_register(void);

#endif /* _BLOOMNF_HOOKS_H */
