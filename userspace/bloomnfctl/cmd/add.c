// SPDX-License-Identifier: GPL-2.0
/* add and allow */
#include "bloomnfctl/advice/advice.h"
#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/guard/guard.h"
#include "bloomnfctl/output/notices.h"

static int add_entries(struct client *client, const struct options *options, const char *list,
		       const struct entries *entries)
{
	struct change change = { .list = list, .policy = &options->policy, .add = entries };
	struct change_result result = { 0 };
	struct bloomnf_policy before;

	if (!given(options, OPT_FORCE) && guard_enforce(client, &change))
		return -1;
	if (recall_policy(client, list, change.policy, &before) ||
	    client_add(client, list, change.policy, entries, &result))
		return -1;
	if (policy_has_changed(change.policy, &before, &result)) {
		warn_of_new_policy(list, &before, &result.policy);
		advise_on_feed(list);
	}
	report_policy(client, list, change.policy, &result);
	if (result.policy.action == BLOOMNF_ACTION_DROP || options->timeout_ms != FOREVER)
		advise_on_entries(client, list, entries);
	return 0;
}

static int add_to(struct client *client, const struct options *options, const char *list)
{
	struct entries entries = { 0 };
	int err = read_entries(options, &entries);

	if (!err && entries.count)
		err = add_entries(client, options, list, &entries);
	else if (!err && !policy_change_is_empty(&options->policy))
		notice("there is no address to add, so nothing changed; 'set' changes a policy alone");
	entries_free(&entries);
	return err;
}

int cmd_add(struct client *client, const struct options *options)
{
	return add_to(client, options, options->list ?: DEFAULT_LIST);
}

int cmd_allow(struct client *client, const struct options *options)
{
	return add_to(client, options, ALLOW_LIST);
}
