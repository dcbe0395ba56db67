// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/policy.h"
#include "lib/util.h"

static const char *const action_names[] = {
	[BLOOMNF_ACTION_DROP] = "drop",
	[BLOOMNF_ACTION_ALLOW] = "allow",
	[BLOOMNF_ACTION_MARK] = "mark",
	[BLOOMNF_ACTION_COUNT] = "count",
};

static const char *const direction_names[] = {
	[BLOOMNF_DIRECTION_IN] = "in",
	[BLOOMNF_DIRECTION_OUT] = "out",
	[BLOOMNF_DIRECTION_BOTH] = "both",
};

static const char *const replies_names[] = {
	[BLOOMNF_REPLIES_DROP] = "drop",
	[BLOOMNF_REPLIES_ALLOW] = "allow",
	[BLOOMNF_REPLIES_STATELESS] = "stateless",
};

static bool find_name(const char *const *names, size_t count, const char *text, uint32_t *value)
{
	for (size_t i = 0; i < count; i++) {
		if (names[i] && !strcmp(text, names[i])) {
			*value = i;
			return true;
		}
	}
	return false;
}

const char *action_parse(const char *text, uint32_t *action)
{
	if (find_name(action_names, ARRAY_SIZE(action_names), text, action))
		return NULL;
	return "the actions are drop, allow, mark and count";
}

const char *direction_parse(const char *text, uint32_t *direction)
{
	if (find_name(direction_names, ARRAY_SIZE(direction_names), text, direction))
		return NULL;
	return "the directions are in, out and both";
}

const char *replies_parse(const char *text, uint32_t *replies)
{
	if (find_name(replies_names, ARRAY_SIZE(replies_names), text, replies))
		return NULL;
	return "write allow, drop or stateless";
}

const char *mark_parse(const char *text, uint32_t *mark)
{
	bool hex = !strncasecmp(text, "0x", 2);
	unsigned long long value;
	char *end;

	value = strtoull(text, &end, hex ? 16 : 10);
	if (!isdigit((unsigned char)*text) || *end || value > UINT32_MAX)
		return "write a number of 32 bits, as 16 or 0x10";
	*mark = value;
	return NULL;
}

const char *log_parse(const char *text, uint32_t *log)
{
	static const char *const names[] = { "no", "yes" };

	return find_name(names, ARRAY_SIZE(names), text, log) ? NULL : "write yes or no";
}

const char *widen_parse(const char *text, enum family family, struct bloomnf_policy_change *change)
{
	const char *digits = text + (*text == '/');
	unsigned long len = family_bits(family);
	char *end = NULL;

	if (strcmp(text, "no") != 0)
		len = isdigit((unsigned char)*digits) ? strtoul(digits, &end, 10) : 0;
	if ((end && *end) || len > family_bits(family) ||
	    len < (family == IPV4 ? BLOOMNF_MIN_WIDEN4 : BLOOMNF_MIN_WIDEN6))
		return family == IPV4 ? "write a prefix length from 8 to 32, or no" :
					"write a prefix length from 16 to 128, or no";
	change->set_widen[family] = true;
	change->to.widen[family] = len % family_bits(family);
	return NULL;
}

const char *action_name(enum bloomnf_action action)
{
	return action < ARRAY_SIZE(action_names) ? action_names[action] : "unknown";
}

const char *direction_name(enum bloomnf_direction direction)
{
	return direction && direction < ARRAY_SIZE(direction_names) ? direction_names[direction] :
								      "unknown";
}

const char *replies_name(enum bloomnf_replies replies)
{
	return replies < ARRAY_SIZE(replies_names) ? replies_names[replies] : "unknown";
}

static const char *add_scope(struct bloomnf_policy *policy, struct bloomnf_scope scope,
			     const char *name, size_t len)
{
	if (!len || len >= IF_NAMESIZE)
		return "an interface's name has 1 to 15 characters";
	for (size_t i = 0; i < len; i++)
		if (!isgraph((unsigned char)name[i]) || strchr("/:", name[i]))
			return "an interface's name is printable ASCII without blanks, '/' or ':'";
	memcpy(scope.name, name, len);
	if (bloomnf_policy_has_scope(policy, &scope))
		return NULL;
	if (policy->nr_interfaces == BLOOMNF_MAX_INTERFACES)
		return "a list has at most 16 interfaces";
	policy->interfaces[policy->nr_interfaces++] = scope;
	return NULL;
}

const char *policy_add_interface(struct bloomnf_policy *policy, const char *name)
{
	return add_scope(policy, (struct bloomnf_scope){ 0 }, name, strlen(name));
}

const char *policy_add_pattern(struct bloomnf_policy *policy, const char *pattern)
{
	struct bloomnf_scope scope = { .negated = *pattern == '!' };
	const char *name = pattern + scope.negated;
	size_t len = strlen(name);

	scope.wildcard = len && name[len - 1] == '*';
	return add_scope(policy, scope, name, len - scope.wildcard);
}

