// SPDX-License-Identifier: GPL-2.0
#include "import/select/heading.h"
#include "import/formats/table/survey.h"

struct row {
	uint64_t number;
	const char *start;
	struct span cells[MAX_COLUMNS];
	bool is_address[MAX_COLUMNS];
	unsigned int width, addresses, texts;
	bool loose, commented;
	bool has_leading_word; /* before its first address */
	bool is_stand_in; /* for a row with an address */
	bool is_other_type; /* than an address, among mixed indicators */
};

bool survey_ignores(const struct survey *survey, struct span line)
{
	line = span_trim(line);
	if (!span_has_alnum(line))
		return true;
	return is_comment(line) && !(survey->semicolon_rows && *line.p == ';');
}

/* A '#' before the address belongs to a cell, as in "Case #12". */
static struct span cut_comment(struct row *row, const struct cell *cell, char delimiter,
			       struct span rest)
{
	struct span text = cell->text, after;
	struct word word;

	if (cell->quoted)
		return text;
	entry_scan(text, &word);
	after = span_trim(span_from(text, is_value(&word) ? word.text.end : text.p));
	if (!is_value(&word) && !row->addresses)
		return text;
	if (span_len(after) && is_comment(after) && *after.p != '!') {
		row->commented = true;
		text.end = after.p;
	}
	/* "192.0.2.1 ; SBL1" is an entry and a comment. */
	if (delimiter == ';' && !cell->column && is_blank(span_at(span_from(rest, text.end), 0)))
		row->loose = true;
	row->commented |= span_has(text, '#');
	return text;
}

static void add_cell(struct row *row, const struct cell *cell, char delimiter, struct span line)
{
	struct span text;
	struct word word;

	/* The rest of a cell that goes on over several lines says nothing new. */
	if (cell->column < row->width || cell->column >= MAX_COLUMNS || row->commented)
		return;
	row->start = row->width ? row->start : line.p;
	text = cut_comment(row, cell, delimiter, line);
	row->cells[row->width] = text;
	row->is_address[row->width] = entry_whole(text, &word);
	row->width++;
	if (is_value(&word)) {
		row->addresses++;
	} else if (span_has_alnum(text)) {
		row->texts++;
		row->has_leading_word |= !row->addresses && is_letter(*text.p);
		row->is_other_type |= !row->addresses && is_other_type(text);
		if (!cell->quoted)
			row->loose |= row->addresses ? begins_with_entry(text) :
						       count_entries(text);
	}
}

/* Reads the row that begins at or after line @index of the preview. */
static bool next_row(const struct preview *preview, const struct survey *survey, size_t *index,
		     struct row *row)
{
	struct cells cells = { .delimiter = survey->delimiter };
	struct cell cell;

	while (*index < preview->nr_rows && survey_ignores(survey, preview->rows[*index].text))
		++*index;
	if (*index == preview->nr_rows)
		return false;
	*row = (struct row){ .number = preview->rows[*index].number };
	do {
		struct span line = preview->rows[(*index)++].text;

		cells_feed(&cells, line);
		while (cells_next(&cells, &cell))
			add_cell(row, &cell, survey->delimiter, line);
	} while (cells.open && *index < preview->nr_rows);
	return true;
}

static bool names_address(struct span heading)
{
	return span_len(heading) <= 32 && !is_digit(span_at(heading, 0)) &&
	       span_contains_any(
		       heading,
		       "ip addr adres cidr net prefix host range start first src source ioc indicator");
}

/* Returns how much @row looks like the header of rows such as @data; 0 is not at all. */
static unsigned int header_score(const struct row *row, const struct row *data)
{
	bool named = false;

	if (row->loose || (row->texts < 2 && (row->width != data->width || data->texts)))
		return 0;
	for (unsigned int i = 0; i < data->width && i < row->width; i++)
		named |= data->is_address[i] && names_address(row->cells[i]);
	if (named)
		return MAX_COLUMNS + row->texts;
	return row->width == data->width && row->texts >= 2 ? row->texts : 0;
}

static void set_header(struct survey *survey, const struct row *row)
{
	survey->has_header = true;
	survey->header_width = row->width;
	survey->has_verdicts = false;
	for (unsigned int i = 0; i < MAX_COLUMNS; i++) {
		survey->columns[i].heading = i < row->width ? row->cells[i] : span_of("");
		survey->columns[i].offset = i < row->width ? row->cells[i].p - row->start : 0;
		survey->has_verdicts |= heading_of(survey->columns[i].heading).role >= HEADS_ACTION;
	}
}

