// SPDX-License-Identifier: GPL-2.0
/* rbldnsd's zones: an entry, then the answer and the text for it. */
#include "import/format.h"

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span first = span_first_word(line);
	bool *in_zone = state, negated = *line.p == '!';
	struct word word;

	if (span_in(first, "$SOA $NS $DATASET $TIMESTAMP $MAXRANGE4") ||
	    span_starts(line, ":127.")) {
		*in_zone = true;
		return true;
	}
	if (!*in_zone)
		return false;
	if (*line.p == '$' || *line.p == '=' || (*line.p == ':' && !begins_with_entry(line)))
		return true;
	if (span_find(first, '.') < span_find(first, ':'))
		first.end = span_find(first, ':');
	entry_scan(span_from(first, first.p + negated), &word);
	if (span_has(word.text, '.') || span_has(word.text, '/'))
		entry_from_octets(&word);
	word.negated = negated;
	parser_take(parser, &word);
	return true;
}

const struct format rbldnsd_format = {
	.name = "rbldnsd",
	.read_statement = read_statement,
	.may_begin_with_entry = true,
	.state_size = sizeof(bool),
};
