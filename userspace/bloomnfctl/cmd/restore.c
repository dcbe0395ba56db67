// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "bloomnfctl/attaching.h"
#include "bloomnfctl/cmd/commands.h"
#include "change/forecast/dry_run.h"
#include "cli/outcome.h"
#include "cli/print.h"
#include "cli/history.h"
#include "lib/state/journal.h"

/* Counters are no reason to go without the lists. */
static int stage_counters(struct client *client, uint32_t load_id, const struct list_info *list)
{
	int err = list->packets ? client_stage_counters(client, load_id, list) : 0;

	if (err != -EOPNOTSUPP)
		return err;
	*library_error.message = '\0';
	notice("the counters of list %s are not restored: " MODULE_TOO_OLD, list->name);
	return 0;
}

static int stage_list(struct client *client, const struct saved_list *list, uint32_t *load_id)
{
	const struct list_info *info = &list->info;
	const struct bloomnf_policy_change policy = policy_change_to(&info->policy);
	int err = client_stage(client, info->name, &policy, &list->contents.loaded, info->age_ms,
			       load_id);

	err = err ?: client_stage_entries(client, *load_id, &list->contents.added);
	return err ?: stage_counters(client, *load_id, info);
}

static int send_state(struct client *client, struct state *state)
{
	uint32_t load_ids[MAX_LISTS] = { 0 };
	size_t entries = 0, expired = 0;

	for (size_t i = 0; i < state->nr_lists; i++) {
		struct saved_list *list = &state->lists[i];
		struct moment now = moment_now();

		expired += saved_list_age(list, ms_between(&state->saved, &now));
		entries += addrset_count(&list->contents.loaded) + list->contents.added.count;
		if (stage_list(client, list, &load_ids[i])) {
			report_error();
			return fail("cannot restore list %s, so nothing changed", list->info.name);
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

static int read_file(const char *path, struct state *state)
{
	FILE *in = fopen(path, "re");
	int err;

	if (!in)
		return fail("cannot open %s: %s", path, strerror(errno));
	err = state_read(in, path, state, &library_error);
	fclose(in);
	return err;
}

static int replay_journal(const struct journal *journal, struct state *state)
{
	struct replay replay;

	if (journal_replay(journal, state, &replay, &library_error))
		return -1;
	if (!replay.has_mark)
		notice("%s follows another state, or its beginning is damaged; it is not used",
		       journal->path);
	if (replay.nr_damaged)
		notice("%s is cut short or damaged in %zu %s; its %zu whole %s used", journal->path,
		       replay.nr_damaged, plural(replay.nr_damaged, "place", "places"),
		       replay.nr_records, plural(replay.nr_records, "record is", "records are"));
	return 0;
}

/* The journal's lock comes first, so that no save trims it away from the state that is read. */
static int read_with_journal(const char *path, struct state *state)
{
	struct journal journal;
	int err = journal_open(&journal, path, O_RDONLY);

	if (err == -ENOENT || err == -ENAMETOOLONG || err == -ENOTDIR)
		return read_file(path, state);
	if (err)
		return fail("cannot open %s: %s", journal.path, journal_strerror(err));
	err = read_file(path, state) ?: replay_journal(&journal, state);
	journal_close(&journal);
	return err;
}

int cmd_restore(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdin");
	struct state state = { 0 };
	int err = path ? read_with_journal(path, &state) :
			 state_read(stdin, "standard input", &state, &library_error);

	err = err ?: restore(client, options, &state);
	state_free(&state);
	return err;
}
