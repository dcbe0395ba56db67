// SPDX-License-Identifier: GPL-2.0
/* Addresses that a person or a script gives to a command. Nothing here is skipped. */
#include <inttypes.h>

#include "import/formats/typed.h"
#include "import/parser/format.h"

static const char *line_fault(const struct entry_line *line)
{
	struct word network = line->first;

	if (line->noted)
		return "words stand among the addresses";
	if (span_number(line->second.text) >= 0 && entry_apply_mask(&network, line->second.text) &&
	    range_cmp(&network.range, &line->first.range))
		return "the number may be a prefix length, which needs a slash";
	return NULL;
}

static const char *word_fault(const struct word *word)
{
	if (word->kind != WORD_ENTRY)
		return word->error;
	if (word->negated || word->wildcard)
		return "exceptions and wildcard masks count only in files";
	if (is_doubtful_prefix(word))
		return "host bits are set in a very wide prefix";
	return NULL;
}

static int fail_at(const struct parser *parser, struct span text, const char *why)
{
	return fail("%s:%" PRIu64
		    ": '%.*s': %s; give addresses, prefixes or ranges, or pipe a feed "
		    "through 'bloomnfctl parse -'",
		    parser->origin->name, parser->line, SPAN_ARGS(text), why);
}

int walk_typed(struct parser *parser, range_fn fn, void *arg)
{
	struct entry_line line;
	struct span text;
	struct word word;

	while (next_uncommented(parser, &text)) {
		if (!entry_line_start(&line, text))
			return fail_at(parser, text, "not an IP address");
		if (line_fault(&line))
			return fail_at(parser, text, line_fault(&line));
		while (entry_line_next(&line, &word)) {
			if (word_fault(&word))
				return fail_at(parser, word.text, word_fault(&word));
			if (fn(&word.range, arg))
				return -1;
		}
	}
	return parser->origin->refused ? -1 : 0;
}
