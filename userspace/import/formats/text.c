// SPDX-License-Identifier: GPL-2.0
/* The general reader: whatever no other format claims. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "import/format.h"
#include "import/plain.h"
#include "import/statement.h"

struct text {
	struct parser *parser;
	struct context context;
	uint64_t lines, entry_lines, sink_lines;
	uint64_t allow_section; /* the number of its heading's line */
	const char *comment_closer; /* while in a block comment */
	char *joined; /* lines that end in a backslash, so far */
	size_t joined_len, joined_size;
};

static bool has_entry(struct span line)
{
	return count_entries(line);
}

static uint64_t find_titles(const struct preview *preview)
{
	unsigned int leading = 0, others = 0;

	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;

		if (begins_with_entry(line))
			leading += count_entries(line);
		else
			others += count_entries(line);
	}
	/* One title with a version in it must not outweigh a list of one entry. */
	if (leading > others || (leading == 1 && others == 1))
		return preview_titles(preview, begins_with_entry);
	return others > 1 ? preview_titles(preview, has_entry) : 0;
}

/* "[allow]" or "whitelist:" over the only section is a title: the list is loaded as such. */
static void mind_section(struct text *text, struct span line)
{
	struct span name = { line.p + (*line.p == '['), line.end - 1 };

	if (span_last(line) != (*line.p == '[' ? ']' : ':'))
		return;
	if (span_in(name, "allow allowed allowlist whitelist"))
		text->allow_section = text->parser->line;
	else if (!span_in(name, "deny denied denylist block blocked blocklist blacklist"))
		return;
	if (text->allow_section && text->parser->tally.entries)
		refuse(text->parser->origin,
		       "line %" PRIu64
		       " begins a section of allowed addresses, beside others; put each section in a file of its own",
		       text->allow_section);
}

/* Takes off what belongs to a block comment that begins a line and goes on past it. */
static struct span strip_block_comment(struct text *text, struct span line)
{
	if (!text->comment_closer)
		text->comment_closer = block_comment_closer(line);
	if (text->comment_closer && pass_block_comment(&line, text->comment_closer))
		text->comment_closer = NULL;
	return span_trim(line);
}

static void read_line(struct text *text, struct span line)
{
	struct parser *parser = text->parser;
	struct mark start = parser_mark(parser);
	uint64_t pair_lines = text->context.pair_lines;
	struct word word;

	if (is_comment(line) || refuse_markup(parser, line))
		return;
	entry_scan(line, &word);
	if (is_value(&word) && word.text.end == line.end) {
		parser_take(parser, &word);
	} else {
		mind_section(text, line);
		text->sink_lines += is_sink_line(line);
		read_statements(parser, &text->context, line);
	}

	if (parser->line <= parser->titles) {
		parser->titled += parser->tally.entries - start.tally.entries;
		parser_rewind(parser, &start);
		text->context.pair_lines = pair_lines;
	}
	text->lines++;
	text->entry_lines += parser->tally.entries != start.tally.entries;
}

/* Only commands go on: a note may end in a backslash too. RouterOS breaks even words. */
static bool continues(const struct text *text, struct span line)
{
	if (span_last(line) != '\\')
		return false;
	return text->joined_len || span_starts(line, "add ") ||
	       (!is_comment(line) && !span_has(line, '#') && !begins_with_entry(line) &&
		is_blank(span_at(line, span_len(line) - 2)));
}

static void join(struct text *text, struct span part)
{
	size_t len = text->joined_len + span_len(part);

	if (len > (size_t)MAX_LINE_MIB << 20) {
		refuse(text->parser->origin,
		       "the continued line at %" PRIu64
		       " is longer than the limit of %d MiB; put its entries on separate lines",
		       text->parser->line, MAX_LINE_MIB);
		return;
	}
	if (len >= text->joined_size) {
		text->joined_size = 2 * len + 1;
		text->joined = xreallocarray(text->joined, text->joined_size, 1);
	}
	memcpy(text->joined + text->joined_len, part.p, span_len(part));
	text->joined_len = len;
}

static void read_physical_line(struct text *text, struct span line)
{
	line = strip_block_comment(text, span_trim(line));
	if (continues(text, line)) {
		join(text, (struct span){ line.p, line.end - 1 });
		return;
	}
	if (text->joined_len) {
		join(text, line);
		line = span_trim((struct span){ text->joined, text->joined + text->joined_len });
		text->joined_len = 0;
	}
	read_line(text, line);
}

static void check_whole(const struct text *text)
{
	struct origin *origin = text->parser->origin;
	uint64_t pairs = text->context.pair_lines;

	if (text->comment_closer || text->joined_len)
		refuse(origin,
		       "it is truncated: it ends inside a comment or a continued line; download it again");
	else if (text->sink_lines * 2 > text->lines)
		refuse(origin,
		       "it is a hosts file, which lists domains, not addresses; give it to a DNS blocker instead");
	/* A few damaged lines do not make a long table a list. */
	else if (pairs >= 2 && pairs * 10 > text->entry_lines * 9)
		refuse(origin,
		       "its lines have two addresses each, which may be source and destination or the ends of a range; pick one with --column NUMBER, or %s",
		       text->parser->tally.doubts[RANGE_IN_WORDS] ?
			       "write ranges as FIRST-LAST" :
			       "make ranges of them with --column 1-2");
}

static void read_text(struct parser *parser, const struct preview *preview)
{
	struct text text = { .parser = parser };
	struct span line;

	parser->titles = find_titles(preview);
	for (;;) {
		if (!text.comment_closer && !text.joined_len) {
			size_t entries = read_plain_lines(parser);

			text.lines += entries;
			text.entry_lines += entries;
		}
		if (!parser_line(parser, &line))
			break;
		read_physical_line(&text, line);
	}
	free(text.joined);
	check_whole(&text);
}

const struct format text_format = {
	.name = "text",
	.read = read_text,
};
