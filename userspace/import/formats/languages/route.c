// SPDX-License-Identifier: GPL-2.0
/* Null routes of Linux, the BSDs, Windows and BIRD. --format route takes every route. */
#include <stdio.h>

#include "import/formats/firewall/firewall.h"

#define DISCARDS "blackhole unreachable prohibit reject drop discard -blackhole -reject null0"

/* A line of "ip route show". */
static bool is_listed_route(struct span line)
{
	struct span first = span_cut_word(&line), second = span_cut_word(&line);

	if (span_in(first, "blackhole unreachable prohibit"))
		return begins_with_entry(second);
	return (span_is(first, "default") || begins_with_entry(first)) &&
	       ((span_is(second, "via") && begins_with_entry(line) && has_word(line, "dev")) ||
		(span_is(second, "dev") && has_word(line, "proto scope metric")));
}

static bool is_statement(struct span line)
{
	if (is_listed_route(line))
		return true;
	if (cut_command(&line, "ip ipv6"))
		return has_word(line, "route ro") && has_entry(line);
	return cut_command(&line, "route") && has_entry(line) &&
	       (span_in(span_first_word(line), "add del delete replace -p -n -6 -A") ||
		has_word(line, DISCARDS " via"));
}

/* The routes are one set, since the longest prefix decides in both. */
static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct set *routes = firewall_set(firewall, "", span_of("routes"));
	struct parser *parser = firewall->parser;
	bool discards = parser->options->format, deletes = false, has_destination = false;
	struct word word, destination = { 0 };
	struct words words;

	if (!is_statement(line))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		discards |= span_in(word.text, DISCARDS) ||
			    (has_destination && span_in(word.text, "127.0.0.1 ::1 lo lo0"));
		deletes |= span_in(word.text, "del delete");
		if (is_value(&word) && !has_destination)
			destination = word;
		has_destination |= is_value(&word) || span_in(word.text, "default via gw");
	}
	destination.negated = !discards;
	if (!discards)
		snprintf(
			parser->diagnosis, sizeof(parser->diagnosis),
			"its routes lead to gateways and block nothing; give --format route to list their destinations");
	if (deletes)
		set_delete(firewall, routes, &destination);
	else if (is_value(&destination) &&
		 (destination.kind != WORD_ENTRY || range_prefix_len(&destination.range)))
		set_add(firewall, routes, &destination);
	return true;
}

const struct format route_format = {
	LANGUAGE("route"),
	.is_shell = true,
	.is_statement = is_statement,
	.read_statement = read_statement,
};
