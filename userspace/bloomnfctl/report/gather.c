// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/report/report.h"
#include "cli/program.h"

#define ALL_SUMS (-1)
/* A reading of the counters may fall on either side of an end. */
#define SLACK_MS 5000

/* Each is a multiple of the slots that are no longer. */
static int64_t choose_step(struct span span, int64_t slot_ms, size_t max_steps)
{
	static const int seconds[] = {
		5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 21600, 43200
	};
	int64_t least = (span.ended - span.began + max_steps - 1) / (int64_t)max_steps;

	for (size_t i = 0; i < ARRAY_SIZE(seconds); i++)
		if (seconds[i] * 1000 >= least && seconds[i] * 1000 >= slot_ms)
			return seconds[i] * 1000;
	return (least + DAY_MS - 1) / DAY_MS * DAY_MS;
}

static void lay_out(struct report *report, const struct past *past, struct span span,
		    size_t max_steps)
{
	int64_t slot = counts_resolution(past->db, span);
	int64_t last = counts_resolution(past->db, (struct span){ span.ended - 1, span.ended });

	span.began -= span.began % slot;
	if (span.ended < past->recorded.ended)
		span.ended = (span.ended + last - 1) / last * last;
	report->span = span;
	report->step_ms = choose_step(span, slot, max_steps);
	report->nr_steps = (span.ended - span.began + report->step_ms - 1) / report->step_ms;
}

/* Returns the sum. */
static uint64_t fill_steps(const struct report *report, struct db *db, enum count_kind kind,
			   const char *subject, const char *detail, uint64_t *steps)
{
	uint64_t sum = 0;

	counts_over_time(db, kind, subject, detail, report->span, report->step_ms, steps);
	for (size_t i = 0; i < report->nr_steps; i++)
		sum += steps[i];
	return sum;
}

static void gather_drops(struct report *report, const struct past *past)
{
	struct span asked = span_common(report->span,
					(struct span){ past->recorded.began, NO_END });
	int64_t watched = fill_steps(report, past->db, COUNT_WATCHED, "", "", report->watched_ms);

	if (asked.ended - asked.began > watched + SLACK_MS)
		report->unwatched_ms = asked.ended - asked.began - watched;
	report->all_inbound = fill_steps(report, past->db, COUNT_DROPS, "in", "", report->inbound);
	report->all_outbound = fill_steps(report, past->db, COUNT_DROPS, "out", "",
					  report->outbound);
}

static struct report_list *list_for(struct report *report, const char *name, const char *action)
{
	struct report_list *list;

	for (list = report->lists; list < report->lists + report->nr_lists; list++)
		if (!strcmp(list->name, name) && !strcmp(list->action, action))
			return list;
	report->lists = xreallocarray(report->lists, report->nr_lists + 1, sizeof(*list));
	list = &report->lists[report->nr_lists++];
	*list = (struct report_list){ 0 };
	snprintf(list->name, sizeof(list->name), "%s", name);
	snprintf(list->action, sizeof(list->action), "%s", action);
	return list;
}

/* A list that has matched nothing is worth a row too. */
static void gather_lists(struct report *report, const struct past *past)
{
	struct sums matches = counts_sum(past->db, COUNT_MATCHES, report->span, ALL_SUMS);
	struct sums unique = counts_sum(past->db, COUNT_UNIQUE, report->span, ALL_SUMS);

	for (size_t i = 0; i < matches.count; i++) {
		const struct sum *sum = &matches.at[i];
		struct report_list *list = list_for(report, sum->subject, sum->detail);

		list->packets = fill_steps(report, past->db, COUNT_MATCHES, sum->subject,
					   sum->detail, list->steps);
	}
	for (size_t i = 0; i < unique.count; i++)
		list_for(report, unique.at[i].subject, unique.at[i].detail)->unique =
			unique.at[i].amount;
	for (size_t i = 0; i < past->nr_policies; i++) {
		const struct past_policy *policy = &past->policies[i];

		if (!span_is_empty(span_common(policy->span, report->span)))
			list_for(report, policy->info.name,
				 action_name(policy->info.policy.action));
	}
	sums_free(&matches);
	sums_free(&unique);
}

static void add_holder(struct holder_names *names, const struct list_info *list)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcmp(names->at[i], list->name))
			return;
	if (list->policy.action == BLOOMNF_ACTION_DROP && names->count < MAX_HOLDERS_NAMED)
		names->at[names->count++] = list->name;
}

static void name_holders(const struct report *report, const struct past *past, const char *text,
			 struct holder_names *names)
{
	struct periods periods;
	struct range address;

	if (range_parse(text, strlen(text), &address))
		return;
	periods = past_periods(past, &address, report->span);
	for (size_t i = 0; i < periods.count; i++)
		add_holder(names, periods.at[i].list);
	free(periods.at);
}

void report_gather(struct report *report, const struct past *past, struct span span,
		   size_t max_steps)
{
	struct db *db = past->db;

	lay_out(report, past, span, max_steps);
	gather_drops(report, past);
	gather_lists(report, past);
	report->sources = counts_sum(db, COUNT_SOURCES, report->span, MAX_TOP);
	report->ports = counts_sum(db, COUNT_PORTS, report->span, MAX_TOP);
	report->callers = counts_sum(db, COUNT_CALLERS, report->span, MAX_TOP);
	report->reasons = counts_sum(db, COUNT_REASONS, report->span, MAX_TOP);
	report->bans = counts_sum(db, COUNT_BANS, report->span, ALL_SUMS);
	for (size_t i = 0; i < report->bans.count; i++)
		report->all_bans += report->bans.at[i].amount;
	for (size_t i = 0; i < report->sources.count; i++)
		name_holders(report, past, report->sources.at[i].subject, &report->source_lists[i]);
	for (size_t i = 0; i < report->callers.count; i++)
		name_holders(report, past, report->callers.at[i].detail, &report->called_lists[i]);
}

struct report_list report_sum_list(const struct report *report, const char *name)
{
	struct report_list sum = { 0 };

	for (size_t i = 0; i < report->nr_lists; i++) {
		if (strcmp(report->lists[i].name, name) != 0)
			continue;
		sum.packets += report->lists[i].packets;
		sum.unique += report->lists[i].unique;
	}
	return sum;
}

void report_free(struct report *report)
{
	free(report->lists);
	sums_free(&report->sources);
	sums_free(&report->ports);
	sums_free(&report->callers);
	sums_free(&report->bans);
	sums_free(&report->reasons);
}
