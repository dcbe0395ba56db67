// SPDX-License-Identifier: GPL-2.0
/* CSV and other tables: only the address column counts. */
#include <inttypes.h>
#include <stdio.h>

#include "import/format.h"
#include "import/lex/heading.h"
#include "import/survey.h"
#include "import/where.h"

/* What a column other than the addresses' says of its row. */
struct meaning {
	enum heading heading;
	enum verdict named;
	bool is_type; /* of the indicator */
	unsigned int conditions; /* of --where */
};

struct table {
	struct parser *parser;
	struct survey survey;
	unsigned int first, last; /* columns; they differ for a range */
	unsigned int masks; /* a column, or MAX_COLUMNS */
	struct meaning meanings[MAX_COLUMNS];
	struct cells cells;

	/* The row so far. */
	uint64_t line;
	struct mark start;
	bool found;
	bool is_other_type, may_be_other_type;
	enum verdict verdict;
	unsigned int met;
	char ends[2][RANGE_TEXT_SIZE], mask[RANGE_TEXT_SIZE];
	struct word address; /* if its cell holds nothing else */
	char address_text[RANGE_TEXT_SIZE];
};

static bool is_empty(const struct parser *parser, const struct preview *preview)
{
	return parser->options->allow_empty && survey_lone_header(preview);
}

static bool detect(const struct parser *parser, const struct preview *preview)
{
	struct survey survey;

	/* A hosts file with tabs is left to the general reader, which refuses it. */
	return parser->options->column || is_empty(parser, preview) ||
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
		"it has several address columns (%s); pick one with --column, or the two ends of a range with --column %u-%u, or in a country or AS table pick rows with --where",
		list, found[0] + 1, found[1] + 1);
}

/* A single entry waits for the end of the row, which may hold its mask. */
static void read_address_cell(struct table *table, struct span text)
{
	struct words words;
	struct word word;

	/* MISP's "domain|ip" */
	if (span_has(text, '|') && is_host_name((struct span){ text.p, span_find(text, '|') }))
		span_cut(&text, '|');
	if (entry_whole(text, &word) && table->address.kind == WORD_PLAIN) {
		span_copy(word.text, table->address_text, sizeof(table->address_text));
		table->address = word;
		table->address.text = span_of(table->address_text);
	} else if (begins_with_entry(text) || (table->parser->options->column && has_entry(text))) {
		words_start(&words, text);
		while (words_next(&words, &word))
			if (is_value(&word))
				parser_take(table->parser, &word);
	} else {
		return;
	}
	table->found = true;
}

static void read_meaning(struct table *table, const struct cell *cell)
{
	const struct meaning *meaning = &table->meanings[cell->column];
	enum verdict verdict = field_verdict(meaning->heading, meaning->named, cell->text);

	if (cell->column == table->masks)
		span_copy(cell->text, table->mask, sizeof(table->mask));
	/* Who picks rows by this column means them. */
	if (meaning->conditions)
		table->met |= where_test(table->parser->where, meaning->conditions, cell->text);
	else if (verdict > table->verdict)
		table->verdict = verdict;
	if (meaning->is_type && !is_address_type(cell->text)) {
		table->may_be_other_type = true;
		table->is_other_type = is_other_type(cell->text);
	}
}

static void read_cell(struct table *table, const struct cell *cell)
{
	struct span text = cell->text;
	/* A line with no delimiter, such as a person might append. */
	bool alone = !cell->column && !table->cells.more && !table->cells.open;

	if (cell->column >= MAX_COLUMNS)
		return;
	read_meaning(table, cell);
	if (cell->column != table->first && cell->column != table->last && !alone)
		return;
	if (span_len(text) && !alone &&
	    span_equal(text, table->survey.columns[cell->column].heading))
		table->found = true; /* the header again, where files were joined */
	else if (table->first != table->last)
		span_copy(text, table->ends[cell->column == table->last], RANGE_TEXT_SIZE);
	else if (!alone || !table->parser->options->column || !table->first)
		read_address_cell(table, text);
}

static void start_row(struct table *table)
{
	table->line = table->parser->line;
	table->start = parser_mark(table->parser);
	table->found = false;
	table->is_other_type = false;
	table->may_be_other_type = false;
	table->verdict = VERDICT_NONE;
	table->met = 0;
	table->ends[0][0] = '\0';
	table->ends[1][0] = '\0';
	table->mask[0] = '\0';
	table->address.kind = WORD_PLAIN;
}

static void end_row(struct table *table, struct span line)
{
	struct parser *parser = table->parser;
	struct word *address = &table->address;

	if (table->ends[0][0] && table->ends[1][0]) {
		entry_from_ends(span_of(table->ends[0]), span_of(table->ends[1]), address);
		address->text = line;
	} else if (table->mask[0]) {
		entry_apply_mask(address, span_of(table->mask));
	}
	if (table->met != where_all(parser->where)) {
		parser->left_out[LEFT_UNPICKED] += is_value(address);
		parser_retract(parser, &table->start, LEFT_UNPICKED);
	} else if (table->is_other_type || (table->may_be_other_type && !table->found)) {
		parser->left_out[LEFT_OTHER_TYPES]++;
	} else if (is_value(address)) {
		parser_take(parser, address);
	} else if (!table->found && !refuse_markup(parser, span_trim(line))) {
		parser_skip(parser, line, "no address in the address column");
	}
	parser_judge(parser, &table->start, table->verdict);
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

/* Without a header, columns go by their number, and the first of country codes by "country". */
static unsigned int find_conditions(struct table *table, unsigned int index, bool *has_country)
{
	const struct column *column = &table->survey.columns[index];
	struct where *where = table->parser->where;
	unsigned int conditions = 0;
	char number[16];

	if (span_len(column->heading))
		return where_column(where, column->heading);
	if (index >= table->survey.width)
		return 0;
	if (!*has_country && column->countries * 2 > column->filled) {
		conditions = where_column(where, span_of("country"));
		*has_country = true;
	}
	snprintf(number, sizeof(number), "%u", index + 1);
	return conditions | where_column(where, span_of(number));
}

static void find_meanings(struct table *table)
{
	bool has_country = false;

	for (unsigned int i = 0; i < MAX_COLUMNS; i++) {
		struct span heading = table->survey.columns[i].heading;
		struct meaning *meaning = &table->meanings[i];

		meaning->heading = heading_of(heading);
		meaning->named = heading_verdict(heading);
		meaning->is_type = table->survey.columns[i].address_types ||
				   (!table->survey.rows && span_contains(heading, "type"));
		/* Further on, "allow" may be a note. */
		if (!table->survey.has_header && i <= table->last + 1)
			meaning->heading = HEADS_VERDICT;
		if (table->parser->where)
			meaning->conditions = find_conditions(table, i, &has_country);
	}
}

static void read_table(struct parser *parser, const struct preview *preview)
{
	struct table table = { .parser = parser };
	const struct survey *survey = &table.survey;
	struct span line;

	if (is_empty(parser, preview))
		return;
	if (!survey_table(preview, false, &table.survey))
		survey_table(preview, true, &table.survey);
	if (choose_columns(&table))
		return;
	table.masks = survey_masks(survey);
	table.cells.delimiter = survey->delimiter;
	find_meanings(&table);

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
	.takes_where = true,
	.detect = detect,
	.read = read_table,
};
