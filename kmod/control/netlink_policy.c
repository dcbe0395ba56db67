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

static int add_ports(struct bloomnf_ports *ports, u32 *count, const struct nlattr *nest,
		     struct netlink_ext_ack *extack)
{
	if (*count == BLOOMNF_MAX_PORTS) {
		NL_SET_ERR_MSG(extack, "a list is limited to 32 ranges of ports");
		return -ENOSPC;
	}
	return bloomnf_nl_get_ports(nest, &ports[(*count)++], extack);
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

static int get_widen(struct genl_info *info, enum bloomnf_family family,
		     struct bloomnf_policy_change *change)
{
	const struct nlattr *attr = info->attrs[BLOOMNF_A_WIDEN4 + family];
	u32 len = attr ? nla_get_u32(attr) : bloomnf_family_bits(family);

	if (len > bloomnf_family_bits(family) ||
	    len < (family == BLOOMNF_IPV4 ? BLOOMNF_MIN_WIDEN4 : BLOOMNF_MIN_WIDEN6)) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr,
				    "a list widens to /8 to /32, or in IPv6 /16 to /128");
		return -ERANGE;
	}
	change->set_widen[family] = attr;
	change->to.widen[family] = len % bloomnf_family_bits(family);
	return 0;
}

static int get_rule(const struct nlattr *nest, struct bloomnf_policy_change *change,
		    struct netlink_ext_ack *extack)
{
	struct bloomnf_rule *rule = &change->to.rule;
	const struct nlattr *attr;
	int left, err = 0;

	change->set_rule = nest;
	if (!nest || !nla_len(nest))
		return 0;

	get_u32(nla_find_nested(nest, BLOOMNF_A_RULE_LIMIT), &rule->limit);
	get_u32(nla_find_nested(nest, BLOOMNF_A_RULE_WINDOW_S), &rule->window_s);
	get_u32(nla_find_nested(nest, BLOOMNF_A_RULE_TIMEOUT_S), &rule->timeout_s);
	get_u32(nla_find_nested(nest, BLOOMNF_A_RULE_MAX_ENTRIES), &rule->max_entries);
	nla_for_each_nested(attr, nest, left)
		if (!err && nla_type(attr) == BLOOMNF_A_RULE_PORTS)
			err = add_ports(rule->ports, &rule->nr_ports, attr, extack);
	return err ?: bloomnf_check_rule(rule, extack);
}

static int fill_protected(struct genl_info *info, struct bloomnf_protected *protected)
{
	struct bloomnf_prefix *included = protected->prefixes;
	struct bloomnf_prefix *excluded = included + protected->nr_included;
	const struct nlattr *attr;
	int left, err = 0;

	bloomnf_for_each_attr(attr, info, left) {
		if (!err && nla_type(attr) == BLOOMNF_A_FOR)
			err = bloomnf_nl_get_entry(attr, included++, NULL, info->extack);
		if (!err && nla_type(attr) == BLOOMNF_A_NOT_FOR)
			err = bloomnf_nl_get_entry(attr, excluded++, NULL, info->extack);
	}
	return err ?: bloomnf_protected_seal(protected);
}

static int get_protected(struct genl_info *info, struct bloomnf_policy_change *change)
{
	u32 nr_included = 0, count = 0;
	const struct nlattr *attr;
	int left;

	bloomnf_for_each_attr(attr, info, left) {
		nr_included += nla_type(attr) == BLOOMNF_A_FOR;
		count += nla_type(attr) == BLOOMNF_A_FOR || nla_type(attr) == BLOOMNF_A_NOT_FOR;
	}
	change->set_protected = count || info->attrs[BLOOMNF_A_FOR_ANY];
	if (!count)
		return 0;
	if (info->attrs[BLOOMNF_A_FOR_ANY]) {
		NL_SET_ERR_MSG(info->extack, "for any address, or for given ones, but not both");
		return -EINVAL;
	}
	if (count > BLOOMNF_MAX_PROTECTED) {
		NL_SET_ERR_MSG(info->extack, "a list is limited to 2048 protected prefixes");
		return -ENOSPC;
	}
	change->to.protected = bloomnf_protected_alloc(nr_included, count);
	return change->to.protected ? fill_protected(info, change->to.protected) : -ENOMEM;
}

