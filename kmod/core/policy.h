/* SPDX-License-Identifier: GPL-2.0 */
/* Checking and changing a list's policy. */
#ifndef _BLOOMNF_POLICY_H
#define _BLOOMNF_POLICY_H

#include <linux/netlink.h>

#include "core/verdict.h"

struct bloomnf_policy_change {
	bool set_action;
	bool set_mark;
	bool set_interfaces;
	struct bloomnf_policy to;
};

int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *interface,
				 struct netlink_ext_ack *extack);
void bloomnf_policy_apply(struct bloomnf_policy *policy,
			  const struct bloomnf_policy_change *change);
bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change);

#endif /* _BLOOMNF_POLICY_H */
