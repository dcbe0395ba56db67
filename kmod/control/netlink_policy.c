// SPDX-License-Identifier: GPL-2.0
/* Attributes to a policy, and back. The operation's attribute policy has checked the nests. */
#include "control/netlink.h"

int bloomnf_nl_get_ports(const struct nlattr *nest, struct bloomnf_ports *ports,
			 struct netlink_ext_ack *extack)
{
	const struct nlattr *protocol = nla_find_nested(nest, BLOOMNF_A_PORTS_PROTOCOL);
	const struct nlattr *first = nla_find_nested(nest, BLOOMNF_A_PORTS_FIRST);
	const struct nlattr *last = nla_find_nested(nest, BLOOMNF_A_PORTS_LAST) ?: first;

	if (!protocol || !first) {
		NL_SET_ERR_MSG_ATTR(extack, nest, "ports need a protocol and a first port");
		return -EINVAL;
	}
	return bloomnf_ports_init(ports, nla_get_u32(protocol), nla_get_u32(first),
				  nla_get_u32(last), extack);
}

static int add_ports(struct bloomnf_policy *policy, const struct nlattr *nest,
		     struct netlink_ext_ack *extack)
{
	if (policy->nr_ports == BLOOMNF_MAX_PORTS) {
		NL_SET_ERR_MSG(extack, "a list is limited to 32 ranges of ports");
		return -ENOSPC;
	}
	return bloomnf_nl_get_ports(nest, &policy->ports[policy->nr_ports++], extack);
}

static int add_pattern(struct bloomnf_policy *policy, const struct nlattr *nest,
		       struct netlink_ext_ack *extack)
{
	const struct nlattr *name = nla_find_nested(nest, BLOOMNF_A_PATTERN_NAME);

	return bloomnf_policy_add_interface(policy, name ? nla_data(name) : "",
					    nla_find_nested(nest, BLOOMNF_A_PATTERN_WILDCARD),
					    nla_find_nested(nest, BLOOMNF_A_PATTERN_NEGATED),
					    extack);
}

/* Returns whether it is there. */
static bool get_u32(const struct nlattr *attr, u32 *value)
{
	if (attr)
		*value = nla_get_u32(attr);
	return attr;
}

/* @change starts out zeroed. */
int bloomnf_nl_get_policy(struct genl_info *info, struct bloomnf_policy_change *change)
{
	struct bloomnf_policy *to = &change->to;
	struct nlattr **attrs = info->attrs;
	const struct nlattr *attr;
	int left, err = 0;

	change->set_action = get_u32(attrs[BLOOMNF_A_ACTION], &to->action);
	change->set_mark = get_u32(attrs[BLOOMNF_A_MARK], &to->mark);
	change->set_direction = get_u32(attrs[BLOOMNF_A_DIRECTION], &to->direction);
	change->set_replies = get_u32(attrs[BLOOMNF_A_REPLIES], &to->replies);
	change->set_log = get_u32(attrs[BLOOMNF_A_LOG], &to->log);

	if (attrs[BLOOMNF_A_ANY_INTERFACE] &&
	    (attrs[BLOOMNF_A_INTERFACE] || attrs[BLOOMNF_A_INTERFACE_PATTERN])) {
		NL_SET_ERR_MSG(info->extack, "any interface, or named ones, but not both");
		return -EINVAL;
	}
	if (attrs[BLOOMNF_A_ANY_PORT] && attrs[BLOOMNF_A_PORTS]) {
		NL_SET_ERR_MSG(info->extack, "any port, or given ones, but not both");
		return -EINVAL;
	}
	bloomnf_for_each_attr(attr, info, left) {
		if (nla_type(attr) == BLOOMNF_A_INTERFACE)
			err = bloomnf_policy_add_interface(to, nla_data(attr), false, false,
							   info->extack);
		else if (nla_type(attr) == BLOOMNF_A_INTERFACE_PATTERN)
			err = add_pattern(to, attr, info->extack);
		else if (nla_type(attr) == BLOOMNF_A_PORTS)
			err = add_ports(to, attr, info->extack);
		if (err)
			return err;
	}
	change->set_interfaces = to->nr_interfaces || attrs[BLOOMNF_A_ANY_INTERFACE];
	change->set_ports = to->nr_ports || attrs[BLOOMNF_A_ANY_PORT];
	return 0;
}

static int put_scope(struct sk_buff *skb, const struct bloomnf_scope *scope)
{
	struct nlattr *nest;

	if (!scope->wildcard && !scope->negated)
		return nla_put_string(skb, BLOOMNF_A_INTERFACE, scope->name);

	nest = nla_nest_start(skb, BLOOMNF_A_INTERFACE_PATTERN);
	if (!nest || nla_put_string(skb, BLOOMNF_A_PATTERN_NAME, scope->name) ||
	    (scope->wildcard && nla_put_flag(skb, BLOOMNF_A_PATTERN_WILDCARD)) ||
	    (scope->negated && nla_put_flag(skb, BLOOMNF_A_PATTERN_NEGATED)))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_ports(struct sk_buff *skb, const struct bloomnf_ports *ports)
{
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_PORTS);

	if (!nest || nla_put_u32(skb, BLOOMNF_A_PORTS_PROTOCOL, ports->protocol) ||
	    nla_put_u32(skb, BLOOMNF_A_PORTS_FIRST, ports->first) ||
	    nla_put_u32(skb, BLOOMNF_A_PORTS_LAST, ports->last))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

int bloomnf_nl_put_list(struct sk_buff *skb, const char *name, const struct bloomnf_policy *policy)
{
	u32 i;

	if (nla_put_string(skb, BLOOMNF_A_LIST, name) ||
	    nla_put_u32(skb, BLOOMNF_A_ACTION, policy->action) ||
	    nla_put_u32(skb, BLOOMNF_A_MARK, policy->mark) ||
	    (policy->direction && nla_put_u32(skb, BLOOMNF_A_DIRECTION, policy->direction)) ||
	    (policy->log && nla_put_u32(skb, BLOOMNF_A_LOG, policy->log)) ||
	    (policy->replies && nla_put_u32(skb, BLOOMNF_A_REPLIES, policy->replies)))
		return -EMSGSIZE;

	for (i = 0; i < policy->nr_interfaces; i++)
		if (put_scope(skb, &policy->interfaces[i]))
			return -EMSGSIZE;
	for (i = 0; i < policy->nr_ports; i++)
		if (put_ports(skb, &policy->ports[i]))
			return -EMSGSIZE;
	return 0;
}