/* @change starts out zeroed. The caller puts its protected addresses whatever the result. */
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
			err = add_ports(to->ports, &to->nr_ports, attr, info->extack);
		if (err)
			return err;
	}
	change->set_interfaces = to->nr_interfaces || attrs[BLOOMNF_A_ANY_INTERFACE];
	change->set_ports = to->nr_ports || attrs[BLOOMNF_A_ANY_PORT];
	err = get_widen(info, BLOOMNF_IPV4, change) ?: get_widen(info, BLOOMNF_IPV6, change);
	err = err ?: get_rule(attrs[BLOOMNF_A_AUTOBAN], change, info->extack);
	return err ?: get_protected(info, change);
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

static int put_ports(struct sk_buff *skb, int type, const struct bloomnf_ports *ports, u32 count)
{
	struct nlattr *nest;

	for (; count; count--, ports++) {
		nest = nla_nest_start(skb, type);
		if (!nest || nla_put_u32(skb, BLOOMNF_A_PORTS_PROTOCOL, ports->protocol) ||
		    nla_put_u32(skb, BLOOMNF_A_PORTS_FIRST, ports->first) ||
		    nla_put_u32(skb, BLOOMNF_A_PORTS_LAST, ports->last))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	return 0;
}

static int put_rule(struct sk_buff *skb, const struct bloomnf_rule *rule)
{
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_AUTOBAN);

	if (!nest || nla_put_u32(skb, BLOOMNF_A_RULE_LIMIT, rule->limit) ||
	    nla_put_u32(skb, BLOOMNF_A_RULE_WINDOW_S, rule->window_s) ||
	    nla_put_u32(skb, BLOOMNF_A_RULE_TIMEOUT_S, rule->timeout_s) ||
	    nla_put_u32(skb, BLOOMNF_A_RULE_MAX_ENTRIES, rule->max_entries) ||
	    put_ports(skb, BLOOMNF_A_RULE_PORTS, rule->ports, rule->nr_ports))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

/* Without the protected addresses, which may be too many for a nest or for each ban's reply. */
int bloomnf_nl_put_list(struct sk_buff *skb, const char *name, const struct bloomnf_policy *policy)
{
	u32 i;

	if (nla_put_string(skb, BLOOMNF_A_LIST, name) ||
	    nla_put_u32(skb, BLOOMNF_A_ACTION, policy->action) ||
	    nla_put_u32(skb, BLOOMNF_A_MARK, policy->mark) ||
	    (policy->direction && nla_put_u32(skb, BLOOMNF_A_DIRECTION, policy->direction)) ||
	    (policy->log && nla_put_u32(skb, BLOOMNF_A_LOG, policy->log)) ||
	    (policy->replies && nla_put_u32(skb, BLOOMNF_A_REPLIES, policy->replies)) ||
	    (policy->widen[0] && nla_put_u32(skb, BLOOMNF_A_WIDEN4, policy->widen[0])) ||
	    (policy->widen[1] && nla_put_u32(skb, BLOOMNF_A_WIDEN6, policy->widen[1])) ||
	    (bloomnf_policy_has_rule(policy) && put_rule(skb, &policy->rule)) ||
	    (policy->protected && nla_put_flag(skb, BLOOMNF_A_HAS_FOR)))
		return -EMSGSIZE;

	for (i = 0; i < policy->nr_interfaces; i++)
		if (put_scope(skb, &policy->interfaces[i]))
			return -EMSGSIZE;
	return put_ports(skb, BLOOMNF_A_PORTS, policy->ports, policy->nr_ports);
}

int bloomnf_nl_put_protected(struct sk_buff *skb, const struct bloomnf_protected *protected)
{
	u32 i;

	for (i = 0; protected && i < protected->count; i++)
		if (bloomnf_nl_put_prefix(skb,
					  i < protected->nr_included ? BLOOMNF_A_FOR :
								       BLOOMNF_A_NOT_FOR,
					  &protected->prefixes[i]))
			return -EMSGSIZE;
	return 0;
}

size_t bloomnf_nl_protected_size(const struct bloomnf_protected *protected)
{
	size_t size = 0;
	u32 i;

	for (i = 0; protected && i < protected->count; i++)
		size += nla_total_size(nla_total_size(bloomnf_family_bytes(protected->prefixes[i]
										   .family)) +
				       nla_total_size(sizeof(u32)));
	return size;
}
