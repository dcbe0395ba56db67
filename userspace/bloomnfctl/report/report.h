/* SPDX-License-Identifier: GPL-2.0 */
/* What a report says, and the three forms in which it does. */
#ifndef BLOOMNF_REPORT_H
#define BLOOMNF_REPORT_H

#include "change/health/health.h"
#include "history/counts.h"
#include "history/periods.h"

#define MAX_STEPS 64
#define MAX_TOP 10
#define MAX_HOLDERS_NAMED 8

/* A list has one for each action that it had. */
struct report_list {
	char name[LIST_NAME_SIZE], action[LIST_NAME_SIZE];
	uint64_t packets, unique;
	uint64_t steps[MAX_STEPS];
};

/* The drop lists that held an address at some time of the report. */
struct holder_names {
	const char *at[MAX_HOLDERS_NAMED];
	size_t count;
};

struct report {
	struct span span;
	int64_t step_ms;
	size_t nr_steps;
	uint64_t watched_ms[MAX_STEPS], inbound[MAX_STEPS], outbound[MAX_STEPS];
	uint64_t unwatched_ms, all_inbound, all_outbound, all_bans;
	struct report_list *lists; /* the busiest first */
	size_t nr_lists;
	struct sums sources, ports, callers, bans, reasons;
	struct holder_names source_lists[MAX_TOP], called_lists[MAX_TOP];
	const struct health *health; /* of now; NULL for a copy of a history */
};

/* gather.c. For a zeroed @report, which lasts no longer than @past. The span grows to whole slots. */
void report_gather(struct report *report, const struct past *past, struct span span,
		   size_t max_steps);
void report_free(struct report *report);
/* What the list has matched, under whatever action. */
struct report_list report_sum_list(const struct report *report, const char *name);

void report_print_text(const struct report *report);
void report_print_json(const struct report *report);
/* The caller looks for errors on @out. */
void report_write_html(const struct report *report, FILE *out);

#endif
