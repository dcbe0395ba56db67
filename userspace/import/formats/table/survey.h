/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a preview is a table, and what its columns hold. */
#ifndef BLOOMNF_SURVEY_H
#define BLOOMNF_SURVEY_H

#include "import/lex/cells.h"
#include "import/parser/preview.h"

#define MAX_COLUMNS 256

struct column {
	struct span heading; /* in the preview */
	size_t offset; /* of that in its line */
	unsigned int families; /* a bit for each */
	unsigned int filled, addresses, masks, countries, verdicts, types; /* cells */
	struct lengths lengths; /* of the addresses in the column before */
};

struct survey {
	char delimiter;
	bool has_header, has_verdicts;
	unsigned int header_width;
	bool semicolon_rows; /* a line that begins with ';' is a row, not a comment */
	uint64_t titles; /* the number of the last line above the rows */
	unsigned int width; /* of the first row */
	/* Rows with an address; of those, the ones as wide as the first, the ones with
	 * other text, with several addresses, with one that shares its cell, and with a word
	 * before the first.
	 */
	unsigned int rows, regular, annotated, multiple, loose, worded;
	unsigned int other_rows;
	struct column columns[MAX_COLUMNS];
};

/* Returns whether it is a table. With @forced, the best reading is taken anyway. */
bool survey_table(const struct preview *preview, bool forced, struct survey *survey);

/* Writes the columns that hold addresses to @found, and returns their number. */
unsigned int survey_addresses(const struct survey *survey, unsigned int found[MAX_COLUMNS]);
/* Returns the column of netmasks or prefix lengths, or MAX_COLUMNS. */
unsigned int survey_masks(const struct survey *survey);
/* Whether a column without a heading may hold prefix lengths, and may not. */
bool survey_doubts_lengths(const struct survey *survey);
/* Returns the column that gives the type of each indicator, or MAX_COLUMNS. */
unsigned int survey_types(const struct survey *survey);
/* Whether the preview is a header and no row. */
bool survey_lone_header(const struct preview *preview);
/* Finds the two address columns that are headed as the ends of a range. */
bool survey_range(const struct survey *survey, unsigned int *first, unsigned int *last);
/* Whether the table is to pass over @line, which does not continue a quoted cell. */
bool survey_ignores(const struct survey *survey, struct span line);

#endif
