/* SPDX-License-Identifier: GPL-2.0 */
/* A folded copy of a document's first lines, by which its format is chosen. */
#ifndef BLOOMNF_PREVIEW_H
#define BLOOMNF_PREVIEW_H

#include "import/parser/parser.h"

#define PREVIEW_LINES 256

struct preview_line {
	struct span text;
	uint64_t number;
};

struct preview {
	/* The stream's bytes from the first line that is no comment; stale once it is read. */
	struct span raw;
	/* The last comment before them, less its sign: some tables are headed there. */
	char banner[1024];
	/* What is neither blank nor a comment, trimmed. */
	struct preview_line lines[PREVIEW_LINES];
	size_t nr_lines;
	bool is_whole; /* the document has no more */
	/* Every line, because what is a comment in a table depends on the table. */
	struct preview_line rows[2 * PREVIEW_LINES];
	size_t nr_rows;
	char text[64 << 10];
};

/* Consumes the leading comments and nothing else. The caller frees the result. */
struct preview *preview_take(struct parser *parser);

size_t preview_count(const struct preview *preview, bool (*test)(struct span line));
/* Whether most lines, titles apart, pass @test. */
bool preview_mostly(const struct preview *preview, bool (*test)(struct span line));
bool may_be_title(struct span line);
/* Returns the number of the last title line before the first that passes @test, if given. */
uint64_t preview_titles(const struct preview *preview, bool (*test)(struct span line));

#endif
