/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of a report, as the terminal and the page both show them. */
#ifndef BLOOMNF_REPORT_SECTIONS_H
#define BLOOMNF_REPORT_SECTIONS_H

#include "bloomnfctl/report/report.h"

#define MAX_COLUMNS 5
#define CELL_SIZE (MAX_HOLDERS_NAMED * (LIST_NAME_SIZE + 2))
#define AMOUNT_TEXT_SIZE 32

struct row {
	char cells[MAX_COLUMNS][CELL_SIZE]; /* any bytes */
	size_t nr_cells;
	uint64_t weight; /* how it compares with the others */
	const uint64_t *steps; /* its course over time, or NULL */
};

struct section {
	const char *title;
	const char *note; /* or NULL */
	const char *if_empty;
	const char *headings; /* as table_begin() takes them */
	struct row *rows;
	size_t nr_rows;
};

void walk_sections(const struct report *report,
		   void (*show)(const struct report *report, const struct section *section,
				void *arg),
		   void *arg);

/* "1,204,311" */
const char *grouped(uint64_t amount, char text[AMOUNT_TEXT_SIZE]);
/* The format for the time of a step. */
const char *step_format(const struct report *report);
/* Of one step; @more, which is added to @steps, may be NULL. */
uint64_t peak_of(const struct report *report, const uint64_t *steps, const uint64_t *more);
/* The part of @size that @amount is of @most, rounded up so that anything shows. */
unsigned int scaled(uint64_t amount, uint64_t most, unsigned int size);

#endif
