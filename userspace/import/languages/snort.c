// SPDX-License-Identifier: GPL-2.0
/* Snort and Suricata rules: ACTION PROTOCOL SOURCES PORTS -> DESTINATIONS PORTS (OPTIONS) */
#include <string.h>

#include "import/format.h"
#include "import/rule.h"

static void take_all(struct rule *rule, struct span side)
{
	bool negated = span_at(span_trim(side), 0) == '!' || span_contains(side, "![");
	struct words words;
	struct word word;

	words_start(&words, side);
	while (words_next_text(&words, &word)) {
		if (word.negated && is_value(&word))
			parser_take(rule->parser, &word);
		else if (is_value(&word))
			rule_source(rule, &word, negated);
	}
}

/* The rule is about a web server that is known by its address. */
static void take_hosts(struct rule *rule, struct span options)
{
	struct word word;

	while (span_len(options)) {
		struct span option = span_cut(&options, ';');

		if (span_is(span_cut(&option, ':'), "content") &&
		    entry_whole(span_cut(&option, ','), &word))
			rule_source(rule, &word, false);
	}
}

/* A rule for one's own server would name its port. */
static bool is_for_all_traffic(struct span from, struct span to)
{
	return span_is(span_trim(from), "any any") && has_word(to, "any");
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span options = line, action = span_cut_word(&options), header, from, to;
	struct rule rule = rule_start(parser);

	if (!span_in(action, "alert drop sdrop reject block pass log") ||
	    !span_contains(line, "sid:"))
		return false;
	span_cut_word(&options);
	header = span_cut(&options, '(');
	to = header;
	if (!pass_block_comment(&to, "->") && (to = header, !pass_block_comment(&to, "<>")))
		return false;
	from = (struct span){ header.p, to.p - 2 };

	rule.verdict = span_in(action, "pass log") ? VERDICT_OTHER : VERDICT_DENY;
	rule.conditional = span_contains_any(options, "content: pcre: detection_filter:");
	if (!has_entry(header) && span_contains_any(options, "http_host http.host")) {
		rule.conditional = false;
		take_hosts(&rule, options);
	} else if (span_contains(from, "$HOME_NET") || is_for_all_traffic(from, to)) {
		take_all(&rule, to);
	} else if (span_contains(to, "$EXTERNAL_NET")) {
		parser_pass_over(parser, from);
	} else {
		take_all(&rule, from);
		rule_other_addresses(&rule, to);
	}
	rule_end(&rule);
	return true;
}

const struct format snort_format = {
	.name = "snort",
	.read_statement = read_statement,
};
