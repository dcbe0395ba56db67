// SPDX-License-Identifier: GPL-2.0
/* CSV and other tables: only the address column counts. */
#include <inttypes.h>
#include <stdio.h>

#include "import/format.h"
#include "import/lex/keyword.h"
#include "import/statement.h"
#include "import/survey.h"

struct table {
	struct parser *parser;
	struct survey survey;
	unsigned int first, last; /* columns; they differ for a range */
	unsigned int masks; /* a column, or MAX_COLUMNS */
	bool holds_verdict[MAX_COLUMNS];
	struct cells cells;

	/* The row so far. */
	uint64_t line;
	struct mark start;
	bool found, allows;
	char ends[2][RANGE_TEXT_SIZE], mask[RANGE_TEXT_SIZE];
	struct word address;
};

static bool detect(const struct parser *parser, const struct preview *preview)
{
	struct survey survey;

	/* A hosts file with tabs is left to the general reader, which refuses it. */
	return parser->options->column ||
	       (!preview_mostly(preview, is_sink_line) && survey_table(preview, false, &survey));
}

static void list_columns(const struct survey *survey, const unsigned int *columns,
			 unsigned int count, char *text, size_t size)
{
	size_t len = 0;

	*text = '\0';
	for (unsigned int i = 0; i < count && len < size; i++) {
		struct span heading = survey->columns[columns[i]].heading;

		len += snprintf(text + len, size - len, "%s%u", i ? ", " : "", columns[i] + 1);
		if (span_len(heading) && len < size)
			len += snprintf(text + len, size - len, " \"%.*s\"", SPAN_ARGS(heading));
	}
}

static bool find_named_column(struct table *table, const char *name)
{
	long long number = span_number(span_of(name));

	for (table->first = 0; table->first < MAX_COLUMNS; table->first++) {
		table->last = table->first;
		if (number >= 0 ?
			    number == table->first + 1 :
			    *name && span_is(table->survey.columns[table->first].heading, name))
			return true;
	}
	return false;
}

/* "--column 1-2" */
static bool find_range_columns(struct table *table, struct span name)
{
	long long first = span_number(span_cut(&name, '-')), last = span_number(name);

	table->first = first - 1;
	table->last = last - 1;
	return first > 0 && first <= MAX_COLUMNS && last > 0 && last <= MAX_COLUMNS;
}

static int choose_columns(struct table *table)
{
	const char *name = table->parser->options->column;
	struct origin *origin = table->parser->origin;
	const struct survey *survey = &table->survey;
	unsigned int found[MAX_COLUMNS], count;
	char list[512];

	count = survey_addresses(survey, found);
	list_columns(survey, found, count, list, sizeof(list));
	if (name && (find_named_column(table, name) || find_range_columns(table, span_of(name))))
		return 0;
	if (name)
		return refuse(
			origin,
			"it has no column \"%s\"; give --column a heading or a number from 1%s%s",
			name, count ? ": addresses are in " : "", list);
	if (!count)
		return refuse(origin, "no column holds addresses; check the file, or use --column");

	table->first = found[0];
	table->last = found[0];
	if (count == 1 || survey_range(survey, &table->first, &table->last))
		return 0;
	return refuse(
		origin,
		"it has several address columns (%s); pick one with --column, or the two ends of a range with --column %u-%u",
		list, found[0] + 1, found[1] + 1);
}

static void read_address_cell(struct table *table, struct span text)
{
	struct context context = { 0 };

	if (entry_whole(text, &table->address))
		parser_take(table->parser, &table->address);
	else if (begins_with_entry(text) || (table->parser->options->column && count_entries(text)))
		read_statements(table->parser, &context, text);
	else
		return;
	table->found = true;
}

static void read_cell(struct table *table, const struct cell *cell)
{
	struct span text = cell->text;
	/* A line with no delimiter, such as a person might append. */
	bool alone = !cell->column && !table->cells.more && !table->cells.open;

	if (cell->column == table->masks && table->masks < MAX_COLUMNS)
		snprintf(table->mask, sizeof(table->mask), "%.*s", SPAN_ARGS(text));
	if (cell->column != table->first && cell->column != table->last && !alone) {
		if (cell->column < MAX_COLUMNS && table->holds_verdict[cell->column])
			table->allows |= keyword_of(text) == KEY_ALLOW ||
					 keyword_of(text) == KEY_DELETE;
	} else if (span_len(text) && !alone &&
		   span_equal(text, table->survey.columns[cell->column].heading)) {
		/* The header again, where files were joined. */
		table->found = true;
	} else if (table->first != table->last) {
		snprintf(table->ends[cell->column == table->last], RANGE_TEXT_SIZE, "%.*s",
			 SPAN_ARGS(text));
	} else if (!alone || !table->parser->options->column || !table->first) {
		read_address_cell(table, text);
	}
}

static void start_row(struct table *table)
{
	table->line = table->parser->line;
	table->start = parser_mark(table->parser);
	table->found = false;
	table->allows = false;
	table->ends[0][0] = '\0';
	table->ends[1][0] = '\0';
	table->mask[0] = '\0';
	table->address.kind = WORD_PLAIN;
}

static void end_row(struct table *table, struct span line)
{
	struct range network;
	struct word word;

	if (table->ends[0][0] && table->ends[1][0]) {
		entry_from_ends(span_of(table->ends[0]), span_of(table->ends[1]), &word);
		word.text = line;
		parser_take(table->parser, &word);
	} else if (table->mask[0] && table->address.kind == WORD_ENTRY &&
		   table->parser->tally.entries > table->start.tally.entries) {
		if (entry_from_mask(&table->address.range, span_of(table->mask), &network))
			parser_join(table->parser, &network, 1);
	} else if (!table->found && !refuse_markup(table->parser, span_trim(line))) {
		parser_skip(table->parser, line, "no address in the address column");
	}
	if (table->allows)
		parser_retract(table->parser, &table->start);
}

static void read_line(struct table *table, struct span line)
{
	struct cell cell;

	if (!table->cells.open) {
		if (survey_ignores(&table->survey, line))
			return;
		start_row(table);
	}
	cells_feed(&table->cells, line);
	while (cells_next(&table->cells, &cell))
		read_cell(table, &cell);
	if (!table->cells.open)
		end_row(table, line);
}

static void read_table(struct parser *parser, const struct preview *preview)
{
	struct table table = { .parser = parser };
	const struct survey *survey = &table.survey;
	struct span line;

	if (!survey_table(preview, false, &table.survey))
		survey_table(preview, true, &table.survey);
	if (choose_columns(&table))
		return;
	table.masks = survey_masks(survey);
	table.cells.delimiter = survey->delimiter;
	for (unsigned int i = 0; i < MAX_COLUMNS; i++)
		table.holds_verdict[i] =
			survey->has_header ?
				span_in(survey->columns[i].heading,
					"action access policy rule verdict type status") :
				i <= table.last + 1;

	while (!table.cells.runaway && parser_line(parser, &line))
		if (parser->line > survey->titles)
			read_line(&table, line);
	if (table.cells.open || table.cells.runaway)
		refuse(parser->origin,
		       "the table is truncated, or a quote in the row on line %" PRIu64
		       " is never closed; correct it, or download it again",
		       table.line);
}

const struct format table_format = {
	.name = "csv",
	.takes_column = true,
	.detect = detect,
	.read = read_table,
};
