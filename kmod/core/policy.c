// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/netdevice.h>

#include "core/policy.h"

/* The kernel allows control characters in a name. Saved files do not. */
static bool interface_is_valid(const char *name)
{
	const char *c;

	for (c = name; *c; c++)
		if (!isascii(*c) || !isgraph(*c))
			return false;
	return dev_valid_name(name);
}

int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *interface,
				 struct netlink_ext_ack *extack)
{
	if (!interface_is_valid(interface)) {
		NL_SET_ERR_MSG(extack,
			       "an interface name is 1 to 15 ASCII characters, no blank, / or :");
		return -EINVAL;
	}
	if (bloomnf_policy_names(policy, interface))
		return 0;
	if (policy->nr_interfaces == BLOOMNF_MAX_INTERFACES) {
		NL_SET_ERR_MSG(extack, "a list is limited to 16 interfaces");
		return -ENOSPC;
	}
	strscpy_pad(policy->interfaces[policy->nr_interfaces++], interface, IFNAMSIZ);
	return 0;
}

bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change)
{
	struct bloomnf_policy after = *policy;

	bloomnf_policy_apply(&after, change);
	return memcmp(&after, policy, sizeof(after));
}
