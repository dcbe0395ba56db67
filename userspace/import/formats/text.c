// SPDX-License-Identifier: GPL-2.0
/* Lines of text: bare entries, statements of a language, or entries among neutral words. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "import/format.h"
#include "import/neutral.h"
#include "import/plain.h"
#include "import/statements.h"

struct text {
	struct parser *parser;
	struct statements statements;
	struct neutral neutral;
	const char *comment_closer; /* while in a block comment */
	char *joined; /* lines that end in a backslash, so far */
	size_t joined_len, joined_size;
};

/* Rules may pass for a table. Any other text is read as such only if nothing else fits. */
static bool detect(const struct parser *parser, const struct preview *preview)
{
	struct trial trial = statements_try(parser, preview);

	return !parser->where && trial.statements > trial.others;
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

static void count_bare_entries(struct text *text, size_t count)
{
	text->neutral.lines += count;
	text->neutral.entry_lines += count;
}

static void read_line(struct text *text, struct span line)
{
	struct parser *parser = text->parser;
	struct word word;

	if (is_comment(line))
		return;
	parser->text = line;
	if (!parser->in_block && is_bare_entry(line, &word)) {
		parser_take(parser, &word);
		count_bare_entries(text, 1);
	} else if (!statements_read(&text->statements, line) && !refuse_markup(parser, line)) {
		neutral_read(&text->neutral, line);
	}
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

static void read_text(struct parser *parser, const struct preview *preview)
{
	struct trial trial = statements_try(parser, preview);
	struct text text = { .parser = parser };
	struct span line;

	neutral_start(&text.neutral, parser, preview);
	text.neutral.in_configuration = trial.statements > trial.listed;
	parser->language = trial.language;
	statements_start(&text.statements, parser);
	for (;;) {
		if (!text.comment_closer && !text.joined_len && !parser->in_block &&
		    !parser->options->found)
			count_bare_entries(&text, read_plain_lines(parser));
		if (!parser_line(parser, &line))
			break;
		read_physical_line(&text, line);
	}
	free(text.joined);
	parser->text = span_of("");
	if (text.comment_closer || text.joined_len)
		refuse(parser->origin,
		       "it is truncated: it ends inside a comment or a continued line; download it again");
	statements_end(&text.statements);
	neutral_end(&text.neutral, text.statements.with_addresses);
}

const struct format text_format = {
	.name = "text",
	.detect = detect,
	.read = read_text,
};
