// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/netdevice.h>
#include <net/ip.h>

#include "policy/check.h"
#include "policy/protected.h"

#define SECONDS_PER_DAY 86400U

/* This host's sockets may begin lower than those of the hosts behind it. */
bool bloomnf_is_ephemeral(struct net *net, u16 port)
{
	int low, high;

	inet_get_local_port_range(net, &low, &high);
	return port >= min(low, BLOOMNF_EPHEMERAL_PORTS);
}

/* The kernel allows control characters in a name. Saved files do not. */
int bloomnf_check_interface(const char *name, struct netlink_ext_ack *extack)
{
	const char *c = name;

	while (isascii(*c) && isgraph(*c))
		c++;
	if (!*c && dev_valid_name(name))
		return 0;

	NL_SET_ERR_MSG(extack, "an interface name is 1 to 15 ASCII characters, no blank, / or :");
	return -EINVAL;
}

int bloomnf_policy_add_interface(struct bloomnf_policy *policy, const char *name, bool wildcard,
				 bool negated, struct netlink_ext_ack *extack)
{
	struct bloomnf_scope scope = { .wildcard = wildcard, .negated = negated };

	if (bloomnf_check_interface(name, extack))
		return -EINVAL;
	strscpy_pad(scope.name, name, sizeof(scope.name));
	if (bloomnf_policy_has_scope(policy, &scope))
		return 0;
	if (policy->nr_interfaces == BLOOMNF_MAX_INTERFACES) {
		NL_SET_ERR_MSG(extack, "a list is limited to 16 interfaces");
		return -ENOSPC;
	}
	policy->interfaces[policy->nr_interfaces++] = scope;
	return 0;
}

int bloomnf_ports_init(struct bloomnf_ports *ports, u32 protocol, u32 first, u32 last,
		       struct netlink_ext_ack *extack)
{
	if (!bloomnf_protocol_has_ports(protocol)) {
		NL_SET_ERR_MSG(extack, "ports need the protocol TCP, UDP or SCTP");
		return -EINVAL;
	}
	if (first > last || last > U16_MAX) {
		NL_SET_ERR_MSG(extack, "a range of ports ascends, and ends by 65535");
		return -ERANGE;
	}
	*ports = (struct bloomnf_ports){ protocol, first, last };
	return 0;
}

int bloomnf_check_rule(const struct bloomnf_rule *rule, struct netlink_ext_ack *extack)
{
	if (!rule->limit && !rule->nr_ports)
		NL_SET_ERR_MSG(extack, "a rule needs ports or a limit, or it would ban everybody");
	else if (rule->limit > BLOOMNF_MAX_AUTOBAN_LIMIT)
		NL_SET_ERR_MSG(extack, "a rule's limit is at most 1000000 packets");
	else if (!rule->limit != !rule->window_s ||
		 rule->window_s > BLOOMNF_MAX_AUTOBAN_WINDOW_DAYS * SECONDS_PER_DAY)
		NL_SET_ERR_MSG(extack, "a limit goes with a window of 1 second to 30 days");
	else if (!rule->timeout_s || rule->timeout_s > BLOOMNF_MAX_TIMEOUT_DAYS * SECONDS_PER_DAY)
		NL_SET_ERR_MSG(extack, "a rule bans for 1 second to 36500 days");
	else if (!rule->max_entries || rule->max_entries > BLOOMNF_MAX_ADDED)
		NL_SET_ERR_MSG(extack, "a rule may fill its list to 1 to 100000000 entries");
	else
		return 0;
	return -ERANGE;
}

bool bloomnf_policy_would_change(const struct bloomnf_policy *policy,
				 const struct bloomnf_policy_change *change)
{
	struct bloomnf_policy after = *policy;

	bloomnf_policy_apply(&after, change);
	if (bloomnf_protected_equal(after.protected, policy->protected))
		after.protected = policy->protected;
	return memcmp(&after, policy, sizeof(after));
}

/* A SYN shows by itself that it begins a connection. */
static bool rule_needs_tracking(const struct bloomnf_policy *policy)
{
	u32 i;

	if (!bloomnf_policy_has_rule(policy) || bloomnf_policy_is_stateless(policy))
		return false;
	for (i = 0; i < policy->rule.nr_ports; i++)
		if (policy->rule.ports[i].protocol != IPPROTO_TCP)
			return true;
	return !policy->rule.nr_ports;
}

/* A bit for each &enum bloomnf_need. An allow list only takes from what others do. */
unsigned long bloomnf_policy_needs(const struct bloomnf_policy *policy)
{
	unsigned long needs = BIT(BLOOMNF_NEEDS_INBOUND_HOOK);
	u32 direction = bloomnf_policy_direction(policy);

	if (policy->log)
		needs |= BIT(BLOOMNF_NEEDS_LOGGER);
	if (direction & BLOOMNF_DIRECTION_OUT && policy->action != BLOOMNF_ACTION_ALLOW)
		needs |= BIT(BLOOMNF_NEEDS_OUTBOUND_HOOKS);
	if (bloomnf_policy_has_rule(policy))
		needs |= BIT(BLOOMNF_NEEDS_METERING_HOOK);
	if (bloomnf_policy_spares_replies(policy) || rule_needs_tracking(policy))
		needs |= BIT(BLOOMNF_NEEDS_CONNTRACK);
	if (bloomnf_policy_spares_replies(policy) && direction & BLOOMNF_DIRECTION_IN)
		needs |= BIT(BLOOMNF_NEEDS_REPLY_HOOK);
	return needs;
}
