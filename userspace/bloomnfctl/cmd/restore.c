// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "bloomnfctl/attaching.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/forecast/dry_run.h"
#include "bloomnfctl/output/outcome.h"
#include "bloomnfctl/output/print.h"
#include "common/history.h"
#include "lib/state/state.h"

static int stage_list(struct client *client, const struct saved_list *list, uint32_t *load_id)
{
	const struct bloomnf_policy_change policy = policy_change_to(&list->policy);
	int err = client_stage(client, list->name, &policy, &list->contents.loaded, list->age_ms,
			       load_id);

	return err ?: client_stage_entries(client, *load_id, &list->contents.added);
}

static int send_state(struct client *client, struct state *state)
{
	uint32_t load_ids[BLOOMNF_MAX_LISTS] = { 0 };
	size_t entries = 0, expired = 0;

	if (state->attachments.count && client_require_attachments(client))
		return -1;
	for (size_t i = 0; i < state->nr_lists; i++) {
		struct saved_list *list = &state->lists[i];
		struct moment now = moment_now();

		expired += saved_list_age(list, ms_between(&state->saved, &now));
		entries += addrset_count(&list->contents.loaded) + list->contents.added.count;
		if (stage_list(client, list, &load_ids[i])) {
			report_error();
			return fail("cannot restore list %s, so nothing changed", list->name);
		}
	}
	if (client_restore(client, load_ids, state->nr_lists, state->fp_target_ppm))
		return -1;
	history("restored %zu %s with %zu %s", state->nr_lists,
		plural(state->nr_lists, "list", "lists"), entries,
		plural(entries, "entry", "entries"));
	print_outcome("restored %zu %s with %zu %s", state->nr_lists,
		      plural(state->nr_lists, "list", "lists"), entries,
		      plural(entries, "entry", "entries"));
	if (expired)
		print_outcome("; %zu more had expired", expired);
	print_outcome("\n");
	/* The lists are in force, and the service must not give them up for this. */
	if (replace_attachments(client, &state->attachments)) {
		report_error();
		notice("the lists are restored, but not all attachments");
	}
	return 0;
}

static int restore(struct client *client, const struct options *options, struct state *state)
{
	int differs;

	if (given(options, OPT_DRY_RUN))
		return dry_run_restore(client, options, state);
	differs = given(options, OPT_JSON) ? restore_would_differ(client, state) : 0;
	if (differs < 0 || send_state(client, state))
		return -1;
	json_changed(options, differs);
	return 0;
}

int cmd_restore(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdin");
	FILE *in = path ? fopen(path, "re") : stdin;
	struct state state;
	int err;

	if (!in)
		return fail("cannot open %s: %s", path, strerror(errno));
	err = state_read(in, path ?: "standard input", &state, &library_error) ?:
		      restore(client, options, &state);
	if (path)
		fclose(in);
	state_free(&state);
	return err;
}
