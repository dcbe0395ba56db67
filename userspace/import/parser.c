// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "import/lex/fold.h"
#include "import/parser.h"

int parser_check_limits(struct parser *parser)
{
	if (parser->earlier_entries + parser->nr_read > MAX_ENTRIES_MILLIONS * UINT64_C(1000000))
		return refuse(parser->origin,
			      "there are more entries than the limit of %d million; split the list",
			      MAX_ENTRIES_MILLIONS);
	if (parser->left_out[LEFT_UNBLOCKED] > MAX_EXCEPTIONS_MILLIONS * UINT64_C(1000000))
		return refuse(
			parser->origin,
			"the addresses that it does not block pass the limit of %d million; remove them",
			MAX_EXCEPTIONS_MILLIONS);
	return parser->origin->refused ? -1 : 0;
}

/* The cursor goes back to the margin, where any message will overwrite this. */
static void show_progress(struct parser *parser)
{
	struct timespec now;
	time_t tenths;

	clock_gettime(CLOCK_MONOTONIC, &now);
	tenths = now.tv_sec * 10 + now.tv_nsec / 100000000;
	if (tenths < parser->progress_due)
		return;
	if (parser->progress_due) {
		fprintf(stderr, "%" PRIu64 " entries read\r",
			parser->earlier_entries + parser->nr_read);
		parser->progress_shown = true;
	}
	parser->progress_due = tenths + 3;
}

int parser_refill(struct parser *parser)
{
	if (parser_check_limits(parser))
		return -1;
	if (parser->skipped_lines > parser->nr_read + MAX_SKIPPED_LEAD)
		return parser_finish(parser);
	if (parser->options->progress)
		show_progress(parser);
	return stream_fill(parser->stream);
}

static int extend_line(struct parser *parser)
{
	struct stream *stream = parser->stream;

	if (stream_is_full(stream) && stream->size >= (size_t)MAX_LINE_MIB << 20)
		return refuse(
			parser->origin,
			"line %" PRIu64
			" is longer than the limit of %d MiB; if this is a list, put its entries on separate lines",
			parser->line + 1, MAX_LINE_MIB);
	if (stream_is_full(stream))
		stream_grow(stream);
	return parser_refill(parser);
}

/* In UTF-16 and UTF-32, the dots and colons of an address stand between zeros. */
static bool holds_wide_text(const char *line, size_t len)
{
	return memmem(line, len, "\0.\0", 3) || memmem(line, len, "\0:\0", 3);
}

bool parser_line(struct parser *parser, struct span *line)
{
	struct stream *stream = parser->stream;
	bool special = false;
	size_t len = 0;
	char *start, *p;

	for (;;) {
		for (p = stream->pos + len; p < stream->end && *p != '\n' && *p != '\r'; p++)
			special |= may_fold(*p);
		len = p - stream->pos;
		/* One byte more shows whether a line feed follows a carriage return. */
		if (p + 1 < stream->end || stream->ended)
			break;
		if (extend_line(parser))
			return false;
	}
	if (special && holds_wide_text(stream->pos, len))
		refuse_mixed_encodings(parser->origin);
	if (!stream_unread(stream) || parser->origin->refused)
		return false;

	start = stream->pos;
	parser->line++;
	parser->unterminated = p == stream->end;
	stream->pos = p + !parser->unterminated + (p[0] == '\r' && p[1] == '\n');
	*line = special ? fold(start, len) : (struct span){ start, p };
	parser->text = *line;
	return true;
}

void parser_quote(const struct parser *parser, struct quote *quote)
{
	if (quote->number)
		return;
	quote->number = parser->line;
	span_copy(span_trim(parser->text), quote->text, sizeof(quote->text));
}

bool parser_seeks(const struct parser *parser, const struct range *range)
{
	const struct read_options *options = parser->options;

	return options->found && (!options->sought || range_overlaps(range, options->sought));
}

void parser_add(struct parser *parser, const struct range *range)
{
	parser->nr_read++;
	intake_add(parser->into, range);
	if (parser_seeks(parser, range))
		intake_note(parser->into, range, parser->options->sought, parser->line,
			    parser->text);
}

void parser_skip(struct parser *parser, struct span text, const char *reason)
{
	if (parser->skipped < NR_REPORTS) {
		text = span_trim(text);
		snprintf(parser->reports[parser->skipped], REPORT_SIZE,
			 "%" PRIu64 ": %s: \"%.*s\"%s", parser->line, reason, SPAN_ARGS(text),
			 span_has(text, '\0') ? " and a NUL byte" : "");
	}
	parser->skipped++;
	parser->skipped_lines += parser->last_skipped_line != parser->line;
	parser->last_skipped_line = parser->line;
}

static void take_entry(struct parser *parser, const struct word *word)
{
	char prefix[RANGE_TEXT_SIZE];

	if (word->negated) {
		parser->left_out[LEFT_UNBLOCKED]++;
		intake_except(parser->into, &word->range, false);
		return;
	}
	if (word->host_bits && range_is_vast(&word->range) && !parser->vast_prefixes++) {
		range_format(&word->range, prefix);
		snprintf(parser->first_vast_prefix, REPORT_SIZE,
			 "%" PRIu64 ": \"%.*s\" is read as %s", parser->line, SPAN_ARGS(word->text),
			 prefix);
	}
	parser_add(parser, &word->range);
}

void parser_take(struct parser *parser, const struct word *word)
{
	const char *error = NULL;

	if (word->kind != WORD_ENTRY)
		error = word->error ?: "not an IP address";
	else if (word->wildcard)
		error = "a wildcard mask counts only in a deny rule";
	else if (word->host_bits && parser->unterminated)
		error = "host bits are set and the line has no end, so the file may be truncated";
	if (!error) {
		take_entry(parser, word);
		return;
	}
	parser->malformed++;
	parser_skip(parser, word->text, error);
}

void parser_pass_over(struct parser *parser, struct span text)
{
	parser->left_out[LEFT_UNBLOCKED] += count_entries(text);
}

void parser_retract(struct parser *parser, const struct mark *mark, enum left_out why)
{
	parser->left_out[why] += intake_retract(parser->into, mark);
}

void parser_spare(struct parser *parser, const struct mark *mark)
{
	parser->left_out[LEFT_UNBLOCKED] += intake_reverse(parser->into, mark, false);
}

void parser_delete(struct parser *parser, const struct mark *mark)
{
	parser->left_out[LEFT_UNBLOCKED] += intake_reverse(parser->into, mark, true);
}

void parser_judge(struct parser *parser, const struct mark *mark, enum verdict verdict)
{
	if (verdict == VERDICT_ALLOW)
		parser_spare(parser, mark);
	else if (verdict == VERDICT_DELETE)
		parser_delete(parser, mark);
	else if (verdict == VERDICT_OTHER)
		parser_retract(parser, mark, LEFT_UNBLOCKED);
}
