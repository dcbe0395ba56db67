/* SPDX-License-Identifier: GPL-2.0 */
/* A list's policy, and which packets it applies to. bloomnfctl compiles this too. */
#ifndef _BLOOMNF_POLICY_H
#define _BLOOMNF_POLICY_H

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

/* The program that bloomnfctl attaches, which only calls the module. */
#define BLOOMNF_XDP_PROGRAM "bloomnf_xdp"

/* Interfaces go by name, so that a scope outlives the device. */
struct bloomnf_scope {
	char name[IFNAMSIZ];
	bool wildcard; /* any name that begins with @name */
	bool negated;
};

struct bloomnf_ports {
	__u16 protocol;
	__u16 first, last;
};

/* Where Linux begins its ephemeral ports by default. Other systems begin no lower. */
#define BLOOMNF_EPHEMERAL_PORTS 32768

/* With a @timeout_s, the module bans each source that sends more than @limit packets to @ports
 * within @window_s, while the list has fewer than @max_entries. No ports means all packets.
 */
struct bloomnf_rule {
	__u32 limit;
	__u32 window_s;
	__u32 timeout_s;
	__u32 max_entries;
	__u32 nr_ports;
	__u32 unused; /* or a policy would end in padding */
	struct bloomnf_ports ports[BLOOMNF_MAX_PORTS];
};

/* Automatic bans get the memory cap divided by this, on top of the cap. */
#define BLOOMNF_AUTOBAN_SHARE 16
#define BLOOMNF_METER_SIZE (4 << 20)

/* A trap convicts at once, so its meter holds only those that await their ban. */
static inline size_t bloomnf_meter_size(__u32 limit)
{
	return limit ? BLOOMNF_METER_SIZE : BLOOMNF_METER_SIZE / 16;
}

/* The addresses that a list protects. The module and the tools each have their own kind. */
struct bloomnf_protected;

/* No interfaces, no ports or no protected addresses means all. @widen has a prefix length for
 * IPv4 and one for IPv6. What is unused is zero, so policies compare as bytes.
 */
struct bloomnf_policy {
	struct bloomnf_protected *protected;
	__u16 widen[2];
	__u32 action;
	__u32 mark;
	__u32 direction;
	__u32 replies;
	__u32 nr_interfaces;
	__u32 nr_ports;
	__u32 log;
	struct bloomnf_scope interfaces[BLOOMNF_MAX_INTERFACES];
	struct bloomnf_ports ports[BLOOMNF_MAX_PORTS];
	struct bloomnf_rule rule;
};

/* Zeroed, it changes nothing. */
struct bloomnf_policy_change {
	bool set_action;
	bool set_mark;
	bool set_direction;
	bool set_replies;
	bool set_interfaces;
	bool set_ports;
	bool set_log;
	bool set_protected;
	bool set_widen[2];
	bool set_rule;
	struct bloomnf_policy to;
};

/**
 * enum bloomnf_port_state - what a packet shows of its destination port
 * @BLOOMNF_NO_PORT: its protocol has none
 * @BLOOMNF_HAS_PORT: it is there
 * @BLOOMNF_LATER_FRAGMENT: it was in the first fragment, without which this one is
 *	useless. So this one gets the benefit of the doubt.
 * @BLOOMNF_HIDDEN_PORT: it should be there, but the headers are cut short or too
 *	many. Only an evasion looks like that, so it gets no such benefit.
 */
enum bloomnf_port_state {
	BLOOMNF_NO_PORT,
	BLOOMNF_HAS_PORT,
	BLOOMNF_LATER_FRAGMENT,
	BLOOMNF_HIDDEN_PORT,
};

