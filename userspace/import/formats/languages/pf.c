// SPDX-License-Identifier: GPL-2.0
/* pf.conf, and pfctl's commands for tables. */
#include "import/formats/languages/from_to.h"

/* Returns whether the closing brace was there. */
static bool read_members(struct firewall *firewall, struct set *set, struct span text)
{
	bool negated = false;
	struct words words;
	struct word word;

	words_start(&words, text);
	while (words_next(&words, &word) && !span_is(word.text, "}")) {
		if (span_has(word.text, '/'))
			entry_from_octets(&word);
		word.negated |= negated;
		negated = span_is(word.text, "!");
		if (span_at(word.text, 0) == '$')
			set_absorb(firewall, set, firewall_set(firewall, "", word.text));
		else if (is_value(&word) || is_host_name(word.text))
			set_add(firewall, set, &word);
	}
	return span_len(words.rest) || span_contains(text, "}");
}

static void read_table(struct firewall *firewall, struct span rest)
{
	struct set *table;

	span_cut(&rest, '<');
	table = firewall_set(firewall, "", span_cut(&rest, '>'));
	rest.end = span_find(rest, '#');
	rest.p = span_find(rest, '{');
	while (span_len(rest) && !read_members(firewall, table, rest) &&
	       firewall_block_line(firewall, &rest, "pf table"))
		rest.end = span_find(rest, '#');
}

/* pfctl -t TABLE -T add ADDRESS... */
static void read_pfctl(struct firewall *firewall, struct span rest)
{
	struct span argument, name = span_of(""), verb = name;
	struct word word;

	while (cut_argument(&rest, &argument)) {
		if (span_is(argument, "-t"))
			cut_argument(&rest, argument.p[1] == 't' ? &name : &verb);
		else if (!entry_whole(argument, &word))
			continue;
		else if (span_in(verb, "add replace"))
			set_add(firewall, firewall_set(firewall, "", name), &word);
		else if (span_in(verb, "del delete"))
			set_delete(firewall, firewall_set(firewall, "", name), &word);
		else
			parser_pass_over(firewall->parser, argument);
	}
}

static bool is_table(struct span line)
{
	return span_is(span_cut_word(&line), "table") && span_at(span_trim(line), 0) == '<';
}

static bool is_statement(struct span line)
{
	struct span rest = line, first = span_cut_word(&rest);

	return is_table(line) || cut_command(&line, "pfctl") ||
	       (span_in(first, "block pass") && *first.p >= 'a' &&
		span_in(span_first_word(rest),
			"in out quick log on drop return return-rst all from to proto inet inet6"));
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span rest = line, first = span_cut_word(&rest);
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall),
				      span_is(first, "pass") ? ACTION_ALLOW : ACTION_DENY);
	struct set *macro;

	if (is_table(line)) {
		read_table(firewall, rest);
	} else if (cut_command(&line, "pfctl")) {
		read_pfctl(firewall, line);
	} else if (span_in(first, "block pass")) {
		/* The first quick rule decides, or else the last rule. */
		rule.prepends = !has_word(rest, "quick");
		rule.priority = rule.prepends;
		read_from_to(&rule, rest);
	} else if (span_in(first, "match nat rdr binat no scrub antispoof anchor set")) {
		rule.action = ACTION_NONE;
		read_from_to(&rule, rest);
	} else if (is_letter(*line.p) &&
		   (span_has(first, '=') || span_at(span_trim(rest), 0) == '=')) {
		macro = firewall_set(firewall, "$", span_cut(&line, '='));
		macro->is_variable = true;
		read_members(firewall, macro, line);
	} else {
		return false;
	}
	return true;
}

const struct format pf_format = {
	LANGUAGE("pf"),
	.is_statement = is_statement,
	.has_lists = true,
	.read_statement = read_statement,
};
