// SPDX-License-Identifier: GPL-2.0
/* After an upgrade, the new tools meet the old module until it is reloaded. */
#include <errno.h>

#include "lib/client/transport.h"

int require_attribute(struct client *client, uint16_t attribute, const char *feature)
{
	int accepts = module_accepts(client, attribute);

	if (accepts)
		return accepts < 0 ? accepts : 0;
	return error_set(client_error(client), -EOPNOTSUPP,
			 "the loaded module is too old for %s; run 'systemctl restart bloomnf'",
			 feature);
}

/* Leaves out only what asks for an old module's one behaviour: a lost port would widen a ban. */
int fit_policy(struct client *client, const struct bloomnf_policy_change *wanted,
	       struct bloomnf_policy_change *fitted)
{
	const struct bloomnf_policy *to = &fitted->to;
	int accepts;

	*fitted = wanted ? *wanted : (struct bloomnf_policy_change){ 0 };
	if (to->log)
		return require_attribute(client, BLOOMNF_A_LOG, "--log");
	accepts = fitted->set_log ? module_accepts(client, BLOOMNF_A_LOG) : 0;
	if (accepts < 0)
		return accepts;
	fitted->set_log = accepts;

	if (to->nr_ports)
		return require_attribute(client, BLOOMNF_A_PORTS, "--port");
	if (to->replies != BLOOMNF_REPLIES_DROP)
		return require_attribute(client, BLOOMNF_A_REPLIES, "--replies");
	if (policy_has_patterns(to))
		return require_attribute(client, BLOOMNF_A_INTERFACE_PATTERN,
					 "a pattern in --interface");
	/* Without an action, the list may be an allow list, whose usual direction is another. */
	if (!policy_has_usual_direction(to) || (to->direction && !fitted->set_action))
		return require_attribute(client, BLOOMNF_A_DIRECTION, "--direction");
	if (!fitted->set_direction && !fitted->set_replies && !fitted->set_ports)
		return 0;

	accepts = module_accepts(client, BLOOMNF_A_DIRECTION);
	if (!accepts) {
		fitted->set_direction = false;
		fitted->set_replies = false;
		fitted->set_ports = false;
	}
	return accepts < 0 ? accepts : 0;
}

int client_keeps_comments(struct client *client)
{
	return module_accepts(client, BLOOMNF_A_COMMENT);
}

/* Times and counts were not asked for, so an old module does without. */
int fit_entries(struct client *client, const struct entries *entries)
{
	bool has_history = false;

	for (size_t i = 0; i < entries->count; i++) {
		if (entries->at[i].comment)
			return require_attribute(client, BLOOMNF_A_COMMENT, "--comment") ?: 1;
		has_history |= entries->at[i].added_at || entries->at[i].packets;
	}
	return has_history ? client_keeps_comments(client) : 0;
}

int client_would_revert(struct client *client, uint64_t revert_ms)
{
	return revert_ms ? require_attribute(client, BLOOMNF_A_REVERT_MS, "--revert-after") : 0;
}

int client_would_accept(struct client *client, const struct bloomnf_policy_change *policy,
			const struct entries *entries)
{
	struct bloomnf_policy_change fitted;
	int err = fit_policy(client, policy, &fitted);

	if (!err && entries)
		err = fit_entries(client, entries);
	return err < 0 ? err : 0;
}
