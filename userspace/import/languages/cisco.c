// SPDX-License-Identifier: GPL-2.0
/* Cisco's access lists and prefix lists. */
#include "import/format.h"
#include "import/rule.h"

#define PROTOCOLS "ip ipv4 ipv6 tcp udp icmp gre esp"

static void read_entry(struct rule *rule, struct span rest)
{
	bool has_source = false;
	struct words words;
	struct word word;

	words_start(&words, rest);
	while (words_next_text(&words, &word)) {
		if (is_value(&word) && !has_source) {
			word.wildcard = false;
			rule_source(rule, &word, false);
		} else {
			rule_other_address(rule, &word);
		}
		has_source |= is_value(&word) ||
			      span_in(word.text, "any any4 any6 object object-group");
		rule->has_ports |= span_in(word.text, "eq range");
		rule->conditional |= span_in(word.text, "established time-range fragments syn");
		rule->inactive |= span_is(word.text, "inactive");
	}
	rule_end(rule);
}

/* "deny 192.0.2.1" alone may be any language. */
static bool shows_cisco(struct span rest)
{
	struct word word;

	entry_scan(span_trim(rest), &word);
	return word.wildcard || span_is(word.text, "host") ||
	       (span_in(word.text, PROTOCOLS) && !has_word(rest, "from"));
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span rest = line, word = span_cut_word(&rest);
	bool known = parser->language == &cisco_format;
	struct rule rule = rule_start(parser);

	rule.deletes = span_is(word, "no");
	if (rule.deletes)
		word = span_cut_word(&rest);
	if (span_in(word, "ip ipv4 ipv6") &&
	    span_in(span_first_word(rest), "access-list prefix-list"))
		word = span_cut_word(&rest);
	if (span_in(word, "access-list prefix-list")) {
		known = true;
		span_cut_word(&rest);
		while (span_len(word) && !span_in(word, "deny permit remark description"))
			word = span_cut_word(&rest);
	}
	while (span_number(word) >= 0 || span_in(word, "seq sequence"))
		word = span_cut_word(&rest);

	if (span_in(word, "deny permit") && (known || shows_cisco(rest))) {
		rule.verdict = verdict_of(word);
		read_entry(&rule, rest);
		return true;
	}
	if (!known ||
	    (span_len(word) && !span_in(word, "remark description ip ipv6 neighbor network "
					      "ntp logging snmp-server")) ||
	    has_word(line, "route"))
		return false;
	parser_pass_over(parser, rest);
	return true;
}

const struct format cisco_format = {
	.name = "cisco",
	.read_statement = read_statement,
};
