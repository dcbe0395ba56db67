// SPDX-License-Identifier: GPL-2.0
/* fail2ban's log, and the commands and the status of fail2ban-client. */
#include "import/format.h"
#include "import/rule.h"

static bool is_fail2ban(const struct parser *parser, struct span line)
{
	if (begins_with_entry(line))
		return false;
	if (span_contains_any(line, "fail2ban. fail2ban-client") ||
	    span_starts(line, "Status for the jail"))
		return true;
	return span_contains(line, "] Ban ") || span_contains(line, "] Unban ") ||
	       (parser->language == &fail2ban_format &&
		(*line.p == '|' || *line.p == '`' || span_contains(line, "] ")));
}

/* Each jail is a chain, so that its Unban leaves the bans of others. */
static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span jail = span_of(""), verb = jail;
	struct rule rule = rule_start(parser);
	struct words words;
	struct word word;

	if (!is_fail2ban(parser, line))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (is_value(&word)) {
			rule_source(&rule, &word, false);
		} else if (!rule.has_source && !span_is(word.text, "Restore")) {
			jail = verb;
			verb = word.text;
		}
	}
	rule.deletes = span_in(verb, "Unban unbanip");
	if (rule.deletes || span_in(verb, "Ban banip") || span_contains(line, "Banned IP list")) {
		rule.jump = named_chain(parser, "jail ", jail);
		rule.jump->verdict = VERDICT_DENY;
	}
	rule_end(&rule);
	return true;
}

const struct format fail2ban_format = {
	.name = "fail2ban",
	.read_statement = read_statement,
};
