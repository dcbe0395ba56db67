// SPDX-License-Identifier: GPL-2.0
/* lists and show */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/json_writer.h"
#include "cli/print.h"

enum {
	NAME,
	ACTION,
	INTERFACES,
	DIRECTION,
	PORTS,
	REPLIES,
	LOG,
	ENTRIES,
	LOADED,
	ADDED,
	PACKETS,
	UNIQUE,
	BYTES,
	MEMORY,
	AGE,
	NR_COLUMNS
};

struct row {
	char cells[NR_COLUMNS][PORTS_TEXT_SIZE];
};

static void fill_row(struct row *row, const struct list_info *list)
{
	const size_t size = sizeof(row->cells[0]);

	snprintf(row->cells[NAME], size, "%s", list->name);
	action_text(&list->policy, row->cells[ACTION]);
	scope_text(&list->policy, row->cells[INTERFACES]);
	snprintf(row->cells[DIRECTION], size, "%s",
		 direction_name(bloomnf_policy_direction(&list->policy)));
	ports_text(&list->policy, row->cells[PORTS]);
	snprintf(row->cells[REPLIES], size, "%s", replies_name(list->policy.replies));
	snprintf(row->cells[LOG], size, "%s", list->policy.log ? "yes" : "no");
	snprintf(row->cells[ENTRIES], size, "%" PRIu64, list->loaded + list->added);
	snprintf(row->cells[LOADED], size, "%" PRIu64, list->loaded);
	snprintf(row->cells[ADDED], size, "%" PRIu64, list->added);
	snprintf(row->cells[PACKETS], size, "%" PRIu64, list->packets);
	if (list->unique_packets == NOT_COUNTED)
		snprintf(row->cells[UNIQUE], size, "-");
	else
		snprintf(row->cells[UNIQUE], size, "%" PRIu64, list->unique_packets);
	size_text(list->bytes, row->cells[BYTES]);
	size_text(list->memory_bytes, row->cells[MEMORY]);
	if (list->age_ms == NEVER_LOADED)
		snprintf(row->cells[AGE], size, "-");
	else
		duration_format(list->age_ms / 1000, row->cells[AGE]);
}

static void print_rows(const struct row *rows, size_t count, bool all_basic, bool any_logs)
{
	int widths[NR_COLUMNS] = { 0 };

	for (const struct row *row = rows; row < rows + count; row++)
		for (int i = 0; i < NR_COLUMNS; i++)
			if ((int)strlen(row->cells[i]) > widths[i])
				widths[i] = (int)strlen(row->cells[i]);
	/* Words to the left, numbers to the right. */
	for (const struct row *row = rows; row < rows + count; row++)
		for (int i = 0; i < NR_COLUMNS; i++)
			if (i == LOG ? any_logs : !all_basic || i < DIRECTION || i > REPLIES)
				printf("%*s%s", i < ENTRIES ? -widths[i] : widths[i], row->cells[i],
				       i < NR_COLUMNS - 1 ? "  " : "\n");
}

static void print_table(const struct lists *lists)
{
	struct row *rows = xcalloc(lists->count + 1, sizeof(*rows));
	bool all_basic = true, any_logs = false;

	rows[0] = (struct row){ { "LIST", "ACTION", "INTERFACES", "DIRECTION", "PORTS", "REPLIES",
				  "LOG", "ENTRIES", "LOADED", "ADDED", "PACKETS", "UNIQUE", "BYTES",
				  "MEMORY", "AGE" } };
	for (size_t i = 0; i < lists->count; i++) {
		fill_row(&rows[i + 1], &lists->at[i]);
		all_basic &= policy_is_basic(&lists->at[i].policy);
		any_logs |= lists->at[i].policy.log;
	}
	print_rows(rows, lists->count + 1, all_basic, any_logs);
	free(rows);
	fflush(stdout);
	for (size_t i = 0; i < lists->count; i++)
		if (lists->at[i].revert_ms)
			warn_of_revert(lists->at[i].name, lists->at[i].revert_ms);
}

static void json_list(const struct list_info *list)
{
	json_object();
	json_string("name", list->name);
	json_policy(&list->policy);
	json_number("entries", list->loaded + list->added);
	json_number("loaded", list->loaded);
	json_number("added", list->added);
	json_number("packets", list->packets);
	json_number_or_null("unique_packets", list->unique_packets != NOT_COUNTED,
			    list->unique_packets);
	json_number("bytes", list->bytes);
	json_number("memory_bytes", list->memory_bytes);
	json_number_or_null("age_seconds", list->age_ms != NEVER_LOADED, list->age_ms / 1000);
	json_number_or_null("revert_seconds", list->revert_ms, seconds_left(list->revert_ms));
	json_object_end();
}

static void json_lists(const struct lists *lists)
{
	json_begin();
	json_array("lists");
	for (size_t i = 0; i < lists->count; i++)
		json_list(&lists->at[i]);
	json_array_end();
	json_end();
}

int cmd_lists(struct client *client, const struct options *options)
{
	struct lists lists;
	int err = client_get_lists(client, &lists);

	if (!err && given(options, OPT_JSON))
		json_lists(&lists);
	else if (!err)
		print_table(&lists);
	free(lists.at);
	return err;
}

static int print_added(const struct entry *entry, void *arg __always_unused)
{
	char text[RANGE_TEXT_SIZE];

	fputs(range_text(&entry->prefix, text), stdout);
	if (entry->timeout_ms != FOREVER)
		printf(" # %s left", duration_format(seconds_left(entry->timeout_ms), text));
	putchar('\n');
	return 0;
}

static int json_cover(const struct range *range, void *arg)
{
	return range_cover(range, json_loaded, arg);
}

static int show_as_json(struct client *client, const char *name)
{
	struct list_info list;
	int err = client_get_list(client, name, &list);

	if (err)
		return err;
	json_begin();
	json_string("list", name);
	json_policy(&list.policy);
	json_array("entries");
	err = client_show(client, name, NULL,
			  &(struct list_visitor){ .loaded = json_cover, .added = json_added });
	json_array_end();
	json_bool("complete", !err);
	json_end();
	return err;
}

int cmd_show(struct client *client, const struct options *options)
{
	const struct list_visitor printer = { .loaded = print_cover, .added = print_added };
	const char *name = options->words[0];
	int err = given(options, OPT_JSON) ? show_as_json(client, name) :
					     client_show(client, name, NULL, &printer);

	return explain_missing(err, name);
}
