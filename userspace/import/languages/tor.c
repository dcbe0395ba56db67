// SPDX-License-Identifier: GPL-2.0
/* The Tor Project's exit-addresses file. */
#include "import/format.h"

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span key = span_cut_word(&line);
	struct word word;

	if (!span_is(key, "ExitAddress"))
		return span_is(key, "ExitNode") ||
		       (parser->language == &tor_format &&
			span_in(key, "Published LastStatus Downloaded"));
	entry_whole(span_cut_word(&line), &word);
	parser_take(parser, &word);
	return true;
}

const struct format tor_format = {
	.name = "tor",
	.read_statement = read_statement,
};
