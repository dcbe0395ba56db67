// SPDX-License-Identifier: GPL-2.0
/* Choosing a document's format, and reading it as that. */
#include <stdio.h>
#include <string.h>

#include "import/format.h"
#include "import/names.h"

#define POINT_TO(name) &name##_format,
const struct format *const formats[] = { FORMATS(POINT_TO) NULL };

const char *read_format_name(size_t index)
{
	return index < ARRAY_SIZE(formats) - 1 ? formats[index]->name : NULL;
}

const struct format *find_format(const char *name)
{
	char known[512];
	size_t len = 0;

	for (size_t i = 0; formats[i]; i++) {
		if (!strcmp(name, formats[i]->name))
			return formats[i];
		if (len < sizeof(known))
			len += snprintf(known + len, sizeof(known) - len, " %s", formats[i]->name);
	}
	notice("unknown format \"%s\"; --format takes one of:%s", name, known);
	return NULL;
}

const struct format *detect_binary(const struct stream *stream)
{
	for (size_t i = 0; formats[i]; i++)
		if (formats[i]->has_magic && formats[i]->has_magic(stream))
			return formats[i];
	return NULL;
}

static const struct format *detect_format(struct parser *parser, const struct preview *preview)
{
	for (size_t i = 0; formats[i]; i++) {
		const struct format *format = formats[i];

		if (parser->options->column && !format->takes_column)
			continue;
		if (format->detect ?
			    format->detect(parser, preview) :
			    format->is_record && preview_mostly(preview, format->is_record))
			return format;
	}
	return &text_format;
}

bool next_record(struct parser *parser, uint64_t titles, struct span *line)
{
	while (parser_line(parser, line)) {
		*line = span_trim(*line);
		if (parser->line > titles && !is_comment(*line))
			return true;
	}
	return false;
}

void read_records(struct parser *parser, const struct preview *preview)
{
	uint64_t titles = preview_titles(preview, parser->format->is_record);
	struct span line;

	while (next_record(parser, titles, &line))
		parser->format->read_record(parser, line);
}

void parse_document(struct parser *parser, const struct preview *preview)
{
	const struct format *format = parser->format ?: detect_format(parser, preview);

	/* A language or a dialect is read with the others that may stand beside it. */
	if (format->read_statement) {
		parser->language = format;
		format = &text_format;
	} else if (format->read_object) {
		format = &json_format;
	}
	parser->format = format;
	if (preview && refuse_impostor(parser, preview))
		return;
	if (parser->options->column && !format->takes_column) {
		refuse(parser->origin,
		       "--column is for tables and JSON, and this is %s; leave it out",
		       format->name);
		return;
	}
	(format->read ?: read_records)(parser, preview);
	if (parser->progress_shown)
		fputs("\033[K", stderr);
	names_conclude(parser);
	if (parser->where && !format->takes_where && parser->listed.count)
		refuse(parser->origin,
		       "--where is for tables, JSON and databases, and this is %s; leave it out",
		       format->name);
}
