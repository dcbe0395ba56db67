// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "change/guard/cut.h"
#include "cli/print.h"

const char *cut_time_text(const struct cut *cut, char text[CUT_TEXT_SIZE])
{
	const struct event *cause = &cut->cause;
	char time[DURATION_TEXT_SIZE];

	*text = '\0';
	if (cause->ms)
		snprintf(text, CUT_TEXT_SIZE,
			 cause->is_revert ? " in %s, when the change to list %s is reverted" :
					    " in %s, when its entry on list %s expires",
			 duration_format(seconds_left(cause->ms), time), cause->list);
	return text;
}

const char *cut_remedy_text(const struct cut *cut, const char *peer, char text[CUT_TEXT_SIZE])
{
	if (cut->cause.is_revert)
		snprintf(text, CUT_TEXT_SIZE, "run 'bloomnfctl confirm %s' first", cut->cause.list);
	else
		snprintf(text, CUT_TEXT_SIZE, "run 'bloomnfctl %s %s' first%s",
			 cut->allow_would_help ? "allow" : "add --list NEW --action allow", peer,
			 cut->cause.ms ? ", without a timeout" : "");
	return text;
}
