/* SPDX-License-Identifier: GPL-2.0 */
/* Checks on a change of policy, and what a policy asks of the datapath. */
#ifndef _BLOOMNF_POLICY_CHECK_H
#define _BLOOMNF_POLICY_CHECK_H

#include <linux/in.h>
#include <linux/netlink.h>

#include "policy/policy.h"

/* Each costs packets something, so a namespace has only those that its lists have needed. */
enum bloomnf_need {
	BLOOMNF_NEEDS_INBOUND_HOOK,
	BLOOMNF_NEEDS_REPLY_HOOK,
	BLOOMNF_NEEDS_OUTBOUND_HOOKS,
	BLOOMNF_NEEDS_METERING_HOOK,
	BLOOMNF_NEEDS_CONNTRACK,
	BLOOMNF_NEEDS_LOGGER,
	BLOOMNF_NR_NEEDS
};

static inline bool bloomnf_protocol_has_ports(u32 protocol)
{
	return protocol == IPPROTO_TCP || protocol == IPPROTO_UDP || protocol == IPPROTO_SCTP;
}

bool bloomnf_is_ephemeral(struct net *net, u16 port);
int bloomnf_check_interface(const char *name, struct netlink_ext_ack *extack);
int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *name, bool wildcard,
				 bool negated, struct netlink_ext_ack *extack);
int bloomnf_ports_init(struct bloomnf_ports *ports, u32 protocol, u32 first, u32 last,
		       struct netlink_ext_ack *extack);
int bloomnf_check_rule(const struct bloomnf_rule *rule, struct netlink_ext_ack *extack);
bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change);
unsigned long bloomnf_policy_needs(const struct bloomnf_policy *policy);

#endif /* _BLOOMNF_POLICY_CHECK_H */
