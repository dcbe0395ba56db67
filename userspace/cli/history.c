// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>

#include "cli/history.h"
#include "cli/utf8.h"

#define MAX_LINES 16

void history(const char *format, ...)
{
	va_list args;

	openlog(NULL, LOG_PID, LOG_DAEMON);
	va_start(args, format);
	vsyslog(LOG_INFO, format, args);
	va_end(args);
}

static void log_addition(const char *what, const char *list, enum bloomnf_action action,
			 const struct entry *entry)
{
	char timeout[DURATION_TEXT_SIZE], comment[QUOTED_SIZE(BLOOMNF_MAX_COMMENT_LEN)];

	history("added %s to list %s (%s) for %s%s%s", what, list, action_name(action),
		entry->timeout_ms == FOREVER ?
			"ever" :
			duration_format((entry->timeout_ms + 999) / 1000, timeout),
		entry->comment ? ": " : "",
		entry->comment ? utf8_quote(entry->comment, comment) : "");
}

/* Equal comments that follow each other share one copy. */
static bool are_alike(const struct entries *entries)
{
	for (size_t i = 1; i < entries->count; i++)
		if (entries->at[i].timeout_ms != entries->at->timeout_ms ||
		    entries->at[i].comment != entries->at->comment)
			return false;
	return true;
}

void history_of_add(const char *list, enum bloomnf_action action, const struct entries *entries)
{
	char what[RANGE_TEXT_SIZE];

	if (entries->count > MAX_LINES) {
		snprintf(what, sizeof(what), "%zu entries", entries->count);
		if (are_alike(entries))
			log_addition(what, list, action, entries->at);
		else
			history("added %s to list %s (%s)", what, list, action_name(action));
		return;
	}
	for (size_t i = 0; i < entries->count; i++) {
		range_format(&entries->at[i].prefix, what);
		log_addition(what, list, action, &entries->at[i]);
	}
}

static void log_deletion(const char *what, const char *list)
{
	history("deleted %s from %s%s", what, list ? "list " : "all but allow lists", list ?: "");
}

void history_of_del(const char *list, const struct entries *entries,
		    const struct del_result *result)
{
	char what[RANGE_TEXT_SIZE];

	if (!result->removed && !result->nr_cut)
		return;
	if (entries->count > MAX_LINES) {
		snprintf(what, sizeof(what), "%zu entries", entries->count);
		log_deletion(what, list);
		return;
	}
	for (size_t i = 0; i < entries->count; i++) {
		range_format(&entries->at[i].prefix, what);
		log_deletion(what, list);
	}
}
