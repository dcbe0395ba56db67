// SPDX-License-Identifier: GPL-2.0
/* Windows Firewall rules, for netsh or PowerShell. */
#include "import/format.h"
#include "import/rule.h"

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(parser);
	struct span key = span_of("");
	struct words words;
	struct word word;

	if (!span_in(span_first_word(line), "netsh netsh.exe New-NetFirewallRule"))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		struct span text = word.text;

		if (!word.quoted && (span_at(words.rest, 0) == '=' || span_at(text, 0) == '-'))
			key = span_from(text, text.p + (span_at(text, 0) == '-'));
		else if (span_in(key, "remoteip RemoteAddress") && is_value(&word))
			rule_source(&rule, &word, false);
		else if (span_is(key, "action"))
			rule.verdict = verdict_of(text);
		else
			rule_other_address(&rule, &word);
		rule.inactive |= (span_in(key, "dir Direction") && span_in(text, "out Outbound")) ||
				 (span_in(key, "enable Enabled") && span_in(text, "no False"));
		rule.has_ports |= span_in(key, "localport remoteport");
	}
	rule_end(&rule);
	return true;
}

const struct format netsh_format = {
	.name = "netsh",
	.read_statement = read_statement,
};
