// SPDX-License-Identifier: GPL-2.0
/* BIRD's sets of prefixes: define NAME = [ 192.0.2.0/24+, ... ]; */
#include "import/formats/firewall/firewall.h"

static bool is_statement(struct span line)
{
	struct span head = span_cut(&line, '=');

	return span_is(span_first_word(head), "define") && span_at(span_trim(line), 0) == '[';
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span name;
	struct words words;
	struct word word;
	struct set *set;

	if (!is_statement(line))
		return false;
	name = span_cut(&line, '=');
	span_cut_word(&name);
	set = firewall_set(firewall, "", span_trim(name));
	do {
		line.end = span_find(line, '#');
		words_start(&words, line);
		while (words_next(&words, &word))
			if (is_value(&word))
				set_add(firewall, set, &word);
	} while (!span_has(line, ']') && firewall_block_line(firewall, &line, "BIRD set"));
	return true;
}

const struct format bird_format = {
	LANGUAGE("bird"),
	.is_statement = is_statement,
	.has_lists = true,
	.read_statement = read_statement,
};
