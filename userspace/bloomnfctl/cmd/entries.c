// SPDX-License-Identifier: GPL-2.0
/* add, allow and del */
#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/commands.h"
#include "cli/json_writer.h"

static void add_nothing(const struct options *options)
{
	if (!policy_change_is_empty(&options->policy))
		notice("there is no address to add, so nothing changed; 'set' changes a policy alone");
	json_changed(false);
}

static int add_to(struct client *client, const struct options *options, const char *list)
{
	struct change change = change_to(list, options);
	struct entries entries = { 0 };
	int err = read_entries(options, &entries);

	change.add = &entries;
	if (!err && entries.count)
		err = change_make(client, &change);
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

int cmd_del(struct client *client, const struct options *options)
{
	struct change change = change_to(options->list, options);
	struct entries entries = { 0 };
	int err;

	change.del = &entries;
	err = read_entries(options, &entries) ?: change_make(client, &change);
	entries_free(&entries);
	return err;
}
