/* SPDX-License-Identifier: GPL-2.0 */
/* What a list does to the packets that it matches, and where. */
#ifndef _BLOOMNF_POLICY_H
#define _BLOOMNF_POLICY_H

#include <linux/if.h>
#include <linux/netfilter.h>
#include <linux/netlink.h>
#include <linux/string.h>

#include "uapi/bloomnf.h"

/* Interfaces go by name, so that a scope outlives the device. None means all. */
struct bloomnf_policy {
	u32 action;
	u32 mark;
	u32 nr_interfaces;
	char interfaces[BLOOMNF_MAX_INTERFACES][IFNAMSIZ];
};

struct bloomnf_policy_change {
	bool set_action;
	bool set_mark;
	bool set_interfaces;
	struct bloomnf_policy to;
};

static inline bool bloomnf_policy_covers(const struct bloomnf_policy *policy, const char *interface)
{
	u32 i;

	for (i = 0; i < policy->nr_interfaces; i++)
		if (!strncmp(policy->interfaces[i], interface, IFNAMSIZ))
			return true;
	return !policy->nr_interfaces;
}

bool bloomnf_policy_covers_vrf(const struct bloomnf_policy *policy, const struct sk_buff *skb,
			       const struct nf_hook_state *state);

/* Under the RCU read lock. */
static inline bool bloomnf_policy_applies(const struct bloomnf_policy *policy,
					  const struct sk_buff *skb,
					  const struct nf_hook_state *state)
{
	return bloomnf_policy_covers(policy, state->in->name) ||
	       bloomnf_policy_covers_vrf(policy, skb, state);
}

int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *interface,
				 struct netlink_ext_ack *extack);
void bloomnf_policy_apply(struct bloomnf_policy *policy,
			  const struct bloomnf_policy_change *change);
bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change);

#endif /* _BLOOMNF_POLICY_H */
