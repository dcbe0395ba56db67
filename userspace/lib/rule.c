// SPDX-License-Identifier: GPL-2.0
/* A list's rule for automatic bans. */
#include <ctype.h>
#include <stdio.h>

#include "lib/list.h"
#include "lib/policy.h"

#define MAX_WINDOW_MS (BLOOMNF_MAX_AUTOBAN_WINDOW_DAYS * 86400000LL)
#define RATE_SIZE 64

const char *rule_rate_parse(const char *text, struct bloomnf_rule *rule)
{
	static const char how_to_write[] = "write packets, a slash and a time, as 10/1m or 2000/s";
	char count[RATE_SIZE], time[RATE_SIZE + 1];
	const char *slash = strchr(text, '/');
	uint64_t limit;
	int64_t ms;

	if (!slash || strlen(text) >= RATE_SIZE)
		return how_to_write;
	snprintf(count, sizeof(count), "%.*s", (int)(slash - text), text);
	snprintf(time, sizeof(time), "%s%s", isalpha((unsigned char)slash[1]) ? "1" : "",
		 slash + 1);
	if (duration_parse(time, &ms))
		return how_to_write;
	if (!decimal_parse(count, BLOOMNF_MAX_AUTOBAN_LIMIT, &limit) || !limit)
		return "the limit is a number of packets from 1 to 1000000";
	if (ms <= 0 || ms % 1000 || ms > MAX_WINDOW_MS)
		return "the window is whole seconds, up to 30 days";
	rule->limit = limit;
	rule->window_s = ms / 1000;
	return NULL;
}

const char *rule_max_parse(const char *text, struct bloomnf_rule *rule)
{
	uint64_t max;

	if (!decimal_parse(text, BLOOMNF_MAX_ADDED, &max) || !max)
		return "write a number of entries from 1 to 100000000";
	rule->max_entries = max;
	return NULL;
}

const char *rule_set_timeout(struct bloomnf_rule *rule, uint64_t ms)
{
	if (ms == FOREVER)
		return "a source can be forged, so an automatic ban must not last for ever";
	if (!ms || ms % 1000 || ms > MAX_TIMEOUT_MS)
		return "an automatic ban lasts whole seconds, up to a hundred years";
	rule->timeout_s = ms / 1000;
	return NULL;
}
