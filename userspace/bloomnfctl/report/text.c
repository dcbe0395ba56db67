// SPDX-License-Identifier: GPL-2.0
/* A report for the terminal. */
#include <ctype.h>

#include "bloomnfctl/past/times.h"
#include "bloomnfctl/report/sections.h"
#include "cli/print.h"
#include "cli/program.h"
#include "cli/table.h"

#define LABEL "%-10s"
#define BAR "########################################"
#define LEVELS "_.:-=+*#"

static void print_summary(const struct report *report)
{
	char since[TIME_TEXT_SIZE], until[TIME_TEXT_SIZE], text[3][DURATION_TEXT_SIZE];

	printf(LABEL "%s to %s\n", "Period", time_text(report->span.began, DATE_AND_TIME, since),
	       time_text(report->span.ended, DATE_AND_TIME " %Z", until));
	if (report->unwatched_ms)
		printf(LABEL "%s of it was not recorded\n", "",
		       duration_format(report->unwatched_ms / 1000, text[0]));
	printf(LABEL "%s: %s inbound, %s outbound\n", "Dropped",
	       grouped(report->all_inbound + report->all_outbound, text[0]),
	       grouped(report->all_inbound, text[1]), grouped(report->all_outbound, text[2]));
	printf(LABEL "%s\n", "Bans", grouped(report->all_bans, text[0]));
}

static void print_problems(const struct health *health)
{
	size_t count = count_problems(health);

	if (count)
		printf(LABEL "%zu %s attention now:\n", "Problems", count,
		       plural(count, "needs", "need"));
	else
		printf(LABEL "none now\n", "Problems");
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		for (size_t i = 0; i < health->problems[subject].count; i++) {
			print_line("- %s", health->problems[subject].at[i].message);
			print_line("    %s", health->problems[subject].at[i].advice);
		}
	}
}

static void print_drops(const struct report *report)
{
	uint64_t peak = peak_of(report, report->inbound, report->outbound);
	char time[TIME_TEXT_SIZE], text[AMOUNT_TEXT_SIZE];

	printf("\nDrops over time\n");
	table_begin("FROM|>IN|>OUT| ");
	for (size_t i = 0; i < report->nr_steps; i++) {
		uint64_t in = report->inbound[i], out = report->outbound[i];
		bool is_known = report->watched_ms[i];

		table_cell("%s", time_text(report->span.began + (int64_t)i * report->step_ms,
					   step_format(report), time));
		table_cell("%s", is_known ? grouped(in, text) : "-");
		table_cell("%s", is_known ? grouped(out, text) : "-");
		if (is_known)
			table_cell("%.*s", (int)scaled(in + out, peak, sizeof(BAR) - 1), BAR);
		else
			table_cell("not recorded");
	}
	table_end();
}

static void add_course(const struct report *report, const uint64_t *steps)
{
	uint64_t peak = peak_of(report, steps, NULL);
	char course[MAX_STEPS + 1] = "";

	for (size_t i = 0; peak && i < report->nr_steps; i++)
		course[i] = report->watched_ms[i] ?
				    LEVELS[scaled(steps[i], peak, sizeof(LEVELS) - 2)] :
				    ' ';
	table_cell("%s", course);
}

static void print_section(const struct report *report, const struct section *section,
			  void *arg __always_unused)
{
	char headings[CELL_SIZE];

	printf("\n%s\n", section->title);
	if (!section->nr_rows) {
		puts(section->if_empty);
		return;
	}
	snprintf(headings, sizeof(headings), "%s%s", section->headings,
		 section->rows->steps ? "|Over time" : "");
	for (char *c = headings; *c; c++)
		*c = toupper((unsigned char)*c);
	table_begin(headings);
	for (const struct row *row = section->rows; row < section->rows + section->nr_rows; row++) {
		for (size_t i = 0; i < row->nr_cells; i++)
			table_cell("%s", row->cells[i]);
		if (row->steps)
			add_course(report, row->steps);
	}
	table_end();
	if (section->note)
		puts(section->note);
}

void report_print_text(const struct report *report)
{
	print_summary(report);
	if (report->health)
		print_problems(report->health);
	print_drops(report);
	walk_sections(report, print_section, NULL);
}
