/* SPDX-License-Identifier: GPL-2.0 */
/* The formats; detect.c has the table of them. */
#ifndef BLOOMNF_FORMAT_H
#define BLOOMNF_FORMAT_H

#include "import/preview.h"

/* Without detect() and read(), a format is known and read by its records. No
 * function returns an error: after refuse(), parser_line() gives no more lines.
 */
struct format {
	const char *name;
	bool takes_column, takes_set;

	bool (*detect)(const struct parser *parser, const struct preview *preview);
	void (*read)(struct parser *parser, const struct preview *preview);

	/* Where each line is a record. Lines come trimmed, and none is a comment or a title. */
	bool (*is_record)(struct span line);
	void (*read_record)(struct parser *parser, struct span line);
};

extern const struct format dshield_format, emule_format, ipset_format, json_format, nft_format,
	p2p_format, rir_format, table_format, text_format;

/* Returns NULL after saying which names there are. */
const struct format *find_format(const char *name);
/* Without a @format, the content decides. */
void parse_document(struct parser *parser, const struct format *format);

/* Refuses the document if the trimmed @line belongs to a web page. */
int refuse_markup(struct parser *parser, struct span line);
/* These refuse an error message in plain text, and JSON that stands behind other text. */
int refuse_complaint(struct parser *parser, const struct preview *preview);
int refuse_stray_json(struct parser *parser, const struct preview *preview);
/* Whether @line sends a name nowhere, as those of a hosts file do. */
bool is_sink_line(struct span line);

#endif
