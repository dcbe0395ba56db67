/* SPDX-License-Identifier: GPL-2.0 */
/* Netfilter's ingress hook, which comes before bridges and flowtables. */
#ifndef _BLOOMNF_INGRESS_H
#define _BLOOMNF_INGRESS_H

#include <linux/netfilter.h>

unsigned int bloomnf_ingress_hook(void *pernet, struct sk_buff *skb,
				  const struct nf_hook_state *state);

#endif /* _BLOOMNF_INGRESS_H */
