// SPDX-License-Identifier: GPL-2.0
/* pf.conf, and pfctl's commands for tables. */
#include "import/format.h"
#include "import/languages/from_to.h"

struct pf {
	struct named *table; /* while its braces are open */
};

static void read_members(struct parser *parser, struct pf *pf, struct span text)
{
	bool negated = false;
	struct words words;
	struct word word;

	words_start(&words, text);
	while (pf->table && words_next(&words, &word)) {
		if (span_has(word.text, '/'))
			entry_from_octets(&word);
		word.negated |= negated;
		negated = span_is(word.text, "!");
		if (span_is(word.text, "}"))
			pf->table = NULL;
		else if (span_at(word.text, 0) == '$')
			set_absorb(parser, pf->table,
				   named_set(parser, "", span_from(word.text, word.text.p + 1)));
		else if (is_value(&word) || is_host_name(word.text))
			set_take(parser, pf->table, &word);
	}
	parser->in_block = pf->table;
}

static void read_table(struct parser *parser, struct pf *pf, struct span rest)
{
	span_cut(&rest, '<');
	pf->table = named_set(parser, "", span_cut(&rest, '>'));
	rest.end = span_find(rest, '#');
	if (!span_has(rest, '{'))
		pf->table = NULL;
	read_members(parser, pf, span_from(rest, span_find(rest, '{')));
}

static void read_macro(struct parser *parser, struct span line)
{
	struct named *macro = named_set(parser, "", span_cut(&line, '='));

	macro->is_variable = true;
	read_members(parser, &(struct pf){ macro }, line);
	parser->in_block = false;
}

/* pfctl -t TABLE -T add ADDRESS... */
static void read_pfctl(struct parser *parser, struct span rest)
{
	struct span argument, name = span_of(""), verb = name;
	struct word word;

	while (cut_argument(&rest, &argument)) {
		if (span_is(argument, "-t"))
			cut_argument(&rest, argument.p[1] == 't' ? &name : &verb);
		else if (!entry_whole(argument, &word))
			continue;
		else if (span_in(verb, "add replace"))
			set_take(parser, named_set(parser, "", name), &word);
		else if (span_in(verb, "del delete"))
			set_delete(parser, named_set(parser, "", name), &word);
		else
			parser_pass_over(parser, argument);
	}
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest), second = span_first_word(rest);
	bool known = parser->language == &pf_format;
	struct rule rule = rule_start(parser);
	struct pf *pf = state;

	if (pf->table) {
		read_members(parser, pf, line);
	} else if (span_is(first, "table") && span_at(second, 0) == '<') {
		read_table(parser, pf, rest);
	} else if (cut_command(&line, "pfctl")) {
		read_pfctl(parser, line);
	} else if (
		span_in(first, "block pass") && *first.p >= 'a' &&
		span_in(second,
			"in out quick log on drop return return-rst all from to proto inet inet6")) {
		rule.verdict = verdict_of(first);
		read_from_to(&rule, rest);
	} else if (known && span_in(first, "match nat rdr binat no scrub antispoof anchor set")) {
		rule.verdict = VERDICT_OTHER;
		read_from_to(&rule, rest);
	} else if (known && is_letter(*line.p) &&
		   (span_has(first, '=') || span_at(second, 0) == '=')) {
		read_macro(parser, line);
	} else {
		return false;
	}
	return true;
}

static void finish(struct parser *parser, void *state)
{
	if (((struct pf *)state)->table)
		refuse_unclosed(parser, "pf table");
}

const struct format pf_format = {
	.name = "pf",
	.read_statement = read_statement,
	.finish = finish,
	.state_size = sizeof(struct pf),
};
