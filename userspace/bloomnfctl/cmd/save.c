// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "bloomnfctl/cmd/commands.h"
#include "lib/client/save.h"

int cmd_save(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdout");

	/* Past a file size limit, fail and clean up instead of dying. */
	signal(SIGXFSZ, SIG_IGN);
	return path ? save_to_file(client, path) : save_to_stream(client, stdout);
}
