// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "import/lex/fold.h"
#include "import/parser.h"

static int check_counts(struct parser *parser)
{
	const struct tally *tally = &parser->tally;

	if (parser->earlier_entries + tally->entries > MAX_ENTRIES_MILLIONS * UINT64_C(1000000))
		return refuse(parser->origin,
			      "there are more entries than the limit of %d million; split the list",
			      MAX_ENTRIES_MILLIONS);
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
			parser->earlier_entries + parser->tally.entries);
		parser->progress_shown = true;
	}
	parser->progress_due = tenths + 3;
}

int parser_refill(struct parser *parser)
{
	if (check_counts(parser))
		return -1;
	if (parser->tally.skipped_lines > parser->tally.entries + MAX_SKIPPED_LEAD)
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
	return true;
}

void parser_add(struct parser *parser, const struct range *range)
{
	size_t count = parser->set->count[range->family];

	parser->tally.entries++;
	/* One line repeated packs to almost nothing, and must not fill the memory. */
	if (count) {
		struct range last = addrset_get(parser->set, range->family, count - 1);

		if (!u128_cmp(last.first, range->first) && !u128_cmp(last.last, range->last))
			return;
	}
	or_exit(addrset_add(parser->set, range));
}

void parser_join(struct parser *parser, const struct range *range, unsigned int parts)
{
	parser_add(parser, range);
	parser->tally.entries -= parts;
}

void parser_skip(struct parser *parser, struct span text, const char *reason)
{
	struct tally *tally = &parser->tally;

	if (tally->skipped < NR_REPORTS) {
		text = span_trim(text);
		snprintf(parser->reports[tally->skipped], REPORT_SIZE,
			 "%" PRIu64 ": %s: \"%.*s\"%s", parser->line, reason, SPAN_ARGS(text),
			 span_has(text, '\0') ? " and a NUL byte" : "");
	}
	tally->skipped++;
	tally->skipped_lines += tally->last_skipped_line != parser->line;
	tally->last_skipped_line = parser->line;
}

void parser_doubt(struct parser *parser, enum doubt doubt, struct span text, const char *reading)
{
	if (!parser->tally.doubts[doubt]++)
		snprintf(parser->first_doubts[doubt], REPORT_SIZE,
			 "%" PRIu64 ": \"%.*s\" is read as %s", parser->line, SPAN_ARGS(text),
			 reading);
}

static void take_entry(struct parser *parser, const struct word *word)
{
	char prefix[RANGE_TEXT_SIZE];

	if (word->host_bits && range_is_vast(&word->range)) {
		range_format(&word->range, prefix);
		parser_doubt(parser, VAST_PREFIX, word->text, prefix);
	}
	parser_add(parser, &word->range);
}

void parser_take(struct parser *parser, const struct word *word)
{
	if (word->kind != WORD_ENTRY)
		parser_skip(parser, word->text, word->error ? word->error : "not an IP address");
	else if (word->wildcard)
		parser_skip(parser, word->text, "a wildcard mask counts only in a deny rule");
	else if (word->host_bits && parser->unterminated)
		parser_skip(
			parser, word->text,
			"host bits are set and the line has no end, so the file may be truncated");
	else
		take_entry(parser, word);
}

struct mark parser_mark(const struct parser *parser)
{
	return (struct mark){ parser->tally,
			      { parser->set->count[IPV4], parser->set->count[IPV6] } };
}

void parser_rewind(struct parser *parser, const struct mark *mark)
{
	parser->tally = mark->tally;
	parser->set->count[IPV4] = mark->count[IPV4];
	parser->set->count[IPV6] = mark->count[IPV6];
}

void parser_retract(struct parser *parser, const struct mark *mark)
{
	parser->opposites += parser->tally.entries - mark->tally.entries;
	parser_rewind(parser, mark);
}

static bool is_named(struct span name, const char *string)
{
	return span_len(name) == strlen(string) && !memcmp(name.p, string, span_len(name));
}

bool parser_wants_set(struct parser *parser, struct span name, enum family family)
{
	char *known = parser->set_names[family];

	if (parser->options->set && !is_named(name, parser->options->set))
		return false;
	if (!*known)
		snprintf(known, SET_NAME_SIZE, "%.*s", (int)span_len(name), name.p);
	if (is_named(name, known))
		return true;
	refuse(parser->origin,
	       "it holds several %s sets (%s, %.*s), and one may be an allow list; pick one with --set NAME",
	       family == IPV4 ? "IPv4" : "IPv6", known, SPAN_ARGS(name));
	return false;
}

static void report_left_out(const struct parser *parser, uint64_t count, const char *what)
{
	if (count)
		notice("%s: left out %s: %" PRIu64, parser->origin->name, what, count);
}

static void report_doubt(const struct parser *parser, enum doubt doubt, const char *advice)
{
	if (parser->tally.doubts[doubt])
		notice("%s:%s; %s (%" PRIu64 " in all)", parser->origin->name,
		       parser->first_doubts[doubt], advice, parser->tally.doubts[doubt]);
}

static void report(const struct parser *parser)
{
	uint64_t skipped = parser->tally.skipped;

	for (uint64_t i = 0; i < skipped && i < NR_REPORTS; i++)
		notice("%s:%s", parser->origin->name, parser->reports[i]);
	if (skipped > NR_REPORTS)
		notice("%s: %" PRIu64 " more skipped, %" PRIu64 " in all", parser->origin->name,
		       skipped - NR_REPORTS, skipped);
	report_doubt(parser, VAST_PREFIX, "check the prefix length");
	report_doubt(parser, RANGE_IN_WORDS, "write a range as FIRST-LAST");
	report_left_out(parser, parser->tally.entries ? parser->opposites : 0,
			"addresses that it allows, deletes or does not block as sources");
	report_left_out(parser, parser->titled, "addresses in the titles above the list");
	report_left_out(parser, parser->timeouts, "timeouts (these entries will not expire)");
	report_left_out(parser, parser->ports, "ports (these entries will match on every port)");
}

static int refuse_no_entries(struct parser *parser)
{
	const char *set = parser->options->set;

	if (set && !*parser->set_names[IPV4] && !*parser->set_names[IPV6])
		return refuse(parser->origin, "it has no set of addresses named %s; check --set",
			      set);
	if (parser->opposites)
		return refuse(
			parser->origin,
			"it holds no address to list, only ones that it allows, deletes or disables; put those that you mean in a plain list");
	return refuse(
		parser->origin,
		"it holds no address, so it is empty or not an address list; check the file or the download");
}

int parser_finish(struct parser *parser)
{
	const struct tally *tally = &parser->tally;

	if (check_counts(parser))
		return -1;
	report(parser);
	if (!tally->entries)
		return refuse_no_entries(parser);
	if (tally->skipped_lines > tally->entries)
		return refuse(
			parser->origin,
			"most lines hold no address (%" PRIu64 " skipped, %" PRIu64
			" read), so it is not an address list; check the file or the download",
			tally->skipped_lines, tally->entries);
	if (tally->skipped && parser->options->strict)
		return refuse(
			parser->origin,
			"--strict allows nothing to be skipped; correct the lines above, or leave the option out");
	return 0;
}
