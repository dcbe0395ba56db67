// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <string.h>

#include "cli/program.h"
#include "recorder/recorder.h"

static const char usage[] = "Usage: bloomnf-recorder begin|follow|flush\n"
			    "\n"
			    "Keeps the changes to the lists in the journal of " STATE_FILE ".\n"
			    "bloomnf.service runs this; see bloomnf.service(8).\n"
			    "\n"
			    "  begin   Note that the state has just been restored\n"
			    "  follow  Record changes as they come\n"
			    "  flush   Record the changes so far\n";

static int flush(struct client *client)
{
	struct stats stats;
	int err = client_get_stats(client, &stats);

	if (err || stats.value[BLOOMNF_A_STATS_REVISION] == saved_revision())
		return err;
	return record_changes(client);
}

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
	const char *name = argc == 2 ? argv[1] : "";
	int err;

	/* Past a file size limit, fail as on a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	if (!strcmp(name, "begin"))
		err = run(begin_journal);
	else if (!strcmp(name, "follow"))
		err = run(follow);
	else if (!strcmp(name, "flush"))
		err = run(flush);
	else if (!strcmp(name, "--help"))
		err = fputs(usage, stdout) < 0;
	else
		err = fail("expected begin, follow or flush; see --help");
	report_error();
	if (!err)
		return STATUS_DONE;
	/* After the second, it is no use for systemd to start this again. */
	return module_is_restored() ? STATUS_ERROR : STATUS_NO;
}
