// SPDX-License-Identifier: GPL-2.0
/* rbldnsd's zones: an entry, then the answer and the text for it. */
#include "import/parser/format.h"

static bool is_statement(struct span line)
{
	return span_in(span_first_word(line), "$SOA $NS $DATASET $TIMESTAMP $MAXRANGE4") ||
	       span_starts(line, ":127.");
}

static void read_record(struct parser *parser, struct span line)
{
	struct span first = span_first_word(line);
	bool negated = *line.p == '!';
	struct word word;

	if (*line.p == '$' || *line.p == '=' || (*line.p == ':' && span_at(line, 1) != ':'))
		return;
	if (span_find(first, '.') < span_find(first, ':'))
		first.end = span_find(first, ':');
	entry_scan(span_from(first, first.p + negated), &word);
	if (span_has(word.text, '.') || span_has(word.text, '/'))
		entry_from_octets(&word);
	word.negated = negated;
	if (is_value(&word))
		parser_take(parser, &word);
	else
		parser_skip_line(parser, "no address at its start");
}

const struct format rbldnsd_format = {
	.name = "rbldnsd",
	.is_statement = is_statement,
	.has_lists = true,
	.read = read_records,
	.read_record = read_record,
};
