// SPDX-License-Identifier: GPL-2.0
/* DShield: START END LENGTH, then statistics and names. */
#include "import/parser/format.h"

static long long scan(struct span line, struct word *word)
{
	struct span first = span_cut_word(&line);
	struct span last = span_cut_word(&line);

	entry_from_ends(first, last, word);
	word->text.end = last.end;
	return span_number(span_cut_word(&line));
}

/* The length has to agree, or any table of two addresses and a number would pass. */
static bool is_record(struct span line)
{
	struct word word;
	long long len = scan(line, &word);

	return word.kind == WORD_ENTRY && len >= 0 && len == range_prefix_len(&word.range);
}

static void read_record(struct parser *parser, struct span line)
{
	struct word word;
	long long len = scan(line, &word);

	if (span_starts(line, "Start"))
		return;
	if (!begins_with_entry(line))
		parser_skip_line(parser, "no address at its start");
	else if (word.kind == WORD_ENTRY && (len < 0 || len != range_prefix_len(&word.range)))
		parser_skip(parser, line, "the prefix length does not fit the range");
	else
		parser_take(parser, &word);
}

const struct format dshield_format = {
	.name = "dshield",
	.is_record = is_record,
	.read = read_records,
	.read_record = read_record,
};
