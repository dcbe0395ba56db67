// SPDX-License-Identifier: GPL-2.0
/* set, flush and destroy */
#include "change/advice/advice.h"
#include "bloomnfctl/cmd/changing.h"
#include "cli/notices.h"
#include "cli/outcome.h"
#include "cli/history.h"

int cmd_set(struct client *client, const struct options *options)
{
	struct change change = { .list = options->words[0], .policy = &options->policy };
	struct progress progress = { 0 };

	if (given(options, OPT_DRY_RUN))
		return dry_run(client, options, NULL, &change);
	if (prepare_change(client, options, &change, &progress) ||
	    client_set(client, change.list, change.policy, options->revert_ms, &progress.result))
		return -1;
	if (report_change(client, options, NULL, &change, &progress))
		advise_on_feed(change.list);
	return 0;
}

static int empty_list(struct client *client, const struct options *options, bool destroy)
{
	const char *list = options->words[0];
	struct change change = { .list = list, .clear = true, .destroy = destroy };
	struct progress progress = { 0 };

	if (given(options, OPT_DRY_RUN))
		return dry_run(client, options, NULL, &change);
	if (prepare_change(client, options, &change, &progress) ||
	    explain_missing(destroy ? client_destroy(client, list) : client_flush(client, list),
			    list))
		return -1;
	history("%s list %s", destroy ? "destroyed" : "flushed", list);
	if (!destroy)
		warn_of_earlier_revert(client, list);
	json_changed(options, progress.differs);
	return 0;
}

int cmd_flush(struct client *client, const struct options *options)
{
	return empty_list(client, options, false);
}

int cmd_destroy(struct client *client, const struct options *options)
{
	return empty_list(client, options, true);
}
