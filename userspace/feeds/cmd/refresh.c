// SPDX-License-Identifier: GPL-2.0
/* refresh, and what other commands share with it */
#include <string.h>

#include "cli/program.h"
#include "feeds/cmd/commands.h"
#include "feeds/steps.h"

int choose_feeds(const struct request *request, struct choices *choices)
{
	*choices = (struct choices){ 0 };
	for (size_t i = 0; i < request->words.count; i++)
		if (choices_add(choices, request->words.at[i]))
			return -1;
	return 0;
}

int list_names(const char *dir, const char *suffix, struct strings *names)
{
	int err = find_names(dir, suffix, names);

	return err ? fail("cannot read %s: %s", dir, strerror(-err)) : 0;
}

int cmd_refresh(const struct request *request)
{
	struct strings enabled = { 0 };
	struct choices choices;
	struct reports reports;
	int err = choose_feeds(request, &choices) ?: list_names(FEEDS_DIR, ".feed", &enabled);

	if (!err) {
		reports = reports_new(request->words.count ? &choices.names : &enabled, 0);
		if (!reports.count && !request->due && !prints_json)
			puts("no feed is enabled; see 'bloomnf-feeds list'");
		refresh_feeds(&reports, request->due ? REFRESH_DUE : REFRESH);
		err = reports_finish(&reports);
	}
	strings_free(&enabled);
	choices_free(&choices);
	return err;
}
