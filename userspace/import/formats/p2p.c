// SPDX-License-Identifier: GPL-2.0
/* PeerGuardian: NAME:FIRST-LAST, where the name is free text. */
#include "import/parser/format.h"

static struct span after_last_colon(struct span line)
{
	const char *p = line.end;

	while (p > line.p && p[-1] != ':')
		p--;
	return span_from(line, p);
}

/* As in "192.0.2.1 # was: 192.0.2.1-192.0.2.9" */
static bool is_entry_with_comment(struct span line)
{
	struct word word;

	entry_scan(line, &word);
	line = span_from(line, word.text.end);
	return is_value(&word) && is_comment(span_trim(line));
}

static bool is_record(struct span line)
{
	struct span range = after_last_colon(line);
	struct word word;

	return range.p > line.p && span_has(range, '-') && span_has(range, '.') &&
	       entry_whole(range, &word) && !is_entry_with_comment(line);
}

static void read_record(struct parser *parser, struct span line)
{
	struct span range = after_last_colon(line);
	struct word word;

	range.end = span_find(range, '#');
	if (!entry_whole(range, &word) || !span_has(range, '-'))
		parser_skip_line(parser, "no range after the last colon");
	else
		parser_take(parser, &word);
}

const struct format p2p_format = {
	.name = "p2p",
	.is_record = is_record,
	.read = read_records,
	.read_record = read_record,
};
