// SPDX-License-Identifier: GPL-2.0
/* fail2ban's log, and the commands and the status of fail2ban-client. */
#include "import/formats/firewall/firewall.h"

static bool is_statement(struct span line)
{
	return !begins_with_entry(line) &&
	       (span_contains_any(line, "fail2ban.actions fail2ban.filter fail2ban.observer") ||
		span_contains(line, "] Ban ") || span_contains(line, "] Unban ") ||
		span_contains(line, "Banned IP list:") || cut_command(&line, "fail2ban-client"));
}

/* Each jail is a set, so that its Unban leaves the bans of others. */
static struct set *find_jail(struct firewall *firewall, struct span name)
{
	struct rule rule = rule_start(firewall, firewall_chain(firewall, "", name), ACTION_DENY);
	struct set *jail = firewall_set(firewall, "", name);

	rule_source_set(&rule, jail, false);
	rule_end(&rule);
	return jail;
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span jail = span_of(""), verb = jail;
	struct words words;
	struct word word;

	if (!is_statement(line) && !span_contains(line, "fail2ban") &&
	    !span_contains(line, "] Found "))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (!is_value(&word) && !span_is(word.text, "Restore")) {
			jail = verb;
			verb = word.text;
		} else if (!is_value(&word)) {
			continue;
		} else if (span_is(jail, "fail2ban-client") && span_is(verb, "unban")) {
			for_each_named(struct set, set, firewall->sets)
				if (firewall_step(firewall, 1))
					set_delete(firewall, set, &word);
		} else if (span_in(verb, "Unban unbanip")) {
			set_delete(firewall, find_jail(firewall, jail), &word);
		} else if (span_in(verb, "Ban banip list") && !span_is(jail, "Increase")) {
			set_add(firewall, find_jail(firewall, jail), &word);
		} else {
			firewall->parser->left_out[LEFT_UNBLOCKED]++;
		}
	}
	return true;
}

const struct format fail2ban_format = {
	LANGUAGE("fail2ban"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
