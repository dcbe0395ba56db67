/* SPDX-License-Identifier: GPL-2.0 */
/* To add a format, define a struct format in a file of its own, and name it in formats/formats.h. */
#ifndef BLOOMNF_IMPORT_FORMAT_H
#define BLOOMNF_IMPORT_FORMAT_H

#include "import/parser/preview.h"

struct firewall;

/* None of the functions returns an error: after refuse(), parser_line() gives no more lines. */
struct format {
	const char *name;
	const struct format *parent; /* of a kind of JSON; --format with its name finds this too */
	bool takes_column, takes_where, takes_set;

	/* A format gives its evidence in one of four ways. A binary one has no preview. */
	bool (*has_magic)(const struct stream *stream);
	bool (*detect)(const struct parser *parser, const struct preview *preview);
	bool (*is_record)(struct span line); /* holds for most lines */
	bool (*is_statement)(struct span line); /* holds only for lines of this language */
	bool is_shell; /* one line may have several commands */
	bool has_lists; /* a line of this language may begin with an entry */

	void (*read)(struct parser *parser, const struct preview *preview);
	/* For read_records(). Lines come trimmed, and none is a comment or a title. */
	void (*read_record)(struct parser *parser, struct span line);
	/* For read_language(). Returns false for a line that is no part of the language. It may
	 * read on to the end of a block. @state is zeroed at first.
	 */
	bool (*read_statement)(struct firewall *firewall, struct span line, void *state);
	size_t state_size;
};

/* Gives each line below the titles to parser->format->read_record(). */
void read_records(struct parser *parser, const struct preview *preview);
/* Gives the next line that is no comment, trimmed. Those up to @titles only pass as titles. */
bool next_record(struct parser *parser, uint64_t titles, struct span *line);
/* The current line is a title, unless it belongs to another grammar. */
void pass_title(struct parser *parser);
/* Gives the next line that is no comment, trimmed, and passes over comments of several lines. */
bool next_uncommented(struct parser *parser, struct span *line);

#endif