static void try_banner(const struct preview *preview, const struct row *data, struct survey *survey)
{
	struct cells cells = { .delimiter = survey->delimiter };
	struct span line = span_of(preview->banner);
	struct row row = { 0 };
	struct cell cell;

	cells_feed(&cells, line);
	while (cells_next(&cells, &cell))
		add_cell(&row, &cell, survey->delimiter, line);
	if (!row.addresses && row.width == data->width && header_score(&row, data) > MAX_COLUMNS)
		set_header(survey, &row);
}

/* Returns the cell of a mixed indicator that is no address, or the row's width. A header may have
 * a column "domain" too, but no domain in it.
 */
static unsigned int find_indicator(const struct row *row)
{
	unsigned int i = 0;

	while (i < row->width && !is_other_type(row->cells[i]))
		i++;
	while (i < row->width && !is_host_name(row->cells[i]) &&
	       !span_contains(row->cells[i], "://") &&
	       (span_len(row->cells[i]) < 32 ||
		skip_while(row->cells[i], is_hex) < row->cells[i].end))
		i++;
	return i;
}

/* @data is the first row with an address. Rows between it and the header are no titles. */
static void find_header(const struct preview *preview, const struct row *data,
			struct survey *survey)
{
	unsigned int best = 0, seen = 0;
	struct row row = *data;
	size_t index = 0;

	while (next_row(preview, survey, &index, &row) && row.number < data->number &&
	       seen++ <= MAX_TITLES && find_indicator(&row) == row.width) {
		unsigned int score = header_score(&row, data);

		if (score && score >= best) {
			best = score;
			set_header(survey, &row);
			survey->titles = preview->rows[index - 1].number;
		}
	}
	if (best)
		return;
	try_banner(preview, data, survey);
	if (seen > MAX_TITLES || survey->has_header)
		return;
	for (size_t i = 0; i < preview->nr_lines && preview->lines[i].number < row.number &&
			   may_be_title(preview->lines[i].text);
	     i++)
		survey->titles = preview->lines[i].number;
}

static void count_row(struct survey *survey, const struct row *row)
{
	struct word address;

	survey->rows++;
	survey->regular += row->width == survey->width;
	survey->annotated += row->texts > 0;
	survey->multiple += row->addresses > 1;
	survey->loose += row->loose;
	survey->worded += row->has_leading_word;
	for (unsigned int i = 0; i < row->width; i++) {
		survey->columns[i].filled += span_has_alnum(row->cells[i]);
		survey->columns[i].addresses += row->is_address[i];
		survey->columns[i].masks += resembles_mask(row->cells[i]);
		survey->columns[i].types += is_address_type(row->cells[i]) ||
					    (row->is_stand_in && is_other_type(row->cells[i]));
		survey->columns[i].verdicts += !!verdict_of(row->cells[i]);
		survey->columns[i].countries += is_country_code(row->cells[i]);
		if (row->is_address[i])
			survey->columns[i].families |= span_has(row->cells[i], '.') ? 1 : 2;
		if (i && row->is_address[i - 1] && entry_whole(row->cells[i - 1], &address))
			lengths_count(&survey->columns[i].lengths, address, row->cells[i]);
	}
}

static void survey_rows(const struct preview *preview, char delimiter, bool semicolon_rows,
			struct survey *survey)
{
	bool shows_addresses = preview_count(preview, has_entry);
	size_t index = 0;
	struct row row;

	*survey = (struct survey){ .delimiter = delimiter, .semicolon_rows = semicolon_rows };
	while (next_row(preview, survey, &index, &row)) {
		/* The first addresses may come after the preview, in the column of the others. */
		if (!shows_addresses && delimiter != BLANKS && delimiter != GAPS &&
		    find_indicator(&row) < row.width) {
			row.is_address[find_indicator(&row)] = true;
			row.is_stand_in = true;
			row.addresses++;
		}
		if (!row.addresses) {
			survey->other_rows += (survey->rows || row.loose) && !row.is_other_type;
			continue;
		}
		if (!survey->rows) {
			survey->width = row.width;
			find_header(preview, &row, survey);
		}
		count_row(survey, &row);
	}
}

/* ";192.0.2.1" is a row only in a table that has its addresses after the first column. */
static void survey_delimiter(const struct preview *preview, char delimiter, struct survey *survey)
{
	bool proven;

	survey_rows(preview, delimiter, false, survey);
	if (delimiter != ';' || survey->columns[0].addresses)
		return;
	proven = survey->rows;
	survey_rows(preview, delimiter, true, survey);
	if (!proven && !survey->has_header)
		survey->rows = 0;
}

static bool holds_masks(const struct survey *survey, unsigned int index)
{
	const struct column *column = &survey->columns[index];
	enum role heading = heading_of(column->heading).role;

	if (heading == HEADS_MASK || (index && column->addresses))
		return column->masks * 2 > column->filled;
	return (heading == HEADS_LENGTH || !survey->has_header) && lengths_fit(&column->lengths);
}

