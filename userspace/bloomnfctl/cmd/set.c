// SPDX-License-Identifier: GPL-2.0
/* set, flush and destroy */
#include "bloomnfctl/advice/advice.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/guard/guard.h"
#include "bloomnfctl/output/notices.h"

int cmd_set(struct client *client, const struct options *options)
{
	struct change change = { .list = options->words[0], .policy = &options->policy };
	struct change_result result = { 0 };
	struct bloomnf_policy before;

	if (!given(options, OPT_FORCE) && guard_enforce(client, &change))
		return -1;
	if (recall_policy(client, change.list, change.policy, &before) ||
	    client_set(client, change.list, change.policy, &result))
		return -1;
	report_policy(client, change.list, change.policy, &result);
	if (policy_has_changed(change.policy, &before, &result))
		advise_on_feed(change.list);
	return 0;
}

static int empty_list(struct client *client, const struct options *options,
		      int (*empty)(struct client *client, const char *list))
{
	struct change change = { .list = options->words[0], .clear = true };
	int err = given(options, OPT_FORCE) ? 0 : guard_enforce(client, &change);

	return err ?: explain_missing(empty(client, change.list), change.list);
}

int cmd_flush(struct client *client, const struct options *options)
{
	return empty_list(client, options, client_flush);
}

int cmd_destroy(struct client *client, const struct options *options)
{
	return empty_list(client, options, client_destroy);
}
