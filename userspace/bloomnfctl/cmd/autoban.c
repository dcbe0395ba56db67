// SPDX-License-Identifier: GPL-2.0
/* autoban */
#include <errno.h>

#include "bloomnfctl/cmd/commands.h"
#include "change/fetch.h"
#include "cli/print.h"

static int complete_rule(struct bloomnf_rule *rule, const struct options *options)
{
	const char *why = rule_set_timeout(rule, options->timeout_ms);

	if (!rule->limit && !rule->nr_ports)
		return fail("a rule needs ports or a limit; give --on, --over or both");
	if (!given(options, OPT_TIMEOUT))
		return fail("give --timeout, to say how long a ban lasts");
	rule->max_entries = rule->max_entries ?: DEFAULT_RULE_MAX;
	return why ? fail("--timeout: %s", why) : 0;
}

/* Whoever is framed by forged packets can then still answer this host. */
static void add_defaults(struct bloomnf_policy_change *policy)
{
	if (!policy->set_replies)
		policy->to.replies = BLOOMNF_REPLIES_ALLOW;
	if (!policy->set_widen[IPV6])
		policy->to.widen[IPV6] = 64;
	policy->set_replies = policy->set_widen[IPV6] = true;
}

int cmd_autoban(struct client *client, const struct options *options)
{
	struct change change = change_to(options->words[0], options);
	struct bloomnf_policy_change policy = options->policy;
	bool off = given(options, OPT_OFF), is_new;
	struct list_info list;

	if (off && options->given & RULE_OPTIONS)
		return fail("give either --off or a rule, not both");
	if ((!off && complete_rule(&policy.to.rule, options)) ||
	    describe_list(client, change.list, &list, &is_new))
		return -1;
	if (is_new && off)
		return explain_missing(-ENOENT, change.list);
	if (is_new)
		add_defaults(&policy);
	policy.set_rule = true;
	change.policy = &policy;
	return change_make(client, &change);
}
