// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <libsmartcols/libsmartcols.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "cli/table.h"

static struct libscols_table *table;
static struct libscols_line *row;
static size_t nr_cells;

static void check(bool has_memory)
{
	or_exit(has_memory ? 0 : -ENOMEM);
}

static const char *heading_of(size_t column)
{
	return scols_cell_get_data(scols_column_get_header(scols_table_get_column(table, column)));
}

void table_begin(const char *headings)
{
	char *copy = strdupa(headings), *heading;

	table = scols_new_table();
	nr_cells = 0;
	check(table && !scols_table_set_column_separator(table, "  "));
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	while ((heading = strsep(&copy, "|")))
		check(scols_table_new_column(table, heading + (*heading == '>'), 0,
					     *heading == '>' ? SCOLS_FL_RIGHT : 0));
	/* The library would leave its own headings out of an empty table. */
	scols_table_enable_noheadings(table, true);
	for (size_t i = 0; i < scols_table_get_ncols(table); i++)
		table_cell("%s", heading_of(i));
}

void table_hide(const char *headings)
{
	char *copy = strdupa(headings), *heading;

	while ((heading = strsep(&copy, "|")))
		for (size_t i = 0; i < scols_table_get_ncols(table); i++)
			if (!strcmp(heading, heading_of(i)))
				scols_column_set_flags(scols_table_get_column(table, i),
						       SCOLS_FL_HIDDEN);
}

static __printf(1, 0) void append(const char *format, va_list args)
{
	struct libscols_cell *cell =
		scols_line_get_cell(row, (nr_cells - 1) % scols_table_get_ncols(table));
	char *more, *text;

	check(vasprintf(&more, format, args) >= 0);
	check(asprintf(&text, "%s%s", scols_cell_get_data(cell) ?: "", more) >= 0);
	scols_cell_refer_data(cell, text);
	free(more);
}

void table_cell(const char *format, ...)
{
	va_list args;

	if (nr_cells++ % scols_table_get_ncols(table) == 0)
		row = scols_table_new_line(table, NULL);
	check(row);
	va_start(args, format);
	append(format, args);
	va_end(args);
}

void table_append(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	append(format, args);
	va_end(args);
}

void table_end(void)
{
	check(!scols_print_table(table));
	scols_unref_table(table);
	/* What is said next may go to standard error. */
	fflush(stdout);
}
