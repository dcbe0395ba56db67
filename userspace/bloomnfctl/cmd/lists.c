// SPDX-License-Identifier: GPL-2.0
/* lists and show */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bloomnfctl/cmd/commands.h"
#include "change/waiting.h"
#include "change/widen.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/table.h"

/* For each list, the most that any attachment leaves. */
static int find_waiting(struct client *client, const struct lists *lists, enum waiting *waiting)
{
	struct attachments attachments;
	int err = client_get_attachments(client, &attachments);

	for (size_t i = 0; !err && i < attachments.count; i++) {
		struct links above = links_above(&attachments.at[i]);

		for (size_t j = 0; j < lists->count; j++) {
			enum waiting here = what_waits(&attachments.at[i], &above,
						       &lists->at[j].policy);

			if (here > waiting[j])
				waiting[j] = here;
		}
		free(above.at);
	}
	return err;
}

static void add_row(const struct list_info *list, enum waiting waiting)
{
	const struct bloomnf_policy *policy = &list->policy;
	char text[POLICY_TEXT_SIZE];

	table_cell("%s", list->name);
	table_cell("%s", action_text(policy, text));
	table_cell("%s", scope_text(policy, text));
	table_cell("%s", direction_name(bloomnf_policy_direction(policy)));
	table_cell("%s", ports_text(policy->ports, policy->nr_ports, text));
	table_cell("%s", replies_name(policy->replies));
	table_cell("%s", protected_text(policy, text));
	table_cell("%s", widen_text(policy, text));
	table_cell("%s", bloomnf_policy_has_rule(policy) ? rule_text(&policy->rule, text) : "no");
	table_cell("%s", policy->log ? "yes" : "no");
	table_cell("%s", waiting == WAITING_NONE ? "-" : waiting_name(waiting));
	table_cell("%" PRIu64, list->loaded + list->added);
	table_cell("%" PRIu64, list->loaded);
	table_cell("%" PRIu64, list->added);
	table_cell("%" PRIu64, list->packets);
	if (list->unique_packets == NOT_COUNTED)
		table_cell("-");
	else
		table_cell("%" PRIu64, list->unique_packets);
	table_cell("%s", size_text(list->bytes, text));
	table_cell("%s", size_text(list->memory_bytes, text));
	table_cell("%s",
		   list->age_ms == NEVER_LOADED ? "-" : duration_format(list->age_ms / 1000, text));
}

static void print_table(const struct lists *lists, const enum waiting *waiting)
{
	bool all_basic = true, any_protects = false, any_widens = false, any_logs = false,
	     any_waits = false, any_bans = false;

	for (size_t i = 0; i < lists->count; i++) {
		all_basic &= policy_is_basic(&lists->at[i].policy);
		any_protects |= !!lists->at[i].policy.protected;
		any_widens |= bloomnf_policy_widens(&lists->at[i].policy);
		any_bans |= bloomnf_policy_has_rule(&lists->at[i].policy);
		any_logs |= lists->at[i].policy.log;
		any_waits |= waiting[i] != WAITING_NONE;
	}
	table_begin("LIST|ACTION|INTERFACES|DIRECTION|PORTS|REPLIES|FOR|WIDEN|AUTOBAN|LOG|WAITING|"
		    ">ENTRIES|>LOADED|>ADDED|>PACKETS|>UNIQUE|>BYTES|>MEMORY|>AGE");
	if (all_basic)
		table_hide("DIRECTION|PORTS|REPLIES");
	if (!any_protects)
		table_hide("FOR");
	if (!any_widens)
		table_hide("WIDEN");
	if (!any_bans)
		table_hide("AUTOBAN");
	if (!any_logs)
		table_hide("LOG");
	if (!any_waits)
		table_hide("WAITING");
	for (size_t i = 0; i < lists->count; i++)
		add_row(&lists->at[i], waiting[i]);
	table_end();
	for (size_t i = 0; i < lists->count; i++)
		if (lists->at[i].revert_ms)
			warn_of_revert(lists->at[i].name, lists->at[i].revert_ms);
}

static void json_list(const struct list_info *list, enum waiting waiting)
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
	json_string_or_null("owner", list->owner.name);
	json_number_or_null("revert_seconds", list->revert_ms, seconds_left(list->revert_ms));
	json_string_or_null("waiting", waiting_name(waiting));
	json_object_end();
}

static void json_lists(const struct lists *lists, const enum waiting *waiting)
{
	json_begin();
	json_array("lists");
	for (size_t i = 0; i < lists->count; i++)
		json_list(&lists->at[i], waiting[i]);
	json_array_end();
	json_end();
}

int cmd_lists(struct client *client, const struct options *options)
{
	struct lists lists;
	int err = client_get_lists(client, &lists);
	enum waiting *waiting = xcalloc(lists.count + 1, sizeof(*waiting));

	err = err ?: find_waiting(client, &lists, waiting);
	if (!err && given(options, OPT_JSON))
		json_lists(&lists, waiting);
	else if (!err)
		print_table(&lists, waiting);
	free(waiting);
	free(lists.at);
	return err;
}

static void keep_policy(const struct list_info *list, void *policy)
{
	*(struct bloomnf_policy *)policy = list->policy;
}

static int print_added(const struct entry *entry, void *policy)
{
	bool expires = entry->timeout_ms != FOREVER;
	char text[RANGE_TEXT_SIZE];
	struct range ban;

	fputs(range_text(&entry->prefix, text), stdout);
	if (expires)
		printf(" # %s left", duration_format(seconds_left(entry->timeout_ms), text));
	if (widened_ban(policy, &entry->prefix, &ban))
		printf("%s widened to %s", expires ? "," : " #", range_text(&ban, text));
	putchar('\n');
	return 0;
}

static int json_entry(const struct entry *entry, void *policy)
{
	struct range ban;

	json_added(entry, widened_ban(policy, &entry->prefix, &ban));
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
			  &(struct list_visitor){
				  .loaded = json_cover, .added = json_entry, .arg = &list.policy });
	json_array_end();
	json_bool("complete", !err);
	json_end();
	return err;
}

int cmd_show(struct client *client, const struct options *options)
{
	struct bloomnf_policy policy = { 0 };
	const struct list_visitor printer = { print_cover, print_added, &policy, keep_policy };
	const char *name = options->words[0];
	int err = given(options, OPT_JSON) ? show_as_json(client, name) :
					     client_show(client, name, NULL, &printer);

	return explain_missing(err, name);
}
