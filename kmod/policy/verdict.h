/* SPDX-License-Identifier: GPL-2.0 */
/* How the policies of the lists that hold an address make a verdict. bloomnfctl's lock-out
 * guard compiles this too, to try a change that the module has not seen.
 */
#ifndef _BLOOMNF_VERDICT_H
#define _BLOOMNF_VERDICT_H

#include "policy/policy.h"

/**
 * struct bloomnf_masks - the policies of as many lists as a word has bits
 * @inbound: the lists that apply to packets from their addresses
 * @outbound: and to them
 * @conditional: those that have any of the last five conditions
 * @drop: the lists with that action
 * @allow: likewise
 * @mark_or_log: those that do either
 * @spare_replies: those that do not apply to a reply
 * @by_port: or only to some ports
 * @by_interface: or only on some interfaces
 * @by_protected: or only for some protected addresses
 * @stateless: or only to what begins a conversation
 * @metered: the lists that have a rule for automatic bans
 *
 * A condition is tested only if a list that holds the address has it.
 */
struct bloomnf_masks {
	unsigned long inbound, outbound, conditional;
	unsigned long drop, allow, mark_or_log;
	unsigned long spare_replies, by_port, by_interface, by_protected, stateless;
	unsigned long metered;
};

/* The lists that match a packet for @sure, and those that @may, once all about it is known.
 * Each condition takes lists away from these.
 */
struct bloomnf_matches {
	unsigned long sure, may;
};

/* Zeroed, it is that on an unlisted packet. Only whether a member is 0 has a meaning. */
struct bloomnf_verdict {
	unsigned long matched, allowed, may_be_allowed, denied;
};

static inline void bloomnf_masks_add(struct bloomnf_masks *masks, unsigned long bit,
				     const struct bloomnf_policy *policy)
{
	masks->inbound |= bloomnf_policy_direction(policy) & BLOOMNF_DIRECTION_IN ? bit : 0;
	masks->outbound |= bloomnf_policy_direction(policy) & BLOOMNF_DIRECTION_OUT ? bit : 0;
	masks->drop |= policy->action == BLOOMNF_ACTION_DROP ? bit : 0;
	masks->allow |= policy->action == BLOOMNF_ACTION_ALLOW ? bit : 0;
	masks->mark_or_log |= policy->action == BLOOMNF_ACTION_MARK || policy->log ? bit : 0;
	masks->spare_replies |= bloomnf_policy_spares_replies(policy) ? bit : 0;
	masks->by_port |= policy->nr_ports ? bit : 0;
	masks->by_interface |= policy->nr_interfaces ? bit : 0;
	masks->by_protected |= policy->protected ? bit : 0;
	masks->stateless |= bloomnf_policy_is_stateless(policy) ? bit : 0;
	masks->metered |= bloomnf_policy_has_rule(policy) ? bit : 0;
	masks->conditional = masks->spare_replies | masks->by_port | masks->by_interface |
			     masks->by_protected | masks->stateless;
}

/* Takes in the words in any order. */
static __always_inline void bloomnf_verdict_add(struct bloomnf_verdict *verdict,
						const struct bloomnf_masks *masks,
						struct bloomnf_matches matches)
{
	verdict->matched |= matches.sure;
	verdict->allowed |= matches.sure & masks->allow;
	verdict->may_be_allowed |= matches.may & masks->allow;
	verdict->denied |= matches.sure & masks->drop;
}

/* A packet that is in doubt goes on, and a later hook asks again. */
static __always_inline bool bloomnf_verdict_drops(const struct bloomnf_verdict *verdict)
{
	return verdict->denied && !verdict->may_be_allowed;
}

#endif /* _BLOOMNF_VERDICT_H */
