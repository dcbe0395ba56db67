/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing a document's one format. */
#ifndef BLOOMNF_IMPORT_DETECT_H
#define BLOOMNF_IMPORT_DETECT_H

#include "import/parser/format.h"

/* Ends with NULL. */
extern const struct format *const formats[];

/* Returns NULL after saying which names there are. */
const struct format *find_format(const char *name);
/* Returns the binary format that the filled @stream has, or NULL. */
const struct format *detect_binary(const struct stream *stream);
/* Returns NULL if there is evidence for none. parser->format is the one that the user named. */
const struct format *detect_format(const struct parser *parser, const struct preview *preview);
/* See struct parser. */
const char *grammar_of(struct span line);

/* Whether the trimmed @line belongs to a web page, or to JSON. */
bool is_markup(struct span line);
bool is_json_fragment(struct span line);
/* Refuses what would pass for a list: a saved state, or a hosts file. */
int refuse_impostor(struct parser *parser, const struct preview *preview);
/* Says what a document is that has no format. */
void refuse_unknown(struct parser *parser, const struct preview *preview);

#endif
