// SPDX-License-Identifier: GPL-2.0
/* firewall-cmd's commands and listings, and rich rules. */
#include "import/formats/languages/firewalld.h"

#define PROGRAMS "firewall-cmd firewall-offline-cmd"
#define MAX_PRIORITY 32768

struct listing {
	struct chain *zone;
	bool drops;
};

void firewalld_element(struct rule *rule, struct span name)
{
	if (span_in(name, "accept drop reject"))
		rule->action = span_is(name, "accept") ? ACTION_ALLOW : ACTION_DENY;
	else if (span_in(name,
			 "destination service port protocol source-port icmp-type icmp-block"))
		rule_limit(rule, NARROWED);
	/* Behind "log", a limit is the log's own. */
	else if (span_is(name, "limit") && rule->action)
		rule_limit(rule, SOMETIMES);
}

void firewalld_end_rule(struct rule *rule, struct span priority)
{
	bool is_negative = span_at(priority, 0) == '-';
	long long number = span_number(span_from(priority, priority.p + is_negative));

	if (number > 0 && number <= MAX_PRIORITY)
		rule->priority = 2 * (int)(is_negative ? -number : number);
	else
		rule->priority = rule->action == ACTION_ALLOW;
	rule_end(rule);
}

void firewalld_open(struct firewall *firewall, struct chain *zone)
{
	struct rule rule = rule_start(firewall, zone, ACTION_ALLOW);

	rule_limit(&rule, NARROWED);
	firewalld_end_rule(&rule, span_of(""));
}

struct rule firewalld_binding(struct firewall *firewall, struct chain *zone, struct span target)
{
	struct rule rule = rule_start(firewall, zone,
				      span_in(target, "drop block reject %%REJECT%%") ?
					      ACTION_DENY :
					      ACTION_NONE);

	rule.priority = 4 * MAX_PRIORITY;
	return rule;
}

static void read_rich_rule(struct rule *rule, struct words *words)
{
	struct span element = span_of(""), key = element, priority = element;
	bool negated = false;
	struct word word;

	for (; words_next_text(words, &word) && !span_starts(word.text, "--"); key = word.text) {
		bool is_source = span_is(element, "source");

		if (is_source && span_in(key, "address mac"))
			rule_source(rule, &word, negated);
		else if (is_source && span_is(key, "ipset"))
			rule_source_set(rule, firewall_set(rule->firewall, "", word.text), negated);
		else if (span_is(key, "priority"))
			priority = word.text;
		else if (is_value(&word))
			rule_destination(rule, word.text);
		else if (!span_in(key, "prefix name"))
			firewalld_element(rule, word.text);
		if (span_in(word.text, "source destination"))
			element = word.text;
		negated |= is_source && span_is(word.text, "not");
	}
	firewalld_end_rule(rule, priority);
}

static struct span option_value(struct span line, const char *option)
{
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next_text(&words, &word))
		if (span_is(word.text, option) && words_next_text(&words, &word))
			return word.text;
	return span_of("");
}

static void bind_source(struct rule *rule, struct span source)
{
	if (span_starts(source, "ipset:"))
		rule_source_set(rule,
				firewall_set(rule->firewall, "", span_from(source, source.p + 6)),
				false);
	else
		rule_sources(rule, source, false);
	rule_end(rule);
}

static bool read_command(struct firewall *firewall, struct span line)
{
	struct span zone = option_value(line, "--zone"), set = option_value(line, "--ipset");
	struct chain *chain = firewall_chain(firewall, "", zone);
	struct word option, value;
	struct words words;

	words_start(&words, line);
	while (words_next_text(&words, &option)) {
		struct rule rule = firewalld_binding(firewall, chain, zone);

		rule.deletes = span_starts(option.text, "--remove-");
		if (span_in(option.text, "--add-rich-rule --remove-rich-rule")) {
			rule.action = ACTION_NONE;
			read_rich_rule(&rule, &words);
		} else if (span_in(option.text, "--add-service --add-port")) {
			firewalld_open(firewall, chain);
		} else if (span_in(option.text, "--add-source --change-source --remove-source") &&
			   words_next_text(&words, &value)) {
			bind_source(&rule, value.text);
		} else if (span_in(option.text, "--add-entry --remove-entry") &&
			   words_next_text(&words, &value)) {
			(rule.deletes ? set_delete :
					set_add)(firewall, firewall_set(firewall, "", set), &value);
		} else if (is_value(&option)) {
			return false;
		}
	}
	return true;
}

static bool is_rich_rule(struct span line)
{
	return span_starts(line, "rule family=") || span_starts(line, "rule priority=") ||
	       span_starts(line, "rule source ");
}

static bool is_target(struct span line)
{
	return span_is(span_cut_word(&line), "target:") &&
	       span_in(span_trim(line), "default ACCEPT DROP %%REJECT%% REJECT");
}

static bool is_statement(struct span line)
{
	return is_rich_rule(line) || is_target(line) || cut_command(&line, PROGRAMS);
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest);
	struct listing *listing = state;
	struct words words;
	struct rule rule;

	if (cut_command(&line, PROGRAMS))
		return read_command(firewall, line);
	if (is_target(line) || !listing->zone)
		listing->zone = firewall_new_chain(firewall);
	if (is_target(line)) {
		listing->drops = firewalld_binding(firewall, NULL, span_trim(rest)).action;
	} else if (is_rich_rule(line)) {
		rule = rule_start(firewall, listing->zone, ACTION_NONE);
		words_start(&words, rest);
		read_rich_rule(&rule, &words);
	} else if (span_in(first, "services: ports: protocols:") && span_len(rest)) {
		firewalld_open(firewall, listing->zone);
	} else if (span_is(first, "sources:")) {
		while (span_len(rest)) {
			rule = firewalld_binding(firewall, listing->zone,
						 span_of(listing->drops ? "drop" : ""));
			bind_source(&rule, span_cut_word(&rest));
		}
	} else {
		return false;
	}
	return true;
}

const struct format firewalld_format = {
	LANGUAGE("firewalld"),
	.is_shell = true,
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct listing),
};
