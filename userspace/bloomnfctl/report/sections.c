// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/past/times.h"
#include "bloomnfctl/report/sections.h"
#include "cli/program.h"

const char *grouped(uint64_t amount, char text[AMOUNT_TEXT_SIZE])
{
	char digits[AMOUNT_TEXT_SIZE], *end = text;
	int count = snprintf(digits, sizeof(digits), "%" PRIu64, amount);

	for (int i = 0; i < count; i++) {
		if (i && (count - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits[i];
	}
	*end = '\0';
	return text;
}

const char *step_format(const struct report *report)
{
	return report->step_ms < MINUTE_MS ? "%T" : "%b %d %H:%M";
}

uint64_t peak_of(const struct report *report, const uint64_t *steps, const uint64_t *more)
{
	uint64_t peak = 0;

	for (size_t i = 0; i < report->nr_steps; i++)
		if (steps[i] + (more ? more[i] : 0) > peak)
			peak = steps[i] + (more ? more[i] : 0);
	return peak;
}

unsigned int scaled(uint64_t amount, uint64_t most, unsigned int size)
{
	double exact = most ? (double)amount / (double)most * size : 0;

	return (unsigned int)exact + (exact > (unsigned int)exact);
}

static struct row *add_row(struct section *section, uint64_t weight)
{
	struct row *row;

	section->rows = xreallocarray(section->rows, section->nr_rows + 1, sizeof(*row));
	row = &section->rows[section->nr_rows++];
	*row = (struct row){ .weight = weight };
	return row;
}

static void add_text(struct row *row, const char *text)
{
	snprintf(row->cells[row->nr_cells++], CELL_SIZE, "%s", *text ? text : "-");
}

static void add_amount(struct row *row, uint64_t amount)
{
	grouped(amount, row->cells[row->nr_cells++]);
}

static void add_names(struct row *row, const struct holder_names *names)
{
	char text[CELL_SIZE] = "", *end = text;

	for (size_t i = 0; i < names->count; i++)
		end = stpcpy(stpcpy(end, i ? ", " : ""), names->at[i]);
	add_text(row, text);
}

/* @holders may be NULL. */
static void add_sums(struct section *section, const struct sums *sums, bool with_detail,
		     const struct holder_names *holders)
{
	for (size_t i = 0; i < sums->count; i++) {
		struct row *row = add_row(section, sums->at[i].amount);

		add_text(row, sums->at[i].subject);
		if (with_detail)
			add_text(row, sums->at[i].detail);
		if (holders)
			add_names(row, &holders[i]);
		add_amount(row, sums->at[i].amount);
	}
}

static void fill_callers(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Inside hosts that called a listed address",
				     .if_empty = "No outbound drop was recorded.",
				     .headings = "Host|Called|Lists|>Packets" };
	add_sums(section, &report->callers, true, report->called_lists);
}

static void fill_lists(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Lists",
				     .note = "Alone: packets that no other list matched.",
				     .if_empty = "There was no list.",
				     .headings = "List|Action|>Packets|>Alone" };
	for (size_t i = 0; i < report->nr_lists; i++) {
		const struct report_list *list = &report->lists[i];
		struct row *row = add_row(section, list->packets);

		row->steps = list->steps;
		add_text(row, list->name);
		add_text(row, list->action);
		add_amount(row, list->packets);
		add_amount(row, list->unique);
	}
}

static void fill_sources(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Top sources",
				     .if_empty = "No inbound drop was recorded.",
				     .headings = "Address|Lists|>Packets" };
	add_sums(section, &report->sources, false, report->source_lists);
}

static void fill_ports(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Top ports",
				     .if_empty = "No drop was recorded.",
				     .headings = "Port|Direction|>Packets" };
	add_sums(section, &report->ports, true, NULL);
}

static void fill_feeds(const struct report *report, struct section *section)
{
	char time[TIME_TEXT_SIZE];

	*section = (struct section){ .title = "Feeds",
				     .if_empty = "No feed is enabled.",
				     .headings = "Feed|State|Refreshed|>Packets|>Alone" };
	if (!report->health || !report->health->feeds.known)
		section->if_empty = "Their state is not known.";
	for (size_t i = 0; report->health && i < report->health->feeds.enabled; i++) {
		const struct feed_health *feed = &report->health->feeds.at[i];
		struct report_list list = report_sum_list(report, feed->list);
		struct row *row = add_row(section, list.unique);

		add_text(row, feed->name);
		add_text(row, feed->state);
		add_text(row, feed->last_success ?
				      time_text(feed->last_success * 1000, "%b %d %H:%M", time) :
				      "never");
		add_amount(row, list.packets);
		add_amount(row, list.unique);
	}
}

static void fill_bans(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Bans made",
				     .if_empty = "None.",
				     .headings = "List|By|>Bans" };
	add_sums(section, &report->bans, true, NULL);
}

static void fill_reasons(const struct report *report, struct section *section)
{
	*section = (struct section){ .title = "Top reasons for bans",
				     .if_empty = "No ban had a comment.",
				     .headings = "List|>Bans|Comment" };
	for (size_t i = 0; i < report->reasons.count; i++) {
		const struct sum *sum = &report->reasons.at[i];
		struct row *row = add_row(section, sum->amount);

		add_text(row, sum->detail);
		add_amount(row, sum->amount);
		add_text(row, sum->subject);
	}
}

void walk_sections(const struct report *report,
		   void (*show)(const struct report *report, const struct section *section,
				void *arg),
		   void *arg)
{
	static void (*const fills[])(const struct report *report, struct section *section) = {
		fill_lists, fill_sources, fill_ports,	fill_callers,
		fill_feeds, fill_bans,	  fill_reasons,
	};
	struct section section;

	for (size_t i = 0; i < ARRAY_SIZE(fills); i++) {
		fills[i](report, &section);
		show(report, &section, arg);
		free(section.rows);
	}
}
