/* SPDX-License-Identifier: GPL-2.0 */
/* Packets that no list may touch, because the host's links depend on them. */
#ifndef _BLOOMNF_EXEMPT_H
#define _BLOOMNF_EXEMPT_H

#include <linux/netfilter.h>
#include <linux/skbuff.h>

bool bloomnf_is_exempt(const struct sk_buff *skb, const struct nf_hook_state *state);

#endif /* _BLOOMNF_EXEMPT_H */
