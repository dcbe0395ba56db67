// SPDX-License-Identifier: GPL-2.0
#include "import/lex/cells.h"
#include "import/lex/entry.h"

void cells_feed(struct cells *cells, struct span line)
{
	cells->rest = cells->delimiter == BLANKS || cells->delimiter == GAPS ? span_trim(line) :
									       line;
	cells->more = true;
	if (!cells->open)
		cells->column = 0;
}

static bool is_delimiter(const struct cells *cells, const char *p)
{
	if (cells->delimiter == GAPS)
		return *p == '\t' || (*p == ' ' && p + 1 < cells->rest.end && is_blank(p[1]));
	return *p == cells->delimiter || (cells->delimiter == BLANKS && *p == '\t');
}

/* Whether nothing but spaces stands between @p and the end of a cell. */
static bool ends_cell(const struct cells *cells, const char *p)
{
	while (p < cells->rest.end && *p == ' ' && !is_delimiter(cells, p))
		p++;
	return p == cells->rest.end || is_delimiter(cells, p);
}

/* A quote inside is doubled, or else has a backslash. */
static struct span cut_quoted(struct cells *cells)
{
	struct span *rest = &cells->rest, text = { rest->p, rest->end };
	bool continued = cells->open;

	for (cells->open = true; rest->p < rest->end && cells->open; rest->p++) {
		if (span_at(*rest, 1) == '"' &&
		    (*rest->p == '"' || (*rest->p == '\\' && !ends_cell(cells, rest->p + 2)))) {
			rest->p++;
		} else if (*rest->p == '"') {
			text.end = rest->p;
			cells->open = false;
			cells->runaway |= continued && !ends_cell(cells, rest->p + 1);
		}
	}
	return text;
}

bool cells_next(struct cells *cells, struct cell *cell)
{
	struct span *rest = &cells->rest;
	struct word word;

	if (!cells->more)
		return false;
	while (span_len(*rest) && is_blank(*rest->p) &&
	       (*rest->p == ' ' || cells->delimiter != '\t'))
		rest->p++;
	*cell = (struct cell){ .text.p = rest->p, .column = cells->column };
	cell->quoted = cells->open || span_at(*rest, 0) == '"';
	if (cell->quoted) {
		rest->p += !cells->open;
		cell->text = cut_quoted(cells);
	} else if (is_blank(cells->delimiter)) {
		/* The blanks in "FIRST - LAST" and before a netmask part no cells. */
		entry_scan(*rest, &word);
		if (is_value(&word))
			rest->p = word.text.end;
	}

	while (span_len(*rest) && !is_delimiter(cells, rest->p))
		rest->p++;
	if (!cell->quoted)
		cell->text.end = rest->p;
	cell->text = span_trim(cell->text);
	cells->more = span_len(*rest);
	rest->p += cells->more;
	cells->column += !cells->open;
	return true;
}
