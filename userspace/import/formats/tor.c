// SPDX-License-Identifier: GPL-2.0
/* The Tor Project's exit-addresses file. */
#include "import/parser/format.h"

static bool is_statement(struct span line)
{
	return span_in(span_first_word(line), "ExitNode ExitAddress");
}

static void read_record(struct parser *parser, struct span line)
{
	struct span key = span_cut_word(&line);
	struct word word;

	entry_whole(span_cut_word(&line), &word);
	if (span_is(key, "ExitAddress"))
		parser_take(parser, &word);
	else if (!span_in(key, "ExitNode Published LastStatus Downloaded @type"))
		parser_skip_line(parser, "no field of an exit node");
}

const struct format tor_format = {
	.name = "tor",
	.is_statement = is_statement,
	.read = read_records,
	.read_record = read_record,
};
