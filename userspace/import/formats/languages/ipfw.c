// SPDX-License-Identifier: GPL-2.0
/* FreeBSD's ipfw: commands, and what "ipfw list" prints. */
#include "import/formats/languages/from_to.h"

#define DENIALS "deny drop reject reset unreach"
#define OTHERS "allow accept pass permit skipto"

/* table NAME add ADDRESS [VALUE]... */
static void read_table(struct firewall *firewall, struct span rest)
{
	struct set *table = firewall_set(firewall, "", span_cut_word(&rest));
	struct span verb = span_cut_word(&rest);
	struct word word;

	if (span_is(verb, "flush"))
		set_flush(firewall, table);
	while (span_len(rest) && span_in(verb, "add delete"))
		if (entry_whole(span_cut_word(&rest), &word))
			(span_is(verb, "add") ? set_add : set_delete)(firewall, table, &word);
}

/* Takes all up to the action off @line, and returns that. */
static struct span cut_action(struct span *line, long long *number)
{
	struct span word;

	if (!cut_command(line, "ipfw") && span_at(*line, 0) == '$')
		span_cut_word(line);
	for (*number = -1;
	     word = span_cut_word(line), span_in(word, "-q -f add") || span_number(word) >= 0;)
		*number = *number < 0 ? span_number(word) : *number;
	return word;
}

static bool is_statement(struct span line)
{
	struct span rest = line;
	long long number;

	return cut_command(&line, "ipfw") ||
	       (span_in(cut_action(&rest, &number), DENIALS " " OTHERS) &&
		rest.p > span_first_word(line).end && has_word(rest, "from") &&
		has_word(rest, "to"));
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct chain *chain = firewall_main_chain(firewall);
	long long number, *highest = state;
	struct span action = cut_action(&line, &number);
	struct rule rule = rule_start(firewall, chain,
				      span_in(action, DENIALS) ? ACTION_DENY : ACTION_ALLOW);

	if (span_is(action, "table")) {
		read_table(firewall, line);
		return true;
	}
	if (span_is(action, "flush"))
		chain_flush(firewall, chain);
	else if (span_is(action, "delete"))
		chain_refuse_deletion(firewall, chain);
	if (!span_in(action, DENIALS " " OTHERS " count nat divert pipe queue fwd"))
		return false;
	if (number >= 0 && number < *highest)
		parser_quote(firewall->parser, &chain->misplaced);
	*highest = number > *highest ? number : *highest;
	if (span_in(action, "unreach skipto"))
		span_cut_word(&line);
	if (!span_in(action, DENIALS " " OTHERS))
		rule.action = ACTION_NONE;
	read_from_to(&rule, line);
	return true;
}

const struct format ipfw_format = {
	LANGUAGE("ipfw"),
	.is_shell = true,
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(long long),
};
