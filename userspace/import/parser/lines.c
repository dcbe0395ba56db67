// SPDX-License-Identifier: GPL-2.0
/* Ways to go through the lines of a document. */
#include "import/parser/format.h"

void pass_title(struct parser *parser)
{
	if (!refuse_foreign(parser))
		parser->left_out[LEFT_TITLED] += count_entries(parser->text);
}

bool next_record(struct parser *parser, uint64_t titles, struct span *line)
{
	while (parser_line(parser, line)) {
		*line = span_trim(*line);
		if (is_comment(*line))
			continue;
		if (parser->line > titles)
			return true;
		pass_title(parser);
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

bool next_uncommented(struct parser *parser, struct span *line)
{
	const char *closer = NULL;

	while (parser_line(parser, line)) {
		*line = span_trim(*line);
		closer = closer ?: block_comment_closer(*line);
		if (closer && pass_block_comment(line, closer))
			closer = NULL;
		*line = span_trim(*line);
		parser->text = *line;
		if (!is_comment(*line))
			return true;
	}
	if (closer)
		refuse(parser->origin,
		       "it is truncated: it ends inside a comment; download it again");
	return false;
}
