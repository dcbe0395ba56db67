// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "cli/command_line.h"
#include "cli/program.h"
#include "recorder/recorder.h"

static int flush(struct client *client)
{
	struct stats stats;
	int err = client_get_stats(client, &stats);

	if (err || stats.value[BLOOMNF_A_STATS_REVISION] == saved_revision())
		return err;
	return record_changes(client);
}

static const struct command commands[] = {
	{ "begin", begin_journal, .summary = "Note that the state has just been restored" },
	{ "follow", follow, .summary = "Record changes as they come" },
	{ "flush", flush, .summary = "Record the changes so far" },
	{ "history", keep_history, .summary = "Keep the history of changes and drops" },
};

static const struct syntax syntax = {
	.name = "bloomnf-recorder",
	.about = "Keeps the changes to the lists in the journal of " STATE_FILE
		 ",\nand in the history.\n"
		 "bloomnf.service runs this; see bloomnf.service(8).",
	.commands = commands,
	.nr_commands = ARRAY_SIZE(commands),
};

static int run(int (*command)(struct client *client))
{
	struct client *client;
	int err;

	if (!module_is_restored())
		return fail("the kernel's lists did not come from " STATE_FILE
			    "; restart bloomnf.service");
	client = client_open(&library_error);
	if (!client)
		return -1;
	err = command(client);
	client_close(client);
	return err;
}

int main(int argc, char **argv)
{
	const struct command *command = read_command_line(&syntax, argc, argv, NULL).command;
	int err;

	/* Past a file size limit, fail as on a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	err = run(command->run);
	report_error();
	if (!err)
		return STATUS_DONE;
	/* After the second, it is no use for systemd to start this again. */
	return module_is_restored() ? STATUS_ERROR : STATUS_NO;
}
