/* SPDX-License-Identifier: GPL-2.0 */
/* Policies, to and from text. What reads returns NULL, or what is wrong. */
#ifndef BLOOMNF_POLICY_H
#define BLOOMNF_POLICY_H

#include <stdint.h>

#include "lib/protected.h"
#include "policy/verdict.h"

#define SCOPE_SIZE (IF_NAMESIZE + 2)
#define PORTS_SIZE sizeof("sctp/65534-65535")
#define DEFAULT_RULE_MAX 100000

/**
 * struct bloomnf_meta - what a policy can tell about a packet, besides its address
 * @interface: where it comes in or goes out; "" for one that no list names
 * @other_interface: under a VRF, the other one of the port and the VRF's own
 *	device; else NULL. The hook sees such a packet on both, and the two verdicts
 *	must agree, so a scope may name either.
 * @is_early: @interface is attached, and @other_interface lies above it. What an
 *	allow list spares on either is not dropped early.
 * @direction: BLOOMNF_DIRECTION_IN or BLOOMNF_DIRECTION_OUT
 * @is_reply: it answers, or is related to, a connection that the other side began
 * @port_state: an &enum bloomnf_port_state
 * @protocol: with BLOOMNF_HAS_PORT
 * @port: likewise
 * @near_len: the bytes of @near. If it is 0, a drop list applies, and an allow list does not.
 * @near: the destination of an inbound packet, or the source of an outbound one
 */
struct bloomnf_meta {
	const char *interface;
	const char *other_interface;
	bool is_early;
	uint8_t direction;
	bool is_reply;
	uint8_t port_state;
	uint8_t protocol;
	uint16_t port;
	uint8_t near_len;
	uint8_t near[16];
};

const char *action_parse(const char *text, uint32_t *action);
const char *direction_parse(const char *text, uint32_t *direction);
const char *replies_parse(const char *text, uint32_t *replies);
const char *mark_parse(const char *text, uint32_t *mark);
const char *log_parse(const char *text, uint32_t *log);
/* "64", "/64" or "no". It sets that part of @change. */
const char *widen_parse(const char *text, enum family family, struct bloomnf_policy_change *change);
const char *action_name(enum bloomnf_action action);
const char *direction_name(enum bloomnf_direction direction);
const char *replies_name(enum bloomnf_replies replies);

/* The first takes every character as it is. The second reads "ppp*" and "!lan0". */
const char *policy_add_interface(struct bloomnf_policy *policy, const char *name);
const char *policy_add_pattern(struct bloomnf_policy *policy, const char *pattern);
/* Whichever of those fits what a user wrote. */
const char *policy_add_scope(struct bloomnf_policy *policy, const char *word);
const char *scope_format(const struct bloomnf_scope *scope, char text[SCOPE_SIZE]);

/* "tcp/22", "tcp,udp/domain,5060-5070". @set stays sorted and merged. */
const char *ports_add(struct bloomnf_ports *set, uint32_t *size, const char *spec);
const char *ports_format(const struct bloomnf_ports *ports, char text[PORTS_SIZE]);

/* "10/1m", "2000/s" */
const char *rule_rate_parse(const char *text, struct bloomnf_rule *rule);
const char *rule_max_parse(const char *text, struct bloomnf_rule *rule);
const char *rule_set_timeout(struct bloomnf_rule *rule, uint64_t ms);

static inline bool scope_is_pattern(const struct bloomnf_scope *scope)
{
	return scope->wildcard || scope->negated;
}

static inline bool policy_has_usual_direction(const struct bloomnf_policy *policy)
{
	return bloomnf_policy_direction(policy) == bloomnf_default_direction(policy->action);
}

/* For a packet of which all is known. The hooks test the same conditions, by their masks. */
bool policy_applies(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta);
void policy_add_to_verdict(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta,
			   struct bloomnf_verdict *verdict);
bool policy_has_patterns(const struct bloomnf_policy *policy);
/* Whether it is no more than an action, a mark and names of interfaces. */
bool policy_is_basic(const struct bloomnf_policy *policy);
/* Neither what the action does not use nor the order of the interfaces counts. */
bool policy_acts_alike(const struct bloomnf_policy *a, const struct bloomnf_policy *b);
/* Here what the action does not use counts too. */
bool policy_equal(const struct bloomnf_policy *a, const struct bloomnf_policy *b);
/* Gives a new list all of @policy. */
struct bloomnf_policy_change policy_change_to(const struct bloomnf_policy *policy);
bool policy_change_is_empty(const struct bloomnf_policy_change *change);

#endif
