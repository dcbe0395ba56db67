// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/past/times.h"
#include "change/health/ask.h"
#include "lib/duration.h"
#include "lib/list.h"

#define MAX_TIME_LEN 100
#define HOW_TO_WRITE "write a time as '2026-03-03 14:00', yesterday, -2h or @SECONDS"

int64_t time_now(void)
{
	static int64_t now;

	if (!now)
		now = clock_ms(CLOCK_REALTIME);
	return now;
}

/* Drops blanks, and shortens journalctl's units to ours. */
static void squeeze(const char *text, char *out)
{
	static const char *const units[] = { "seconds", "second", "sec",  "minutes", "minute",
					     "min",	"hours",  "hour", "hr",	     "days",
					     "day",	"weeks",  "week" };

	while (*text) {
		size_t len = 1;

		for (size_t i = 0; len == 1 && i < ARRAY_SIZE(units); i++)
			if (!strncmp(text, units[i], strlen(units[i])))
				len = strlen(units[i]);
		if (*text != ' ')
			*out++ = *text;
		text += len;
	}
	*out = '\0';
}

static const char *ask_date(const char *text, int64_t *time)
{
	struct answer answer = ask_program((const char *[]){ "date", "-d", text, "+%s%3N", NULL });
	uint64_t ms = 0;
	bool is_time;

	answer.output[strcspn(answer.output, "\n")] = '\0';
	is_time = answer.succeeded && decimal_parse(answer.output, INT64_MAX / 2, &ms);
	free(answer.output);
	*time = ms;
	if (answer.is_absent)
		return "this needs the program 'date'";
	return is_time ? NULL : HOW_TO_WRITE;
}

/* date(1) reads all but what journalctl means otherwise. It would take the h of "-2h" for a time
 * zone, and "today" for now.
 */
const char *time_parse(const char *text, int64_t *time)
{
	char span[MAX_TIME_LEN + 1], *ago;
	int64_t ms = 0;

	if (strlen(text) > MAX_TIME_LEN)
		return "a time has at most 100 characters";
	squeeze(text, span);
	ago = strstr(span, "ago");
	if (ago && !ago[strlen("ago")])
		*ago = '\0';
	if (!*span)
		return HOW_TO_WRITE;
	if (!strcmp(span, "now") || !duration_parse(span + (*span == '+'), &ms)) {
		if (ago ? ms < 0 : *span != '-' && *span != 'n')
			return "write a time that is past with a minus, as -2h, or as @SECONDS";
		*time = time_now() - llabs(ms);
		return *time < 0 ? "that is before 1970" : NULL;
	}
	if (!strcmp(text, "today"))
		return ask_date("00:00", time);
	return ask_date(strcmp(text, "yesterday") != 0 ? text : "yesterday 00:00", time);
}

const char *time_text(int64_t time, const char *format, char text[TIME_TEXT_SIZE])
{
	time_t seconds = time_seconds(time);
	const struct tm *local = localtime(&seconds);

	if (!local || !strftime(text, TIME_TEXT_SIZE, format, local))
		snprintf(text, TIME_TEXT_SIZE, "@%lld", (long long)seconds);
	return text;
}
