// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/outcome.h"
#include "cli/history.h"

static int confirm(struct client *client, const struct options *options, const char *list)
{
	if (given(options, OPT_DRY_RUN)) {
		print_outcome("would confirm the change to list %s\n", list);
		return 0;
	}
	if (client_confirm(client, list)) {
		report_error();
		return fail("the change to list %s was not confirmed", list);
	}
	history("confirmed the change to list %s", list);
	print_outcome("confirmed the change to list %s\n", list);
	return 0;
}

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
		err = confirm(client, options, lists.at[i].name) ?: err;
	}
	free(lists.at);
	if (err)
		return err;
	/* Whoever comes too late must not take the change for kept. */
	if (!found)
		return fail(
			"no change%s%s awaits confirmation; if its time ran out, it has been reverted",
			name ? " to list " : "", name ?: "");
	json_changed(options, true);
	return 0;
}
