// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "import/lex/fold.h"
#include "import/parser/preview.h"

#define LOOKAHEAD 4096

static struct span unread(const struct parser *parser)
{
	return (struct span){ parser->stream->pos, parser->stream->end };
}

static struct span first_line(struct span text, size_t limit)
{
	size_t len = 0;

	while (len < span_len(text) && len < limit && text.p[len] != '\n' && text.p[len] != '\r')
		len++;
	return (struct span){ text.p, text.p + len };
}

/* Looks without reading the line, which in JSON may be the whole document. */
static bool comment_is_next(struct parser *parser)
{
	struct stream *stream = parser->stream;
	struct span line;

	if (stream_unread(stream) < LOOKAHEAD && !stream->ended && parser_refill(parser))
		return false;
	while (stream_has_magic(stream, "\xef\xbb\xbf", 3))
		stream->pos += 3;
	line = first_line(unread(parser), LOOKAHEAD);
	if (span_len(line) == LOOKAHEAD && !span_len(span_trim(line)))
		return false;
	line = span_trim(line);
	/* This may be a row whose first cell is empty. */
	if (span_at(line, 0) == ';' && span_has(span_from(line, line.p + 1), ';'))
		return false;
	return is_comment(line);
}

static void skip_comments(struct parser *parser, struct preview *preview)
{
	struct span line;

	while (comment_is_next(parser) && parser_line(parser, &line)) {
		if (!span_has_alnum(line))
			continue;
		line = span_trim(line);
		snprintf(preview->banner, sizeof(preview->banner), "%.*s", (int)span_len(line) - 1,
			 line.p + 1);
	}
}

static void copy_lines(struct preview *preview, uint64_t number)
{
	struct span rest = preview->raw;
	char *out = preview->text;

	while (span_len(rest) && preview->nr_lines < ARRAY_SIZE(preview->lines) &&
	       preview->nr_rows < ARRAY_SIZE(preview->rows)) {
		struct span line = first_line(rest, SIZE_MAX), copy;
		size_t len = span_len(line), room = preview->text + sizeof(preview->text) - out;

		rest.p = line.end;
		rest.p += span_starts(rest, "\r\n") ? 2 : span_len(rest) > 0;
		/* Part of a line may mislead, so it serves only where there is nothing else. */
		if (len > room) {
			if (preview->nr_lines > MAX_TITLES)
				break;
			for (len = room; len && !ends_word(line.p[len]);)
				len--;
			rest.p = rest.end;
		}
		memcpy(out, line.p, len);
		copy = fold(out, len);
		out += len;
		preview->rows[preview->nr_rows++] = (struct preview_line){ copy, ++number };
		copy = span_trim(copy);
		if (!is_comment(copy))
			preview->lines[preview->nr_lines++] = (struct preview_line){ copy, number };
	}
}

struct preview *preview_take(struct parser *parser)
{
	struct preview *preview = xcalloc(1, sizeof(*preview));

	if (!parser_refill(parser))
		skip_comments(parser, preview);
	parser_refill(parser);
	preview->raw = unread(parser);
	copy_lines(preview, parser->line);
	preview->is_whole = parser->stream->ended && preview->nr_rows < PREVIEW_LINES &&
			    span_len(preview->raw) <= sizeof(preview->text);
	return preview;
}

size_t preview_count(const struct preview *preview, bool (*test)(struct span line))
{
	size_t count = 0;

	for (size_t i = 0; i < preview->nr_lines; i++)
		count += test(preview->lines[i].text);
	return count;
}

bool preview_mostly(const struct preview *preview, bool (*test)(struct span line))
{
	size_t passed = 0, failed = 0;

	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;

		if (test(line))
			passed++;
		else if (passed || i >= MAX_TITLES || count_entries(line))
			failed++;
	}
	return passed > failed;
}

/* Such as "192. 0. 2. 1", which has to be reported. */
static bool is_mistyped(struct span line)
{
	unsigned int dots = 0;

	for (const char *p = line.p; p < line.end; p++) {
		if (is_letter(*p) || *p & 0x80)
			return false;
		dots += *p == '.' && p > line.p && is_digit(p[-1]);
	}
	return dots == 3;
}

bool may_be_title(struct span line)
{
	return !begins_with_entry(line) && !is_mistyped(line) &&
	       !(span_last(line) == ',' && has_entry(line));
}

uint64_t preview_titles(const struct preview *preview, bool (*test)(struct span line))
{
	for (size_t i = 0; test && i < preview->nr_lines && i <= MAX_TITLES; i++) {
		struct span line = preview->lines[i].text;

		if (test(line) || !may_be_title(line))
			return preview->lines[i].number - 1;
	}
	return 0;
}
