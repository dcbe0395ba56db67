// SPDX-License-Identifier: GPL-2.0
/* Snort and Suricata rules: ACTION PROTOCOL SOURCES PORTS -> DESTINATIONS PORTS (OPTIONS) */
#include "import/formats/firewall/firewall.h"

static bool is_statement(struct span line)
{
	return span_in(span_first_word(line), "alert drop sdrop reject block pass log") &&
	       span_contains(line, "sid:") && span_contains_any(line, "-> <>");
}

/* Takes the ports off the end of @side. */
static bool has_ports(struct span *side)
{
	*side = span_trim(*side);
	if (span_len(*side) < 4 || !span_is(span_from(*side, side->end - 4), " any"))
		return true;
	side->end -= 4;
	return false;
}

static void read_sources(struct rule *rule, struct span side)
{
	bool negated = span_at(side, 0) == '!' || span_contains(side, "![");
	struct words words;
	struct word word;

	words_start(&words, side);
	while (words_next_text(&words, &word))
		if (is_value(&word))
			rule_source(rule, &word, negated);
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span options = line, action = span_cut_word(&options),
		    protocol = span_cut_word(&options);
	struct span from = span_cut(&options, '('), to = from;
	bool passes = span_is(action, "pass");
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall),
				      passes ? ACTION_ALLOW : ACTION_DENY);

	if (!is_statement(line) ||
	    (!pass_block_comment(&to, "->") && (to = from, !pass_block_comment(&to, "<>"))))
		return false;
	from.end = to.p - 2;
	rule.priority = !passes;
	rule_limit(&rule, has_ports(&from) || !span_is(protocol, "ip") ? NARROWED : ALWAYS);
	rule_limit(&rule, has_ports(&to) || has_entry(to) ? NARROWED : ALWAYS);
	if (span_contains_any(options, "content: pcre: detection_filter:"))
		rule_limit(&rule, SOMETIMES);
	if (span_is(action, "log") || span_contains(to, "$EXTERNAL_NET") ||
	    span_contains(from, "$HOME_NET"))
		rule_limit(&rule, NEVER);
	read_sources(&rule, from);
	parser_pass_over(firewall->parser, to);
	rule_end(&rule);
	return true;
}

const struct format snort_format = {
	LANGUAGE("snort"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
