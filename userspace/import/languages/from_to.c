// SPDX-License-Identifier: GPL-2.0
#include "import/languages/from_to.h"

/* pf's <table> and $macro, and ipfw's table(NAME). */
static struct named *cut_set(struct parser *parser, struct words *words, struct word *word)
{
	struct span name = word->text;

	if (span_is(name, "table") && span_at(words->rest, 0) == '(' && words_next(words, word))
		return named_set(parser, "", word->text);
	if (span_at(name, 0) == '$')
		return named_set(parser, "", span_from(name, name.p + 1));
	return span_at(words->rest, 0) == '>' ? named_set(parser, "", name) : NULL;
}

static void read_hosts(struct rule *rule, struct words *words, bool are_sources)
{
	bool in_list = false, negated = false;
	struct named *set;
	struct word word;

	while (words_next(words, &word)) {
		if (span_in(word.text, "! not")) {
			negated = true;
			continue;
		}
		if (span_has(word.text, '/'))
			entry_from_octets(&word);
		if (word.kind == WORD_MARK)
			in_list = *word.text.p == '{' || (in_list && *word.text.p != '}');
		else if (span_is(word.text, "port"))
			rule->has_ports = true;
		else if ((set = cut_set(rule->parser, words, &word)) && are_sources)
			rule_source_set(rule, set, negated || word.negated);
		else if (set)
			rule_other_set(rule, set);
		else if (are_sources && (is_value(&word) || is_host_name(word.text)))
			rule_source(rule, &word, negated);
		else
			rule_other_address(rule, &word);
		if (!in_list && !span_is(word.text, ",") && span_at(words->rest, 0) != ',')
			return;
		negated &= !in_list;
	}
}

void read_from_to(struct rule *rule, struct span text)
{
	struct words words;
	struct word word;

	words_start(&words, text);
	while (words_next_text(&words, &word)) {
		if (word.quoted)
			continue;
		if (span_in(word.text, "from to"))
			read_hosts(rule, &words, span_is(word.text, "from"));
		else
			rule_other_address(rule, &word);
		rule->inactive |= span_is(word.text, "out");
		rule->has_ports |= span_in(word.text, "port dst-port app");
		rule->conditional |= span_in(word.text,
					     "flags tcpflags probability prob established "
					     "setup frag tagged os limit");
	}
	rule_end(rule);
}
