// SPDX-License-Identifier: GPL-2.0
/* ufw commands, and what "ufw status" prints. */
#include "import/format.h"
#include "import/languages/from_to.h"

#define ACTIONS "allow deny reject limit"

static void read_command(struct parser *parser, struct span rest)
{
	struct rule rule = rule_start(parser);
	struct span word;

	while (cut_argument(&rest, &word) && !span_in(word, ACTIONS))
		rule.deletes |= span_is(word, "delete");
	rule.verdict = verdict_of(word);
	read_from_to(&rule, rest);
}

/* [ N] TO ACTION [IN|OUT|FWD] FROM */
static bool read_status(struct parser *parser, struct span line)
{
	struct span rest = line, action, direction, to;
	struct rule rule = rule_start(parser);

	do {
		action = span_cut_word(&rest);
	} while (span_len(action) && !(span_in(action, ACTIONS) && span_is_upper_case(action)));
	to = (struct span){ line.p, action.p };
	direction = span_first_word(rest);
	if (!span_len(action) || !span_len(to) || !span_len(direction))
		return false;
	if (span_in(direction, "IN OUT FWD"))
		span_cut_word(&rest);
	else if (parser->language != &ufw_format && !span_contains_any(to, "Anywhere /tcp /udp"))
		return false;
	rule.verdict = verdict_of(action);
	rule.inactive = span_is(direction, "OUT");
	rule.has_ports = span_contains_any(to, "/tcp /udp") || span_number(span_trim(to)) >= 0;
	rule_other_addresses(&rule, to);
	rule_sources(&rule, span_cut_word(&rest), false);
	rule_end(&rule);
	return true;
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	if (cut_command(&line, "ufw")) {
		read_command(parser, line);
		return true;
	}
	if (span_starts(line, "To ") && span_contains(line, " Action ") &&
	    span_contains(line, " From"))
		return true;
	return read_status(parser, line);
}

const struct format ufw_format = {
	.name = "ufw",
	.read_statement = read_statement,
	.may_begin_with_entry = true,
};
