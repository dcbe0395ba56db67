// SPDX-License-Identifier: GPL-2.0
/* Choosing a document's format, and reading it as that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/format.h"
#include "lib/state/state.h"

/* The first to recognise a preview reads the document. Text is what is left. */
static const struct format *const formats[] = {
	&json_format,  &rir_format, &dshield_format, &emule_format, &p2p_format,
	&ipset_format, &nft_format, &table_format,   &text_format,
};

const char *read_format_name(size_t index)
{
	return index < ARRAY_SIZE(formats) ? formats[index]->name : NULL;
}

const struct format *find_format(const char *name)
{
	char known[128];
	size_t len = 0;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(name, formats[i]->name))
			return formats[i];
		len += snprintf(known + len, sizeof(known) - len, " %s", formats[i]->name);
	}
	notice("unknown format \"%s\"; --format takes one of:%s", name, known);
	return NULL;
}

static const struct format *detect_format(struct parser *parser, const struct preview *preview)
{
	for (size_t i = 0; formats[i] != &text_format; i++) {
		const struct format *format = formats[i];

		if (parser->options->column && !format->takes_column)
			continue;
		if (format->detect ? format->detect(parser, preview) :
				     preview_mostly(preview, format->is_record))
			return format;
	}
	return &text_format;
}

static void read_records(struct parser *parser, const struct preview *preview,
			 const struct format *format)
{
	uint64_t titles = preview_titles(preview, format->is_record);
	struct span line;

	while (parser_line(parser, &line)) {
		line = span_trim(line);
		if (parser->line > titles && !is_comment(line))
			format->read_record(parser, line);
	}
}

static int check_format(struct parser *parser, const struct preview *preview,
			const struct format *format)
{
	if (preview->nr_lines && span_starts(preview->lines[0].text, STATE_MAGIC))
		return refuse(
			parser->origin,
			"it is a saved state, which holds every list, allow lists too; use 'bloomnfctl restore'");
	/* A page begins where the list should; further down it may be a note or a name. */
	for (size_t i = 0; format != &json_format && i < preview->nr_lines && i <= MAX_TITLES;
	     i++) {
		struct span line = preview->lines[i].text;
		bool has_entry = count_entries(line);

		if ((!has_entry || *line.p == '<') && refuse_markup(parser, line))
			return -1;
		if (has_entry)
			break;
	}
	if (!parser->options->format && format == &text_format)
		refuse_complaint(parser, preview);
	if (!parser->options->format && (format == &text_format || format == &table_format))
		refuse_stray_json(parser, preview);
	if (parser->options->set && !format->takes_set)
		return refuse(parser->origin,
			      "--set is for ipset and nftables dumps, and this is %s; leave it out",
			      format->name);
	if (parser->options->column && !format->takes_column)
		return refuse(parser->origin,
			      "--column is for tables and JSON, and this is %s; leave it out",
			      format->name);
	return parser->origin->refused ? -1 : 0;
}

void parse_document(struct parser *parser, const struct format *format)
{
	struct preview *preview = preview_take(parser);

	if (!format)
		format = detect_format(parser, preview);
	if (!check_format(parser, preview, format)) {
		if (format->read)
			format->read(parser, preview);
		else
			read_records(parser, preview, format);
	}
	free(preview);
	if (parser->progress_shown)
		fputs("\033[K", stderr);
}
