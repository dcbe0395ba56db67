// SPDX-License-Identifier: GPL-2.0
/* What iptables-save writes, and scripts of iptables and ipset commands. */
#include <stdio.h>

#include "import/formats/languages/ipset.h"
#include "import/formats/languages/iptables.h"

#define PROGRAMS "iptables iptables-nft iptables-legacy"
#define PROGRAMS6 "ip6tables ip6tables-nft ip6tables-legacy"
#define SCOPE_SIZE 96

struct script {
	unsigned int nr_tables; /* that iptables-save has begun */
	struct set *listed;
};

struct command {
	struct rule rule;
	struct span rest;
	bool negates; /* this option */
	char verb;
	struct span table, chain, target;
	bool has_position;
	enum action action;
};

struct chain *iptables_chain(struct firewall *firewall, const char *scope, struct span name)
{
	struct chain *chain = firewall_chain(firewall, scope, name);

	if (span_is_upper_case(name))
		chain_hook_by_name(chain, name);
	/* For a fragment, such as ufw's, in which nothing leads to the chain. */
	if (!chain->is_hooked && span_contains_any(name, "output forward"))
		chain->condition = span_contains(name, "output") ? NEVER : NARROWED;
	return chain;
}

/* A target that only logs or marks is like a chain without rules. */
void iptables_target(struct rule *rule, const char *scope, struct span target, enum action action)
{
	if (!span_len(target))
		return;
	if (!span_is_upper_case(target) ||
	    !span_in(target, "DROP REJECT TARPIT ACCEPT QUEUE NFQUEUE RETURN"))
		rule_jump(rule, action, firewall_chain(rule->firewall, scope, target));
	else if (span_in(target, "DROP REJECT TARPIT"))
		rule->action = ACTION_DENY;
	else
		rule->action = span_is(target, "RETURN") ? ACTION_RETURN : ACTION_ALLOW;
}

void iptables_match_set(struct rule *rule, struct span name, struct span flags, bool negated)
{
	if (span_starts(flags, "src"))
		rule_source_set(rule, firewall_set(rule->firewall, "", name), negated);
	else
		rule_limit(rule, NARROWED);
}

/* The case of a one-letter option is its meaning. */
static bool is_option(struct span argument, char letter, const char *long_names)
{
	return (span_len(argument) == 2 && *argument.p == '-' && argument.p[1] == letter) ||
	       span_in(argument, long_names);
}

static struct span cut_value(struct command *command)
{
	struct span value;

	/* Old versions put the negation behind the option. */
	if (cut_argument(&command->rest, &value) && span_is(value, "!")) {
		command->negates = true;
		cut_argument(&command->rest, &value);
	}
	return value;
}

static bool read_verb(struct command *command, struct span option)
{
	static const char *const verbs[] = { "A --append",    "I --insert", "D --delete",
					     "R --replace",   "C --check",  "F --flush",
					     "N --new-chain", "P --policy" };

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++) {
		if (!is_option(option, *verbs[i], verbs[i] + 2))
			continue;
		command->verb = *verbs[i];
		if (span_at(span_first_word(command->rest), 0) != '-')
			command->chain = cut_value(command);
		if (span_number(span_first_word(command->rest)) > 0)
			command->has_position = !span_is(cut_value(command), "1") ||
						*verbs[i] != 'I';
		return true;
	}
	return false;
}

static void read_match(struct command *command, struct span option, struct span value)
{
	struct rule *rule = &command->rule;

	if (is_option(option, 's', "--source --src --src-range")) {
		rule_limit(rule, rule->has_sources && !command->negates ? SOMETIMES : ALWAYS);
		rule_sources(rule, value, command->negates);
	} else if (is_option(option, 'd', "--destination --dst --dst-range")) {
		rule_destination(rule, value);
	} else if (span_in(option, "--match-set --set")) {
		iptables_match_set(rule, value, cut_value(command), command->negates);
	} else if (is_option(option, 'i', "--in-interface")) {
		rule_limit(rule, interface_condition(value, command->negates));
	} else if (is_option(option, 'p', "--protocol") ||
		   is_option(option, 'o', "--out-interface")) {
		rule_limit(rule, span_in(value, "all 0") ? ALWAYS : NARROWED);
	} else if (span_in(option, "--state --ctstate")) {
		rule_limit(rule, state_condition(value, command->negates));
	} else if (is_option(option, 'm', "--match")) {
		if (!span_in(value, "iprange set comment"))
			rule_limit(rule,
				   span_in(value, "tcp udp sctp icmp icmp6 multiport physdev") ?
					   NARROWED :
					   SOMETIMES);
	} else {
		parser_pass_over(rule->firewall->parser,
				 span_contains(option, "comment") ? option : value);
	}
}

