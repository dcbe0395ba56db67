// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "change/upkeep.h"
#include "cli/json_writer.h"

int cmd_confirm(struct client *client, const struct options *options)
{
	const char *name = options->nr_words ? options->words[0] : NULL;
	struct lists lists;
	bool found = false;
	int err = client_get_lists(client, &lists);
	size_t count = err ? 0 : lists.count;

	for (size_t i = 0; i < count; i++) {
		if (!lists.at[i].revert_ms || (name && strcmp(lists.at[i].name, name) != 0))
			continue;
		found = true;
		err = confirm_list(client, lists.at[i].name, given(options, OPT_DRY_RUN), given(options, OPT_FORCE)) ?:
			      err;
	}
	free(lists.at);
	if (err)
		return err;
	/* Whoever comes too late must not take the change for kept. */
	if (!found)
		return fail(
			"no change%s%s awaits confirmation; if its time ran out, it has been reverted",
			name ? " to list " : "", name ?: "");
	json_changed(true);
	return 0;
}
