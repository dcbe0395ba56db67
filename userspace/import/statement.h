/* SPDX-License-Identifier: GPL-2.0 */
/* Entries among other words: which of those on a line are meant to be blocked. */
#ifndef BLOOMNF_STATEMENT_H
#define BLOOMNF_STATEMENT_H

#include "import/parser.h"

/* What carries over from line to line. Zeroed at first. */
struct context {
	char default_value[16]; /* of an nginx "geo" block */
	uint64_t pair_lines; /* lines of two entries that no rule explains */
};

/* Adds the entries of @line, and reports what it has to skip. */
void read_statements(struct parser *parser, struct context *context, struct span line);

#endif
