// SPDX-License-Identifier: GPL-2.0
/* ufw commands, and what "ufw status" prints. */
#include "import/formats/languages/from_to.h"

#define ACTIONS "allow deny reject limit"

static struct rule start(struct firewall *firewall, struct span action)
{
	return rule_start(firewall, firewall_main_chain(firewall),
			  span_in(action, "deny reject") ? ACTION_DENY : ACTION_ALLOW);
}

static void read_command(struct firewall *firewall, struct span command)
{
	struct span rest = command, word;
	struct rule rule;

	while (cut_argument(&rest, &word) && !span_in(word, ACTIONS))
		;
	command.end = word.p;
	if (has_word(command, "delete") && !span_len(word))
		chain_refuse_deletion(firewall, start(firewall, word).chain);
	if (!span_len(word) || has_word(command, "default --dry-run"))
		return;
	rule = start(firewall, word);
	rule.deletes = has_word(command, "delete");
	rule.prepends = has_word(command, "insert prepend");
	if (has_word(command, "insert") && !has_word(command, "1"))
		parser_quote(firewall->parser, &rule.chain->misplaced);
	rule_limit(&rule, has_word(command, "route") ? NARROWED : ALWAYS);
	read_from_to(&rule, rest);
}

/* [ N] TO ACTION [IN|OUT|FWD] FROM. Takes all up to the action off @rest. */
static struct span cut_to(struct span *rest, struct span *action)
{
	struct span to = *rest;

	do {
		*action = span_cut_word(rest);
	} while (span_len(*action) && !(span_in(*action, ACTIONS) && span_is_upper_case(*action)));
	to.end = span_len(*action) ? action->p : to.p;
	if (span_at(to, 0) == '[')
		span_cut(&to, ']');
	return span_trim(to);
}

static bool is_statement(struct span line)
{
	struct span rest = line, action, to = cut_to(&rest, &action);

	return cut_command(&line, "ufw") ||
	       (span_starts(line, "To  ") && span_contains(line, " Action ")) ||
	       (span_len(to) && span_len(span_trim(rest)) &&
		(span_in(span_first_word(rest), "IN OUT FWD Anywhere") ||
		 span_contains_any(to, "Anywhere /tcp /udp")));
}

static bool has_condition(struct span rest)
{
	rest.end = span_find(rest, '#');
	while (span_in(span_first_word(rest), "(v6) (log) (log-all)"))
		span_cut_word(&rest);
	return span_len(span_trim(rest));
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span rest = line, action, to = cut_to(&rest, &action),
		    direction = span_first_word(rest);
	struct rule rule;

	if (cut_command(&line, "ufw")) {
		read_command(firewall, line);
		return true;
	}
	if (!span_len(to) || !span_len(direction))
		return false;
	rule = start(firewall, action);
	if (span_in(direction, "IN OUT FWD"))
		span_cut_word(&rest);
	rule_limit(&rule, span_is(direction, "OUT") ? NEVER : ALWAYS);
	rule_destination(&rule, span_cut_word(&to));
	action = span_cut_word(&rest);
	if (span_contains_any(action, "/tcp /udp")) {
		action.end -= 4;
		rule_limit(&rule, NARROWED);
	}
	rule_sources(&rule, action, false);
	if (span_is(direction, "FWD") || has_condition(to) || has_condition(rest))
		rule_limit(&rule, has_word(to, "lo") ? NEVER : NARROWED);
	rule_end(&rule);
	return true;
}

const struct format ufw_format = {
	LANGUAGE("ufw"),
	.is_shell = true,
	.is_statement = is_statement,
	.read_statement = read_statement,
};
