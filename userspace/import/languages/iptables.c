// SPDX-License-Identifier: GPL-2.0
/* iptables commands, and what iptables-save writes. */
#include "import/format.h"
#include "import/languages/iptables.h"

struct command {
	struct rule rule;
	bool negates; /* the next option */
};

void iptables_target(struct rule *rule, struct span target)
{
	if (span_in(target, "DROP REJECT TARPIT"))
		rule->verdict = VERDICT_DENY;
	else if (span_in(target, "ACCEPT RETURN"))
		rule->verdict = VERDICT_ALLOW;
	else if (span_len(target))
		rule->jump = named_chain(rule->parser, "", target);
}

bool iptables_is_outbound(struct span chain)
{
	return span_contains_any(chain, "output postrouting");
}

void iptables_match_set(struct rule *rule, struct span name, struct span flags, bool negated)
{
	struct named *set = named_set(rule->parser, "", name);

	if (span_starts(flags, "src"))
		rule_source_set(rule, set, negated);
	else
		rule_other_set(rule, set);
}

/* The case of a one-letter option is its meaning. */
static bool is_option(struct span argument, char letter, const char *long_names)
{
	return (span_len(argument) == 2 && *argument.p == '-' && argument.p[1] == letter) ||
	       span_in(argument, long_names);
}

static struct span cut_value(struct command *command, struct span *rest)
{
	struct span value;

	/* Old versions put the negation behind the option. */
	if (cut_argument(rest, &value) && span_is(value, "!")) {
		command->negates = true;
		cut_argument(rest, &value);
	}
	return value;
}

static void read_match(struct command *command, struct span option, struct span *rest)
{
	struct rule *rule = &command->rule;
	struct span value;

	if (is_option(option, 's', "--source --src --src-range")) {
		value = cut_value(command, rest);
		rule_sources(rule, value, command->negates);
	} else if (span_in(option, "--match-set --set")) {
		value = cut_value(command, rest);
		iptables_match_set(rule, value, cut_value(command, rest), command->negates);
	} else if (is_option(option, 'm', "--match")) {
		value = cut_value(command, rest);
		rule->conditional |=
			!span_in(value, "tcp udp icmp icmp6 multiport iprange set comment physdev");
		return;
	} else if (!span_starts(option, "-")) {
		rule_other_addresses(rule, option);
		return;
	}
	rule->conditional |= is_option(option, 'f', "--fragment --syn --tcp-flags");
	rule->has_ports |= span_contains(option, "port");
	rule->has_matches = true;
}

static void read_option(struct command *command, struct span option, struct span *rest)
{
	struct rule *rule = &command->rule;
	struct span value;

	rule->deletes |= is_option(option, 'D', "--delete");
	rule->inactive |= is_option(option, 'C', "--check");
	if (is_option(option, 'A', "--append") || is_option(option, 'I', "--insert") ||
	    is_option(option, 'D', "--delete") || is_option(option, 'R', "--replace")) {
		value = cut_value(command, rest);
		rule->chain = named_chain(rule->parser, "", value);
		rule->inactive |= iptables_is_outbound(value);
	} else if (is_option(option, 'j', "--jump") || is_option(option, 'g', "--goto")) {
		iptables_target(rule, cut_value(command, rest));
	} else if (is_option(option, 't', "--table --comment --log-prefix --reject-with")) {
		cut_value(command, rest);
	} else if (!is_option(option, 'w', "--wait")) {
		rule->inactive |= span_is(option, "OUTPUT");
		rule->deletes |= span_is(option, "--remove-rule");
		read_match(command, option, rest);
	}
}

static void read_command(struct parser *parser, struct span *rest)
{
	struct command command = { .rule = rule_start(parser) };
	struct span argument;

	while (cut_argument(rest, &argument) && !span_in(argument, "; && ||")) {
		if (!span_is(argument, "!"))
			read_option(&command, argument, rest);
		command.negates = span_is(argument, "!");
	}
	rule_end(&command.rule);
}

static bool is_rule(struct span line)
{
	struct span first = span_first_word(line);

	if (cut_command(&line, "iptables ip6tables iptables-nft ip6tables-nft iptables-legacy "
			       "ip6tables-legacy"))
		return span_at(line, 0) == '-';
	if (span_len(first) == 2 && *first.p == '-' && span_has(span_of("AIDNP"), first.p[1]))
		return true;
	/* Behind counters, a variable for the program, or firewall-cmd --direct. */
	return !begins_with_entry(line) && span_contains(line, " -j ") && has_word(line, "-j");
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	if (span_in(line, "*filter *nat *mangle *raw *security COMMIT") ||
	    (*line.p == ':' && span_last(line) == ']' && is_letter(span_at(line, 1))))
		return true;
	if (!is_rule(line))
		return false;
	while (!is_comment(span_trim(line)) || span_at(span_trim(line), 0) == ';')
		read_command(parser, &line);
	return true;
}

const struct format iptables_format = {
	.name = "iptables",
	.read_statement = read_statement,
};
