// SPDX-License-Identifier: GPL-2.0
/* Null routes of Linux, the BSDs, Windows, Cisco and BIRD. --format route takes every route. */
#include <string.h>

#include "import/format.h"
#include "import/rule.h"

#define DISCARDS "blackhole unreachable prohibit reject drop discard -blackhole -reject null0"

static bool is_route(struct span line)
{
	struct span first, second;

	if (span_is(span_first_word(line), "no"))
		span_cut_word(&line);
	if (cut_command(&line, "ip ipv6"))
		return has_word(line, "route ro") && !has_word(line, "prefix-list access-list");
	first = span_first_word(line);
	if (span_in(first, "blackhole unreachable prohibit"))
		return begins_with_entry(span_from(line, first.end));
	if (!cut_command(&line, "route"))
		return false;
	second = span_first_word(line);
	return span_in(second, "add del delete replace -p -n -6 -A") ||
	       (begins_with_entry(second) && has_word(line, DISCARDS " via"));
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	const char *format = parser->options->format;
	struct rule rule = rule_start(parser);
	bool has_destination = false;
	struct words words;
	struct word word;

	if (!is_route(line))
		return false;
	rule.verdict = format && !strcmp(format, "route") ? VERDICT_DENY : VERDICT_OTHER;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (span_in(word.text, DISCARDS) ||
		    (has_destination && span_in(word.text, "127.0.0.1 ::1 lo lo0")))
			rule.verdict = VERDICT_DENY;
		rule.deletes |= span_in(word.text, "no del delete");
		if (is_value(&word) && !has_destination)
			rule_source(&rule, &word, false);
		else
			parser_pass_over(parser, word.text);
		has_destination |= is_value(&word) || span_in(word.text, "default via gw");
	}
	if (rule.verdict == VERDICT_OTHER)
		parser->diagnosis =
			"its routes lead to gateways and block nothing; give --format route to list their destinations";
	rule_end(&rule);
	return true;
}

const struct format route_format = {
	.name = "route",
	.read_statement = read_statement,
};
