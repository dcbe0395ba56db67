// SPDX-License-Identifier: GPL-2.0
/* set, flush and destroy */
#include "bloomnfctl/cmd/commands.h"

static int change_list(struct client *client, const struct options *options, bool clear,
		       bool destroy)
{
	struct change change = change_to(options->words[0], options);

	change.clear = clear;
	change.destroy = destroy;
	return change_make(client, &change);
}

int cmd_set(struct client *client, const struct options *options)
{
	return change_list(client, options, false, false);
}

int cmd_flush(struct client *client, const struct options *options)
{
	return change_list(client, options, true, false);
}

int cmd_destroy(struct client *client, const struct options *options)
{
	return change_list(client, options, true, true);
}
