/* SPDX-License-Identifier: GPL-2.0 */
/* Policies, and how those of the lists that hold an address make a verdict. bloomnfctl's
 * lock-out guard compiles this too, to try a change that the module has not seen.
 */
#ifndef _BLOOMNF_VERDICT_H
#define _BLOOMNF_VERDICT_H

#ifdef __KERNEL__
#include <linux/if.h>
#include <linux/string.h>
#else
#include <net/if.h>
#include <stdbool.h>
#include <string.h>
#endif
#include <linux/types.h>

#include "uapi/bloomnf.h"

/* Interfaces go by name, so that a scope outlives the device. None means all. */
struct bloomnf_policy {
	__u32 action;
	__u32 mark;
	__u32 nr_interfaces;
	char interfaces[BLOOMNF_MAX_INTERFACES][IFNAMSIZ];
};

/* Zeroed, it changes nothing. */
struct bloomnf_policy_change {
	bool set_action;
	bool set_mark;
	bool set_interfaces;
	struct bloomnf_policy to;
};

/**
 * struct bloomnf_meta - what a policy can tell about a packet, besides its address
 * @interface: the input interface; "" for one that no list names
 * @vrf_peer: under a VRF, the other one of the port and the VRF's own device;
 *	else NULL. The hook sees such a packet on both, and the two verdicts must
 *	agree, so a scope may name either.
 */
struct bloomnf_meta {
	const char *interface;
	const char *vrf_peer;
};

/* Zeroed, it is that on an unlisted packet. */
struct bloomnf_verdict {
	bool listed; /* though perhaps for other interfaces */
	bool allow;
	bool drop;
	__u32 mark;
};

static inline void bloomnf_policy_apply(struct bloomnf_policy *policy,
					const struct bloomnf_policy_change *change)
{
	if (change->set_action)
		policy->action = change->to.action;
	if (change->set_mark)
		policy->mark = change->to.mark;
	if (change->set_interfaces) {
		policy->nr_interfaces = change->to.nr_interfaces;
		memcpy(policy->interfaces, change->to.interfaces, sizeof(policy->interfaces));
	}
}

static inline bool bloomnf_policy_names(const struct bloomnf_policy *policy, const char *interface)
{
	__u32 i;

	for (i = 0; i < policy->nr_interfaces; i++)
		if (!strncmp(policy->interfaces[i], interface, IFNAMSIZ))
			return true;
	return false;
}

static inline bool bloomnf_policy_applies(const struct bloomnf_policy *policy,
					  const struct bloomnf_meta *meta)
{
	return !policy->nr_interfaces || bloomnf_policy_names(policy, meta->interface) ||
	       (meta->vrf_peer && bloomnf_policy_names(policy, meta->vrf_peer));
}

/* Takes in one list that holds the address, in any order. Returns whether it matches. */
static inline bool bloomnf_verdict_update(struct bloomnf_verdict *verdict,
					  const struct bloomnf_policy *policy,
					  const struct bloomnf_meta *meta)
{
	verdict->listed = true;
	if (verdict->allow || !bloomnf_policy_applies(policy, meta))
		return false;

	if (policy->action == BLOOMNF_ACTION_DROP)
		verdict->drop = true;
	else if (policy->action == BLOOMNF_ACTION_ALLOW)
		*verdict = (struct bloomnf_verdict){ .listed = true, .allow = true };
	else if (policy->action == BLOOMNF_ACTION_MARK)
		verdict->mark |= policy->mark;
	return true;
}

#endif /* _BLOOMNF_VERDICT_H */
