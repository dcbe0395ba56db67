// SPDX-License-Identifier: GPL-2.0
/* A report for scripts. */
#include "bloomnfctl/past/times.h"
#include "bloomnfctl/report/report.h"
#include "cli/json_writer.h"

/* The keys of a sum. There need be none for its detail. */
struct sum_keys {
	const char *array, *subject, *detail, *amount;
};

static void json_steps(const struct report *report, const char *key, const uint64_t *steps)
{
	json_array(key);
	for (size_t i = 0; i < report->nr_steps; i++)
		json_number_or_null(NULL, report->watched_ms[i], steps[i]);
	json_array_end();
}

/* @holders may be NULL. */
static void json_sums(const struct sums *sums, struct sum_keys keys,
		      const struct holder_names *holders)
{
	json_array(keys.array);
	for (size_t i = 0; i < sums->count; i++) {
		json_object();
		json_string(keys.subject, sums->at[i].subject);
		if (keys.detail)
			json_string(keys.detail, sums->at[i].detail);
		json_number(keys.amount, sums->at[i].amount);
		if (holders) {
			json_array("lists");
			for (size_t j = 0; j < holders[i].count; j++)
				json_string(NULL, holders[i].at[j]);
			json_array_end();
		}
		json_object_end();
	}
	json_array_end();
}

static void json_lists(const struct report *report)
{
	json_array("lists");
	for (size_t i = 0; i < report->nr_lists; i++) {
		const struct report_list *list = &report->lists[i];

		json_object();
		json_string("name", list->name);
		json_string("action", list->action);
		json_number("packets", list->packets);
		json_number("unique_packets", list->unique);
		json_steps(report, "over_time", list->steps);
		json_object_end();
	}
	json_array_end();
}

static void json_feeds(const struct report *report)
{
	json_array("feeds");
	for (size_t i = 0; i < report->health->feeds.enabled; i++) {
		const struct feed_health *feed = &report->health->feeds.at[i];
		struct report_list list = report_sum_list(report, feed->list);

		json_object();
		json_string("name", feed->name);
		json_string_or_null("list", feed->list);
		json_string("state", feed->state);
		json_number("entries", feed->entries);
		json_number_or_null("last_success", feed->last_success, feed->last_success);
		json_number("packets", list.packets);
		json_number("unique_packets", list.unique);
		json_object_end();
	}
	json_array_end();
}

static void json_top(const struct report *report)
{
	json_member("top");
	json_sums(&report->sources, (struct sum_keys){ "sources", "address", NULL, "packets" },
		  report->source_lists);
	json_sums(&report->ports, (struct sum_keys){ "ports", "port", "direction", "packets" },
		  NULL);
	json_sums(&report->callers, (struct sum_keys){ "callers", "host", "address", "packets" },
		  report->called_lists);
	json_sums(&report->reasons, (struct sum_keys){ "reasons", "comment", "list", "bans" },
		  NULL);
	json_object_end();
}

void report_print_json(const struct report *report)
{
	json_begin();
	json_number("since", time_seconds(report->span.began));
	json_number("until", time_seconds(report->span.ended));
	json_number("unrecorded_seconds", report->unwatched_ms / 1000);
	json_number("dropped", report->all_inbound + report->all_outbound);
	json_number("dropped_in", report->all_inbound);
	json_number("dropped_out", report->all_outbound);
	json_number("step_seconds", report->step_ms / 1000);
	json_member("over_time");
	json_steps(report, "in", report->inbound);
	json_steps(report, "out", report->outbound);
	json_object_end();
	json_lists(report);
	json_top(report);
	json_sums(&report->bans, (struct sum_keys){ "bans", "list", "program", "bans" }, NULL);
	if (report->health) {
		json_feeds(report);
		json_problems(report->health);
	} else {
		json_null("feeds");
		json_null("problems");
	}
	json_end();
}
