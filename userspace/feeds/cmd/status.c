// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "change/fetch.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"
#include "cli/table.h"
#include "feeds/cmd/commands.h"
#include "feeds/record.h"
#include "feeds/state.h"

/* A number that is not known is 0. */
struct row {
	char feed[NAME_MAX + 1], list[LIST_NAME_SIZE];
	const char *state;
	bool is_enabled, is_bad, is_loaded;
	uint64_t entries, interval, attempted, succeeded, next;
	char reason[ERROR_SIZE];
};

struct survey {
	struct row *rows;
	size_t count;
	struct client *client;
	struct error error; /* why there is none */
};

static struct row *add_row(struct survey *survey, const char *feed, const char *state)
{
	struct row *row;

	survey->rows = xreallocarray(survey->rows, survey->count + 1, sizeof(*row));
	row = &survey->rows[survey->count++];
	*row = (struct row){ .state = state };
	snprintf(row->feed, sizeof(row->feed), "%s", feed);
	return row;
}

static void set_bad(struct row *row, const char *state, const char *reason)
{
	row->state = state;
	row->is_bad = true;
	snprintf(row->reason, sizeof(row->reason), "%s", reason);
}

static void describe_feed(struct survey *survey, const struct feed *feed, struct row *row)
{
	struct list_info list;
	struct state state;
	bool is_new, is_known;

	is_known = survey->client && !describe_list(survey->client, feed->list, &list, &is_new);
	row->is_loaded = is_known && list.age_ms != NEVER_LOADED;
	row->entries = row->is_loaded ? list.loaded : 0;
	state_read(&state, feed);
	row->state = result_name(state.result);
	row->interval = feed->interval;
	row->attempted = state.attempted;
	row->succeeded = state.succeeded;
	if (state.attempted && !state.would_lock_out)
		row->next = state_next_due(&state, feed);
	if (state.result == RESULT_FAILED) {
		set_bad(row, "failed", *state.reason ? state.reason : "see the system log");
	} else if (state.result == RESULT_OK && !row->is_loaded) {
		set_bad(row, "unloaded",
			is_known ? "its list was flushed or destroyed" : survey->error.message);
		row->next = 0;
	}
	state_free(&state);
}

static void add_enabled(struct survey *survey, const char *name)
{
	struct row *row = add_row(survey, name, NULL);
	struct error error;
	struct feed feed;

	row->is_enabled = true;
	if (feed_read(&feed, name, PATH(FEED_FILE, name), &error) ||
	    check_list_is_own(&feed, &error))
		set_bad(row, "failed", error.message);
	else
		describe_feed(survey, &feed, row);
	if (!list_name_check(feed.list))
		memcpy(row->list, feed.list, sizeof(row->list));
	feed_free(&feed);
}

static void add_if_abandoned(struct survey *survey, const char *list)
{
	struct list_info info;
	struct record record;
	struct row *row;
	bool is_disabled;

	if (!survey->client || record_read(list, &record, NULL) || !is_abandoned(list, &record) ||
	    is_still_the_feeds(survey->client, list, &info) <= 0)
		return;
	is_disabled = exists(PATH(DISABLED_FILE, record.feed));
	row = add_row(survey, record.feed, is_disabled ? "disabled" : "orphaned");
	memcpy(row->list, info.name, sizeof(row->list));
	row->is_loaded = true;
	row->entries = info.loaded;
	if (!is_disabled)
		snprintf(
			row->reason, sizeof(row->reason),
			"list %s is in force, but no feed file names it; 'bloomnf-feeds sync' removes it",
			list);
}

static bool has_row(const struct survey *survey, const char *feed)
{
	for (size_t i = 0; i < survey->count; i++)
		if (!strcmp(survey->rows[i].feed, feed))
			return true;
	return false;
}

