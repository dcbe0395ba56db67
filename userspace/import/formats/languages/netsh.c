// SPDX-License-Identifier: GPL-2.0
/* Windows Firewall rules, for netsh or PowerShell. There, a rule that blocks always wins. */
#include "import/formats/firewall/firewall.h"

static bool is_statement(struct span line)
{
	return span_in(span_first_word(line), "netsh netsh.exe New-NetFirewallRule");
}

static void read_value(struct rule *rule, struct span key, const struct word *value)
{
	if (span_in(key, "remoteip RemoteAddress"))
		rule_source(rule, value, false);
	else if (span_is(key, "action") && span_is(value->text, "block"))
		rule->action = ACTION_DENY;
	else if (span_in(key, "dir Direction enable Enabled"))
		rule_limit(rule, span_in(value->text, "out Outbound no False") ? NEVER : ALWAYS);
	else if (span_len(key) &&
		 !span_in(key, "action name DisplayName description group profile"))
		rule_destination(rule, value->text);
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall), ACTION_NONE);
	struct span key = span_of("");
	struct words words;
	struct word word;

	if (!is_statement(line))
		return false;
	if (has_word(line, "delete set ") && has_word(line, "rule")) {
		chain_refuse_deletion(firewall, rule.chain);
		return !has_entry(line);
	}
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (!word.quoted && (span_at(words.rest, 0) == '=' || span_at(word.text, 0) == '-'))
			key = span_from(word.text, word.text.p + (span_at(word.text, 0) == '-'));
		else if (!span_is(word.text, "@"))
			read_value(&rule, key, &word);
	}
	rule_end(&rule);
	return true;
}

const struct format netsh_format = {
	LANGUAGE("netsh"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