unsigned int survey_masks(const struct survey *survey)
{
	unsigned int index = 0;

	while (index < MAX_COLUMNS && !holds_masks(survey, index))
		index++;
	return index;
}

bool survey_doubts_lengths(const struct survey *survey)
{
	for (unsigned int i = 0; i < MAX_COLUMNS && !survey->has_header; i++)
		if (lengths_in_doubt(&survey->columns[i].lengths))
			return true;
	return false;
}

unsigned int survey_types(const struct survey *survey)
{
	unsigned int index = 0;

	while (index < MAX_COLUMNS && !survey->columns[index].types)
		index++;
	return index;
}

unsigned int survey_addresses(const struct survey *survey, unsigned int found[MAX_COLUMNS])
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < MAX_COLUMNS; i++) {
		const struct column *column = &survey->columns[i];

		/* Between blanks, words past the header's last belong to the last column. */
		if (survey->delimiter == BLANKS && survey->has_header && !span_len(column->heading))
			break;
		if (column->addresses && column->addresses * 2 >= column->filled &&
		    !holds_masks(survey, i) &&
		    !span_contains_any(column->heading, "comment note reason descr remark version"))
			found[count++] = i;
	}
	return count;
}

bool survey_range(const struct survey *survey, unsigned int *first, unsigned int *last)
{
	unsigned int found[MAX_COLUMNS], count = survey_addresses(survey, found);
	unsigned int nr_first = 0, nr_last = 0;

	for (unsigned int i = 0; i < count; i++) {
		enum role heading = heading_of(survey->columns[found[i]].heading).role;

		if (heading == HEADS_FIRST && !nr_first++)
			*first = found[i];
		if (heading == HEADS_LAST && !nr_last++)
			*last = found[i];
	}
	return nr_first == 1 && nr_last == 1;
}

/* Blanks part the words of a sentence too. So a header has to name the column, or else only dates
 * and numbers stand before it.
 */
static bool is_table_of_words(const struct survey *survey, unsigned int index)
{
	const struct column *column = &survey->columns[index];

	if (column->addresses < survey->rows || survey->annotated * 4 < survey->rows * 3 ||
	    survey->loose)
		return false;
	if (survey->has_header && (heading_of(column->heading).is_plain || survey->has_verdicts))
		return true;
	return survey->delimiter == BLANKS && index && survey->rows > 1 && !survey->worded &&
	       !survey->other_rows;
}

static bool is_table(const struct survey *survey)
{
	unsigned int found[MAX_COLUMNS], count = survey_addresses(survey, found);
	unsigned int first, last;

	if (!count || (survey->width < 2 && (!survey->has_header || count > 1)))
		return false;
	if (survey->delimiter == BLANKS || survey->delimiter == GAPS)
		return survey_range(survey, &first, &last) || is_table_of_words(survey, found[0]);
	if (survey->has_header &&
	    (names_address(survey->columns[found[0]].heading) || !survey->loose))
		return survey->width > 1 || span_len(survey->columns[1].heading);
	return survey->regular * 4 >= survey->rows * 3 && survey->annotated * 2 > survey->rows &&
	       survey->loose * 2 < survey->rows && survey->rows > survey->other_rows &&
	       (count == 1 || survey->multiple > 1) &&
	       (survey->rows > 1 || !found[0] || survey_types(survey) < MAX_COLUMNS);
}

bool survey_lone_header(const struct preview *preview)
{
	struct span line = preview->lines[0].text;
	unsigned int count = 0;
	bool named = false;

	if (preview->nr_lines != 1 || has_entry(line))
		return false;
	for (; span_len(line); count++) {
		struct span heading = span_cut(&line, ',');

		if (span_has(heading, ' '))
			return false;
		named |= names_address(heading);
	}
	return named && count > 1;
}

static bool uses(const struct preview *preview, char delimiter)
{
	for (size_t i = 0; i < preview->nr_rows; i++)
		if (span_has(preview->rows[i].text, delimiter))
			return true;
	return false;
}

bool survey_table(const struct preview *preview, bool forced, struct survey *survey)
{
	static const char delimiters[] = { '\t', ',', ';', '|', GAPS, BLANKS };

	for (size_t i = 0; i < ARRAY_SIZE(delimiters); i++) {
		if (!uses(preview, delimiters[i] == GAPS ? ' ' : delimiters[i]))
			continue;
		survey_delimiter(preview, delimiters[i], survey);
		if (survey->rows &&
		    (is_table(survey) || (forced && survey->width > 1 && delimiters[i] != GAPS)))
			return true;
	}
	if (forced)
		survey_delimiter(preview, BLANKS, survey);
	return forced;
}
