// SPDX-License-Identifier: GPL-2.0
/* firewall-cmd's commands and listings, and rich rules. */
#include "import/format.h"
#include "import/rule.h"

struct zone {
	enum verdict target;
	bool is_listed; /* its "target:" has been seen */
};

static enum verdict zone_verdict(struct span name)
{
	return span_in(name, "drop block reject %%REJECT%%") ? VERDICT_DENY : VERDICT_OTHER;
}

static void read_rich_rule(struct rule *rule, struct words *words)
{
	struct span element = span_of(""), previous = element;
	bool negated = false;
	struct word word;

	while (words_next_text(words, &word) && !span_starts(word.text, "--")) {
		bool is_source = span_is(element, "source");

		if (span_in(previous, "address") && is_source) {
			rule_source(rule, &word, negated);
		} else if (span_is(previous, "ipset") && is_source) {
			rule_source_set(rule, named_set(rule->parser, "", word.text), negated);
		} else if (span_in(word.text, "source destination log audit service port")) {
			element = word.text;
			rule->has_ports |= span_in(element, "service port");
		} else if (span_in(word.text, "accept drop reject") &&
			   !span_is(previous, "prefix")) {
			element = word.text;
			rule->verdict = verdict_of(word.text);
		} else {
			rule_other_address(rule, &word);
		}
		negated |= is_source && span_is(word.text, "not");
		/* Behind "log", a limit is the log's own. */
		rule->conditional |= span_is(word.text, "limit") && verdict_of(element);
		previous = word.text;
	}
	rule_end(rule);
}

static void read_command(struct parser *parser, struct span line)
{
	struct span option = span_of(""), zone = option, set = option;
	struct rule rule = rule_start(parser);
	struct word word, entry = { 0 };
	struct words words;

	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		rule.deletes |= span_starts(word.text, "--remove-");
		if (span_in(word.text, "--add-rich-rule --remove-rich-rule")) {
			read_rich_rule(&rule, &words);
			return;
		}
		if (span_is(option, "--zone"))
			zone = word.text;
		else if (span_is(option, "--ipset"))
			set = word.text;
		else if (span_in(option, "--add-entry --remove-entry"))
			entry = word;
		else if (span_in(option, "--add-source --change-source --remove-source") &&
			 !span_starts(word.text, "ipset"))
			rule_source(&rule, &word, false);
		else
			rule_other_address(&rule, &word);
		option = word.text;
	}
	rule.verdict = zone_verdict(zone);
	rule_end(&rule);
	if (is_value(&entry))
		(rule.deletes ? set_delete : set_take)(parser, named_set(parser, "", set), &entry);
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest), second = span_first_word(rest);
	struct rule rule = rule_start(parser);
	struct zone *zone = state;
	struct words words;

	if (cut_command(&line, "firewall-cmd firewall-offline-cmd")) {
		if (has_word(line, "--direct"))
			return false;
		read_command(parser, line);
	} else if (span_is(first, "rule") &&
		   (span_starts(second, "family=") || span_starts(second, "priority=") ||
		    span_is(second, "source"))) {
		words_start(&words, rest);
		read_rich_rule(&rule, &words);
	} else if (span_is(first, "target:") &&
		   span_in(second, "default ACCEPT DROP %%REJECT%% REJECT")) {
		*zone = (struct zone){ zone_verdict(second), true };
	} else if (zone->is_listed && span_is(first, "sources:")) {
		rule.verdict = zone->target;
		while (span_len(rest))
			rule_sources(&rule, span_cut_word(&rest), false);
		rule_end(&rule);
	} else {
		return false;
	}
	return true;
}

const struct format firewalld_format = {
	.name = "firewalld",
	.read_statement = read_statement,
	.state_size = sizeof(struct zone),
};
