// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "recorder/recorder.h"

void post_problem(const char *path, const struct error *problem, struct error *posted,
		  const char *recovery)
{
	FILE *out;

	if (!strcmp(problem->message, posted->message))
		return;
	*posted = *problem;
	if (!*problem->message) {
		unlink(path);
		notice("%s", recovery);
		return;
	}
	notice("%s; trying again until it works", problem->message);
	out = fopen(path, "we");
	if (out) {
		fputs(problem->message, out);
		fclose(out);
	}
}
