// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/netdevice.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "core/policy.h"

/* Under a VRF a packet meets the hook twice: on its port, then on the VRF's own
 * device. A scope that names either holds for both, or the verdicts would differ.
 */
bool bloomnf_policy_covers_vrf(const struct bloomnf_policy *policy, const struct sk_buff *skb,
			       const struct nf_hook_state *state)
{
	int port = state->pf == NFPROTO_IPV4 ? IPCB(skb)->iif : IP6CB(skb)->iif;
	const struct net_device *other = NULL;

	if (netif_is_l3_slave(state->in))
		other = netdev_master_upper_dev_get_rcu(state->in);
	else if (netif_is_l3_master(state->in))
		other = dev_get_by_index_rcu(state->net, port);
	return other && bloomnf_policy_covers(policy, other->name);
}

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
	if (policy->nr_interfaces && bloomnf_policy_covers(policy, interface))
		return 0;
	if (policy->nr_interfaces == BLOOMNF_MAX_INTERFACES) {
		NL_SET_ERR_MSG(extack, "a list is limited to 16 interfaces");
		return -ENOSPC;
	}
	strscpy_pad(policy->interfaces[policy->nr_interfaces++], interface, IFNAMSIZ);
	return 0;
}

void bloomnf_policy_apply(struct bloomnf_policy *policy, const struct bloomnf_policy_change *change)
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

bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change)
{
	struct bloomnf_policy after = *policy;

	bloomnf_policy_apply(&after, change);
	return memcmp(&after, policy, sizeof(after));
}
