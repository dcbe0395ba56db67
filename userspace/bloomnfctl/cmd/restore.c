// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "change/restore.h"
#include "cli/print.h"
#include "lib/state/journal.h"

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

	if (!err)
		err = given(options, OPT_DRY_RUN) ? restore_preview(client, &state) :
						    restore_make(client, &state);
	state_free(&state);
	return err;
}
