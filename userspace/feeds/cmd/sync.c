// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "change/log.h"
#include "cli/print.h"
#include "cli/program.h"
#include "feeds/cmd/commands.h"
#include "feeds/kept.h"
#include "feeds/record.h"
#include "feeds/steps.h"

/* A list that was there before the feed, or has bans of its own, loses only the feed's addresses. */
static int withdraw(struct client *client, const struct list_info *list,
		    const struct record *record, bool check, struct report *report)
{
	const struct addrset nothing = { 0 };
	bool destroy = record->created && !list->added;
	const struct change change = { .list = list->name,
				       .clear = destroy,
				       .destroy = destroy,
				       .may_shrink = true,
				       .loaded = destroy ? NULL : &nothing };
	struct plan plan = { 0 };
	char *what;

	if (!destroy && !list->loaded)
		return 0;
	if (change_plan(client, &change, &plan) || change_guard(client, &change, &plan))
		return report_library_failure(report);
	for (unsigned int i = 0; i < plan.objections.count; i++)
		report_failure(report, "%s", plan.objections.at[i].message);
	if (report->failed)
		return report_failure(report, "list %s stays", list->name);
	if (!check && change_apply(client, &change, &plan))
		return report_library_failure(report);

	report->changed = true;
	report->removed = true;
	report->has_entries = true;
	report->entries = list->loaded;
	what = xasprintf("%s %s: %ju %s", destroy ? "list" : "its addresses from list", list->name,
			 (uintmax_t)list->loaded, plural(list->loaded, "entry", "entries"));
	say(record->feed, "%s %s", check ? "would remove" : "removed", what);
	if (!check)
		history("sync of feed %s removed %s", record->feed, what);
	free(what);
	return 0;
}

/* A feed that has moved to another list keeps the old one until the new one is in force. */
static bool has_failed(const struct reports *reports, const char *feed)
{
	for (size_t i = 0; i < reports->count; i++)
		if (reports->at[i].failed && !strcmp(reports->at[i].feed, feed))
			return exists(PATH(FEED_FILE, feed));
	return false;
}

static void remove_if_abandoned(struct client *client, const char *list, bool check,
				struct reports *reports)
{
	struct report *report = &reports->at[reports->count];
	struct list_info info;
	struct record record;
	int result;

	if (record_read(list, &record, NULL) || !is_abandoned(list, &record) ||
	    has_failed(reports, record.feed))
		return;
	memcpy(report->feed, record.feed, sizeof(report->feed));
	snprintf(report->list, sizeof(report->list), "%s", list);
	result = is_still_the_feeds(client, list, &info);
	if (result < 0)
		report_library_failure(report);
	else if (result)
		withdraw(client, &info, &record, check, report);
	if (!check && !report->failed)
		record_remove(list);
	reports->count += report->changed || report->failed;
}

/* A disabled feed's state stays, as it may hold a server's wish for a pause. */
static void forget_gone_feeds(const struct reports *reports)
{
	struct strings names = { 0 };

	find_names(STATE_DIR, ".state", &names);
	for (size_t i = 0; i < names.count; i++) {
		bool is_in_use = exists(PATH(FEED_FILE, names.at[i]));

		for (size_t j = 0; j < reports->count; j++)
			is_in_use |= reports->at[j].failed &&
				     !strcmp(reports->at[j].feed, names.at[i]);
		if (is_in_use)
			continue;
		kept_remove(names.at[i]);
		if (!exists(PATH(DISABLED_FILE, names.at[i])))
			unlink(PATH(STATE_FILE, names.at[i]));
	}
	strings_free(&names);
}

static int sync_all(struct client *client, const struct strings *feeds, const struct strings *lists,
		    const struct request *request)
{
	struct reports reports = reports_new(feeds, lists->count);

	/* Loading comes first, so that an address that moves to another list stays blocked. */
	refresh_feeds(&reports, request->check ? SYNC_CHECK : SYNC);
	lock(LOCK_CHANGES, "");
	for (size_t i = 0; i < lists->count; i++)
		remove_if_abandoned(client, lists->at[i], request->check, &reports);
	if (!request->check)
		forget_gone_feeds(&reports);
	unlock(LOCK_CHANGES, "");
	return reports_finish(&reports);
}

int cmd_sync(const struct request *request)
{
	struct client *client = client_open(&library_error);
	struct strings feeds = { 0 }, lists = { 0 };
	int err = -1;

	if (client && !list_names(FEEDS_DIR, ".feed", &feeds) &&
	    !list_names(STATE_DIR, RECORD_SUFFIX, &lists))
		err = sync_all(client, &feeds, &lists, request);
	strings_free(&feeds);
	strings_free(&lists);
	client_close(client);
	return err;
}
