// SPDX-License-Identifier: GPL-2.0
/* set, flush and destroy */
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/guard/guard.h"
#include "bloomnfctl/output/notices.h"

int cmd_set(struct client *client, const struct options *options)
{
	struct change change = { .list = options->words[0], .policy = &options->policy };
	struct change_result result = { 0 };
	int err = given(options, OPT_FORCE) ? 0 : guard_enforce(client, &change);

	if (!err)
		err = client_set(client, change.list, change.policy, &result);
	if (!err)
		report_policy(change.list, change.policy, &result);
	return err;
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