const char *policy_add_scope(struct bloomnf_policy *policy, const char *word)
{
	/* The kernel allows these in a name, and an interface that has one goes by it. */
	if (!strpbrk(word, "!,*+") || if_nametoindex(word))
		return policy_add_interface(policy, word);
	if (strpbrk(word, ",+") || strcspn(word, "*") + 1 < strlen(word))
		return "there is no such interface; repeat --interface for each name, and write a pattern as 'ppp*' or '!lan0'";
	return policy_add_pattern(policy, word);
}

const char *scope_format(const struct bloomnf_scope *scope, char text[SCOPE_SIZE])
{
	snprintf(text, SCOPE_SIZE, "%s%s%s", scope->negated ? "!" : "", scope->name,
		 scope->wildcard ? "*" : "");
	return text;
}

static bool is_on_interface(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta)
{
	if (meta->is_early && policy->action == BLOOMNF_ACTION_ALLOW)
		return bloomnf_scope_covers(policy, meta->interface, NULL) ||
		       bloomnf_scope_covers(policy, meta->other_interface, NULL);
	return bloomnf_scope_covers(policy, meta->interface, meta->other_interface);
}

static bool is_for(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta)
{
	struct range near;

	if (range_from_bytes(meta->near, meta->near_len, &near))
		return protected_holds(policy->protected, &near);
	return !policy->protected || policy->action != BLOOMNF_ACTION_ALLOW;
}

static bool may_begin_conversation(const struct bloomnf_meta *meta)
{
	return !meta->is_reply &&
	       (meta->port_state != BLOOMNF_HAS_PORT || meta->protocol == IPPROTO_TCP ||
		(meta->protocol == IPPROTO_UDP && meta->port < BLOOMNF_EPHEMERAL_PORTS));
}

bool policy_applies(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta)
{
	return bloomnf_policy_direction(policy) & meta->direction &&
	       !(bloomnf_policy_spares_replies(policy) && meta->is_reply) &&
	       (!bloomnf_policy_is_stateless(policy) || may_begin_conversation(meta)) &&
	       is_on_interface(policy, meta) && is_for(policy, meta) &&
	       (!policy->nr_ports ||
		bloomnf_port_matches(policy, meta->port_state, meta->protocol, meta->port));
}

void policy_add_to_verdict(const struct bloomnf_policy *policy, const struct bloomnf_meta *meta,
			   struct bloomnf_verdict *verdict)
{
	unsigned long applies = policy_applies(policy, meta);
	struct bloomnf_masks masks = { 0 };

	bloomnf_masks_add(&masks, 1, policy);
	bloomnf_verdict_add(verdict, &masks, (struct bloomnf_matches){ applies, applies });
}

bool policy_has_patterns(const struct bloomnf_policy *policy)
{
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		if (scope_is_pattern(&policy->interfaces[i]))
			return true;
	return false;
}

bool policy_is_basic(const struct bloomnf_policy *policy)
{
	return policy_has_usual_direction(policy) && policy->replies == BLOOMNF_REPLIES_DROP &&
	       !policy->nr_ports && !policy->log && !policy_has_patterns(policy) &&
	       !policy->protected;
}

bool policy_acts_alike(const struct bloomnf_policy *a, const struct bloomnf_policy *b)
{
	for (unsigned int i = 0; i < a->nr_interfaces; i++)
		if (!bloomnf_policy_has_scope(b, &a->interfaces[i]))
			return false;
	return a->nr_interfaces == b->nr_interfaces && a->action == b->action &&
	       (a->action != BLOOMNF_ACTION_MARK || a->mark == b->mark) &&
	       bloomnf_policy_direction(a) == bloomnf_policy_direction(b) &&
	       bloomnf_policy_spares_replies(a) == bloomnf_policy_spares_replies(b) &&
	       bloomnf_policy_is_stateless(a) == bloomnf_policy_is_stateless(b) &&
	       protected_equal(a->protected, b->protected) &&
	       !memcmp(a->widen, b->widen, sizeof(a->widen)) && a->log == b->log &&
	       !memcmp(&a->rule, &b->rule, sizeof(a->rule)) && a->nr_ports == b->nr_ports &&
	       !memcmp(a->ports, b->ports, a->nr_ports * sizeof(*a->ports));
}

bool policy_equal(const struct bloomnf_policy *a, const struct bloomnf_policy *b)
{
	return policy_acts_alike(a, b) && a->mark == b->mark && a->replies == b->replies;
}

struct bloomnf_policy_change policy_change_to(const struct bloomnf_policy *policy)
{
	return (struct bloomnf_policy_change){
		.set_action = true,
		.set_mark = true,
		.set_direction = true,
		.set_replies = true,
		.set_interfaces = true,
		.set_ports = true,
		.set_log = true,
		.set_protected = policy->protected,
		.set_widen = { policy->widen[IPV4], policy->widen[IPV6] },
		.set_rule = bloomnf_policy_has_rule(policy),
		.to = *policy,
	};
}

bool policy_change_is_empty(const struct bloomnf_policy_change *change)
{
	return !change || !(change->set_action || change->set_mark || change->set_direction ||
			    change->set_replies || change->set_interfaces || change->set_ports ||
			    change->set_log || change->set_protected || change->set_widen[IPV4] ||
			    change->set_widen[IPV6] || change->set_rule);
}