static inline void bloomnf_policy_apply(struct bloomnf_policy *policy,
					const struct bloomnf_policy_change *change)
{
	if (change->set_action)
		policy->action = change->to.action;
	if (change->set_mark)
		policy->mark = change->to.mark;
	if (change->set_direction)
		policy->direction = change->to.direction;
	if (change->set_replies)
		policy->replies = change->to.replies;
	if (change->set_log)
		policy->log = change->to.log;
	if (change->set_protected)
		policy->protected = change->to.protected;
	if (change->set_widen[0])
		policy->widen[0] = change->to.widen[0];
	if (change->set_widen[1])
		policy->widen[1] = change->to.widen[1];
	if (change->set_rule)
		policy->rule = change->to.rule;
	if (change->set_interfaces) {
		policy->nr_interfaces = change->to.nr_interfaces;
		memcpy(policy->interfaces, change->to.interfaces, sizeof(policy->interfaces));
	}
	if (change->set_ports) {
		policy->nr_ports = change->to.nr_ports;
		memcpy(policy->ports, change->to.ports, sizeof(policy->ports));
	}
}

static inline __u32 bloomnf_default_direction(__u32 action)
{
	return action == BLOOMNF_ACTION_ALLOW ? BLOOMNF_DIRECTION_BOTH : BLOOMNF_DIRECTION_IN;
}

static inline __u32 bloomnf_policy_direction(const struct bloomnf_policy *policy)
{
	return policy->direction ?: bloomnf_default_direction(policy->action);
}

/* An allow list passes replies anyway, and must go on doing so against other lists. */
static inline bool bloomnf_policy_spares_replies(const struct bloomnf_policy *policy)
{
	return policy->replies == BLOOMNF_REPLIES_ALLOW && policy->action != BLOOMNF_ACTION_ALLOW;
}

static inline bool bloomnf_policy_is_stateless(const struct bloomnf_policy *policy)
{
	return policy->replies == BLOOMNF_REPLIES_STATELESS &&
	       policy->action != BLOOMNF_ACTION_ALLOW;
}

static inline bool bloomnf_policy_widens(const struct bloomnf_policy *policy)
{
	return policy->widen[0] || policy->widen[1];
}

static inline bool bloomnf_policy_has_rule(const struct bloomnf_policy *policy)
{
	return policy->rule.timeout_s;
}

static inline bool bloomnf_policy_has_scope(const struct bloomnf_policy *policy,
					    const struct bloomnf_scope *scope)
{
	__u32 i;

	for (i = 0; i < policy->nr_interfaces; i++)
		if (!memcmp(&policy->interfaces[i], scope, sizeof(*scope)))
			return true;
	return false;
}

/* Whether or not it is negated. @interface may be NULL. */
static inline bool bloomnf_scope_names(const struct bloomnf_scope *scope, const char *interface)
{
	return interface &&
	       !strncmp(scope->name, interface, scope->wildcard ? strlen(scope->name) : IFNAMSIZ);
}

/* A negated scope beats the others. If all are negated, the rest of the interfaces match. */
static inline bool bloomnf_scope_covers(const struct bloomnf_policy *policy, const char *interface,
					const char *other_interface)
{
	const struct bloomnf_scope *scope;
	bool any_plain = false, named = false;

	for (scope = policy->interfaces; scope < policy->interfaces + policy->nr_interfaces;
	     scope++) {
		any_plain |= !scope->negated;
		if (!bloomnf_scope_names(scope, interface) &&
		    !bloomnf_scope_names(scope, other_interface))
			continue;
		if (scope->negated)
			return false;
		named = true;
	}
	return named || !any_plain;
}

static inline bool bloomnf_ports_hold(const struct bloomnf_ports *ports, __u32 count, __u8 protocol,
				      __u16 port)
{
	for (; count; count--, ports++)
		if (ports->protocol == protocol && ports->first <= port && port <= ports->last)
			return true;
	return false;
}

static inline bool bloomnf_port_matches(const struct bloomnf_policy *policy,
					enum bloomnf_port_state state, __u8 protocol, __u16 port)
{
	if (state == BLOOMNF_LATER_FRAGMENT)
		return policy->action == BLOOMNF_ACTION_ALLOW;
	if (state == BLOOMNF_HIDDEN_PORT)
		return policy->action != BLOOMNF_ACTION_ALLOW;
	return state == BLOOMNF_HAS_PORT &&
	       bloomnf_ports_hold(policy->ports, policy->nr_ports, protocol, port);
}

#endif /* _BLOOMNF_POLICY_H */
