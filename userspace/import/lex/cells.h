/* SPDX-License-Identifier: GPL-2.0 */
/* Splits the lines of a table into cells. A quoted cell may go on over several lines. */
#ifndef BLOOMNF_CELLS_H
#define BLOOMNF_CELLS_H

#include "import/lex/span.h"

/* As delimiters: any run of blanks, and a run of two or more. */
#define BLANKS ' '
#define GAPS '\v'

struct cells {
	char delimiter;
	bool open; /* inside quotes: the row goes on in the next line */
	bool runaway; /* a quote was left open, and one that begins a later cell closed it */
	bool more;
	unsigned int column; /* of the next cell, from 0 */
	struct span rest;
};

struct cell {
	struct span text; /* trimmed, without its quotes */
	unsigned int column;
	bool quoted;
};

/* Takes the next line; @cells is zeroed at first, but for its delimiter. */
void cells_feed(struct cells *cells, struct span line);
bool cells_next(struct cells *cells, struct cell *cell);

#endif
