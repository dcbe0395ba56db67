// SPDX-License-Identifier: GPL-2.0
/* add and allow */
#include "change/advice/advice.h"
#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/changing.h"
#include "cli/outcome.h"

static int add_entries(struct client *client, const struct options *options, const char *list,
		       const struct entries *entries)
{
	struct change change = { .list = list, .policy = &options->policy, .add = entries };
	struct progress progress = { 0 };

	if (given(options, OPT_DRY_RUN))
		return dry_run(client, options, NULL, &change);
	if (prepare_change(client, options, &change, &progress) ||
	    client_add(client, list, change.policy, entries, options->revert_ms, &progress.result))
		return -1;
	if (report_change(client, options, NULL, &change, &progress))
		advise_on_feed(list);
	if (progress.result.policy.action == BLOOMNF_ACTION_DROP || options->timeout_ms != FOREVER)
		advise_on_entries(client, list, entries);
	return 0;
}

static void add_nothing(const struct options *options)
{
	if (!policy_change_is_empty(&options->policy))
		notice("there is no address to add, so nothing changed; 'set' changes a policy alone");
	json_changed(options, false);
}

static int add_to(struct client *client, const struct options *options, const char *list)
{
	struct entries entries = { 0 };
	int err = read_entries(options, &entries);

	if (!err && entries.count)
		err = add_entries(client, options, list, &entries);
	else if (!err)
		add_nothing(options);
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
