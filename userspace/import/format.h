/* SPDX-License-Identifier: GPL-2.0 */
/* To add a format, define a struct format in a file of its own and give it a row in format_table.h. */
#ifndef BLOOMNF_FORMAT_H
#define BLOOMNF_FORMAT_H

#include "import/format_table.h"
#include "import/preview.h"

struct json_record;

/* A format fills in one of the groups of functions. None of them returns an
 * error: after refuse(), parser_line() gives no more lines.
 */
struct format {
	const char *name;
	bool takes_column, takes_where;
	bool is_structured; /* JSON or XML, so tags in it make no web page */

	/* A whole document. A binary one is known by its first bytes, and gets no preview. */
	bool (*detect)(const struct parser *parser, const struct preview *preview);
	bool (*has_magic)(const struct stream *stream);
	void (*read)(struct parser *parser, const struct preview *preview);

	/* A record on each line. Lines come trimmed, and none is a comment or a title. */
	bool (*is_record)(struct span line);
	void (*read_record)(struct parser *parser, struct span line);

	/* A language, whose statements may stand in any text. It is offered each line, and
	 * returns false for one that is not its own. @state is zeroed at first.
	 */
	bool (*read_statement)(struct parser *parser, struct span line, void *state);
	void (*finish)(struct parser *parser, void *state);
	size_t state_size;
	bool may_begin_with_entry; /* otherwise it sees such a line only after one of its own */

	/* Objects that may stand in any JSON. Returns false for one that is not its own. */
	bool (*read_object)(struct parser *parser, const struct json_record *record);
};

/* Ends with NULL. */
extern const struct format *const formats[];
#define DECLARE_FORMAT(name) extern const struct format name##_format;
FORMATS(DECLARE_FORMAT)

/* Returns NULL after saying which names there are. */
const struct format *find_format(const char *name);
/* Returns the binary format that the filled @stream has, or NULL. */
const struct format *detect_binary(const struct stream *stream);
/* Reads it as parser->format, or else as what the content shows. */
void parse_document(struct parser *parser, const struct preview *preview);

/* Gives each line below the titles to parser->format->read_record(). */
void read_records(struct parser *parser, const struct preview *preview);
/* Gives the next line of records below @titles, trimmed. */
bool next_record(struct parser *parser, uint64_t titles, struct span *line);

/* The text ends inside the braces of @what. */
void refuse_unclosed(struct parser *parser, const char *what);
/* Refuses the document if the trimmed @line belongs to a web page. */
int refuse_markup(struct parser *parser, struct span line);
/* Refuses a saved state, a web page, an error message, and JSON behind other text. */
int refuse_impostor(struct parser *parser, const struct preview *preview);
/* Whether @text is what a server says when it turns a request down. */
bool is_complaint(struct span text);
/* Whether @line sends a name nowhere, as those of a hosts file do. */
bool is_sink_line(struct span line);

#endif