static int take_survey(struct survey *survey)
{
	struct strings enabled = { 0 }, lists = { 0 }, others = { 0 };
	int err = list_names(FEEDS_DIR, ".feed", &enabled) ||
		  list_names(STATE_DIR, RECORD_SUFFIX, &lists) ||
		  list_names(FEEDS_DIR, ".feed.disabled", &others) ||
		  list_names(catalogue_dir, ".feed", &others);

	if (enabled.count || lists.count)
		survey->client = client_open(&survey->error);
	for (size_t i = 0; i < enabled.count; i++)
		add_enabled(survey, enabled.at[i]);
	for (size_t i = 0; i < lists.count; i++)
		add_if_abandoned(survey, lists.at[i]);
	for (size_t i = 0; i < others.count; i++)
		if (!has_row(survey, others.at[i]))
			add_row(survey, others.at[i], "disabled");
	client_close(survey->client);
	strings_free(&enabled);
	strings_free(&lists);
	strings_free(&others);
	return err ? -1 : 0;
}

static void print_table(const struct survey *survey)
{
	char text[TIME_TEXT_SIZE];

	table_begin("FEED|LIST|STATE|LAST TRIED|NEXT AFTER");
	for (struct row *row = survey->rows; row < survey->rows + survey->count; row++) {
		table_cell("%s", row->feed);
		table_cell("%s", *row->list ? row->list : "-");
		table_cell("%s", row->state);
		table_cell("%s", row->attempted ? time_text(row->attempted, text) : "-");
		table_cell("%s", row->next ? time_text(row->next, text) : "-");
	}
	table_end();
	for (struct row *row = survey->rows; row < survey->rows + survey->count; row++)
		if (*row->reason)
			notice("%s: %s", row->feed, row->reason);
}

static void print_json(const struct survey *survey)
{
	json_begin();
	json_array("feeds");
	for (const struct row *row = survey->rows; row < survey->rows + survey->count; row++) {
		json_object();
		json_string("name", row->feed);
		json_string_or_null("list", row->list);
		json_bool("enabled", row->is_enabled);
		json_string("state", row->state);
		json_string_or_null("reason", row->reason);
		json_bool("loaded", row->is_loaded);
		json_number("entries", row->entries);
		json_number_or_null("interval_seconds", row->interval, row->interval);
		json_number_or_null("last_attempt", row->attempted, row->attempted);
		json_number_or_null("last_success", row->succeeded, row->succeeded);
		json_number_or_null("next_after", row->next, row->next);
		json_object_end();
	}
	json_array_end();
	json_end();
}

enum metric { UP, ENTRIES, INTERVAL, ATTEMPTED, SUCCEEDED, NR_METRICS };

static const struct {
	const char *name, *help;
} metrics[NR_METRICS] = {
	[UP] = { "feed_up", "1 if the last refresh worked and the list is in force." },
	[ENTRIES] = { "feed_entries", "Ranges in the loaded part of the feed's list." },
	[INTERVAL] = { "feed_interval_seconds", "The time between refreshes." },
	[ATTEMPTED] = { "feed_last_attempt_timestamp_seconds",
			"The last refresh, since 1970; or 0." },
	[SUCCEEDED] = { "feed_last_success_timestamp_seconds",
			"The last that worked, since 1970; or 0." },
};

static void print_metric(enum metric id, const struct row *row)
{
	const uint64_t values[NR_METRICS] = {
		[UP] = !strcmp(row->state, "ok"), [ENTRIES] = row->entries,
		[INTERVAL] = row->interval,	  [ATTEMPTED] = row->attempted,
		[SUCCEEDED] = row->succeeded,
	};

	/* No valid name would need escaping. */
	if (row->is_enabled && !list_name_check(row->feed))
		printf("bloomnf_%s{feed=\"%s\",list=\"%s\"} %" PRIu64 "\n", metrics[id].name,
		       row->feed, row->list, values[id]);
}

static void print_metrics(const struct survey *survey)
{
	for (enum metric id = 0; id < NR_METRICS; id++) {
		print_metric_header(metrics[id].name, metrics[id].help);
		for (size_t i = 0; i < survey->count; i++)
			print_metric(id, &survey->rows[i]);
	}
}

int cmd_status(const struct request *request)
{
	struct survey survey = { 0 };
	int err = take_survey(&survey);

	if (request->prometheus)
		print_metrics(&survey);
	else if (prints_json)
		print_json(&survey);
	else
		print_table(&survey);
	/* Metrics tell of a failure, and must be collected then too. */
	for (size_t i = 0; !request->prometheus && i < survey.count; i++)
		if (survey.rows[i].is_bad)
			err = -1;
	free(survey.rows);
	return err;
}
