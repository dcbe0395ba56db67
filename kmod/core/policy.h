/* SPDX-License-Identifier: GPL-2.0 */
/* Checks on a change of policy. The policy itself is in verdict.h. */
#ifndef _BLOOMNF_POLICY_H
#define _BLOOMNF_POLICY_H

#include <linux/netlink.h>

#include "core/verdict.h"

int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *interface,
				 struct netlink_ext_ack *extack);
bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change);

#endif /* _BLOOMNF_POLICY_H */
