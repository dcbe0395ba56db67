// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "lib/list.h"
#include "recorder/history/settings.h"

#define MAX_DAYS 36500
#define MAX_MB 1000000

/* Returns NULL, or what is wrong. */
static const char *take_line(char *line, struct settings *settings)
{
	char key[32], value[32], more;

	line[strcspn(line, "#")] = '\0';
	if (sscanf(line, " %c", &more) != 1)
		return NULL;
	if (sscanf(line, " %31[^= \t] = %31s %c", key, value, &more) != 2)
		return "write KEY = NUMBER";
	if (!strcmp(key, "days"))
		return decimal_parse(value, MAX_DAYS, &settings->days) ?
			       NULL :
			       "days is a whole number up to 36500, or 0 for no history";
	if (!strcmp(key, "max-mb"))
		return decimal_parse(value, MAX_MB, &settings->max_mb) && settings->max_mb ?
			       NULL :
			       "max-mb is a whole number from 1 to 1000000";
	return "the keys are days and max-mb";
}

static int cannot_read(void)
{
	return error_set(&library_error, -EIO, "cannot read " SETTINGS_FILE ": %s",
			 strerror(errno));
}

int settings_read(struct settings *settings)
{
	FILE *in = fopen(SETTINGS_FILE, "re");
	unsigned int number = 0;
	const char *why = NULL;
	char *line = NULL;
	size_t size;
	int err;

	*settings = (struct settings){ .days = 30, .max_mb = 256 };
	if (!in)
		return errno == ENOENT ? 0 : cannot_read();
	for (; !why && getline(&line, &size, in) >= 0; number++)
		why = take_line(line, settings);
	err = ferror(in) ? cannot_read() : 0;
	free(line);
	fclose(in);
	return why ? error_set(&library_error, -EINVAL, SETTINGS_FILE ":%u: %s", number, why) : err;
}