static void read_option(struct command *command, struct span option)
{
	struct span next = span_first_word(command->rest);

	if (is_option(option, 'f', "--fragment --syn --tcp-flags --tcp-option")) {
		rule_limit(&command->rule, SOMETIMES);
	} else if (*option.p != '-' || read_verb(command, option) || span_at(next, 0) == '-' ||
		   (span_is(next, "!") &&
		    span_at(span_trim(span_from(command->rest, next.end)), 0) == '-')) {
		/* It has no value. */
	} else if (is_option(option, 't', "--table")) {
		command->table = cut_value(command);
	} else if (is_option(option, 'j', "--jump") || is_option(option, 'g', "--goto")) {
		command->action = is_option(option, 'j', "--jump") ? ACTION_JUMP : ACTION_GOTO;
		command->target = cut_value(command);
	} else {
		read_match(command, option, cut_value(command));
	}
}

static void run_command(struct command *command, const char *scope)
{
	struct rule *rule = &command->rule;
	struct firewall *firewall = rule->firewall;
	struct chain *chain = span_len(command->chain) ?
				      iptables_chain(firewall, scope, command->chain) :
				      NULL;

	if (command->verb == 'F' && chain)
		chain_flush(firewall, chain);
	else if (command->verb == 'F')
		firewall_flush_chains(firewall, scope);
	else if (command->has_position && chain && command->verb != 'I')
		chain_refuse_deletion(firewall, chain);
	else if (command->has_position && chain)
		parser_quote(firewall->parser, &chain->misplaced);

	rule->chain = command->verb && span_has(span_of("AID"), command->verb) ? chain : NULL;
	rule->prepends = command->verb == 'I';
	rule->deletes = command->verb == 'D';
	iptables_target(rule, scope, command->target, command->action);
	rule_end(rule);
}

/* Takes the program or the counters off @text. Returns who has the tables, or NULL. */
static const char *cut_program(struct span *text)
{
	struct span rest = *text, first = span_cut_word(&rest);

	if (cut_command(text, PROGRAMS))
		return "4";
	if (cut_command(text, PROGRAMS6))
		return "6";
	if (span_at(first, 0) == '$' && span_contains_any(first, "ipt ip6t")) {
		*text = rest;
		return span_has(first, '6') ? "6" : "4";
	}
	if (span_at(first, 0) == '[' && span_has(first, ':'))
		first = span_cut_word(&rest);
	if (span_len(first) != 2 || *first.p != '-' || !span_has(span_of("AIDNP"), first.p[1]))
		return NULL;
	*text = span_from(*text, first.p);
	return "";
}

static void name_table(const struct script *script, const char *program, struct span table,
		       char scope[SCOPE_SIZE])
{
	snprintf(scope, SCOPE_SIZE, "%s/%u/%.*s/", program, *program ? 0 : script->nr_tables,
		 SPAN_ARGS(table));
}

static bool read_command(struct firewall *firewall, struct span text, const struct script *script)
{
	const char *program = cut_program(&text);
	struct command command = { .rule = rule_start(firewall, NULL, ACTION_NONE),
				   .rest = text,
				   .table = span_of("filter") };
	char scope[SCOPE_SIZE];
	struct span argument;

	if (!program)
		return false;
	while (cut_argument(&command.rest, &argument)) {
		/* "--source=192.0.2.1" */
		if (span_starts(argument, "--") && span_has(argument, '=')) {
			argument.end = span_find(argument, '=');
			command.rest.p = argument.end + 1;
		}
		/* A shell variable may stand for any match. */
		if (span_at(argument, 0) == '$')
			rule_limit(&command.rule, NARROWED);
		else if (span_len(argument) && !span_is(argument, "!"))
			read_option(&command, argument);
		command.negates = span_is(argument, "!");
	}
	name_table(script, program, command.table, scope);
	run_command(&command, scope);
	return true;
}

static bool is_table(struct span line)
{
	return span_in(line, "*filter *nat *mangle *raw *security");
}

static bool is_iptables_statement(struct span line)
{
	struct span command;

	if (is_table(line))
		return true;
	while (cut_shell_command(&line, &command))
		if (cut_program(&command) && span_at(span_trim(command), 0) == '-')
			return true;
	return false;
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct script *script = state;
	char scope[SCOPE_SIZE];

	script->nr_tables += is_table(line);
	if (*line.p == ':' && is_letter(span_at(line, 1))) {
		name_table(script, "", span_of("filter"), scope);
		iptables_chain(firewall, scope, span_first_word(span_from(line, line.p + 1)));
		return true;
	}
	return read_ipset_listing(firewall, line, &script->listed) ||
	       read_ipset_command(firewall, line) || read_command(firewall, line, script);
}

const struct format iptables_format = {
	LANGUAGE("iptables"),
	.is_shell = true,
	.is_statement = is_iptables_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct script),
};

const struct format ipset_format = {
	LANGUAGE("ipset"),
	.is_shell = true,
	.is_statement = is_ipset_statement,
	.has_lists = true,
	.read_statement = read_statement,
	.state_size = sizeof(struct script),
};
