// SPDX-License-Identifier: GPL-2.0
/* MikroTik RouterOS: address lists, filter rules and blackhole routes. */
#include "import/formats/firewall/firewall.h"

enum menu { ADDRESS_LISTS, FILTER, RAW, ROUTES, OTHER_MENU };

struct command {
	struct rule rule;
	struct word address, destination;
	struct span list, chain, target;
	bool has_timeout, is_blackhole, is_placed;
};

static enum action action_of(struct span word)
{
	if (span_in(word, "drop reject tarpit"))
		return ACTION_DENY;
	if (span_is(word, "accept"))
		return ACTION_ALLOW;
	return span_is(word, "return") ? ACTION_RETURN : ACTION_NONE;
}

static void read_match(struct rule *rule, struct span key, const struct word *value)
{
	struct span text = value->text;

	if (span_is(key, "src-address"))
		rule_source(rule, value, false);
	else if (span_is(key, "src-address-list"))
		rule_source_set(rule, firewall_set(rule->firewall, "", text), value->negated);
	else if (span_is(key, "action"))
		rule->action = action_of(text);
	else if (span_is(key, "disabled"))
		rule_limit(rule, span_in(text, "yes true") ? NEVER : ALWAYS);
	else if (span_is(key, "connection-state"))
		rule_limit(rule, state_condition(span_starts(text, "new") ? text : span_of(""),
						 value->negated));
	else if (span_contains_any(key, "port protocol interface dst-address"))
		rule_limit(rule, NARROWED);
	else if (!span_in(key, "comment log log-prefix reject-with distance on-error do"))
		rule_limit(rule, SOMETIMES);
}

static void read_property(struct command *command, struct span key, const struct word *value)
{
	if (span_in(key, "address addr a"))
		command->address = *value;
	else if (span_in(key, "list l"))
		command->list = value->text;
	else if (span_is(key, "chain"))
		command->chain = value->text;
	else if (span_is(key, "jump-target"))
		command->target = value->text;
	else
		read_match(&command->rule, key, value);
	if (span_is(key, "dst-address"))
		command->destination = *value;
	command->has_timeout |= span_is(key, "timeout");
	command->is_placed |= span_is(key, "place-before");
	command->is_blackhole |= span_is(key, "type") && span_is(value->text, "blackhole");
}

static void end_command(struct command *command, enum menu menu)
{
	struct rule *rule = &command->rule;
	struct firewall *firewall = rule->firewall;
	const char *scope = menu == RAW ? "raw/" : "";
	bool is_active = rule->condition < NEVER;

	if (menu == ROUTES && command->is_blackhole && is_active) {
		rule->chain = firewall_chain(firewall, "routes/", span_of(""));
		chain_hook(rule->chain, ALWAYS);
		rule->action = ACTION_DENY;
		rule->condition = ALWAYS;
		rule_source(rule, &command->destination, false);
	} else if ((menu == FILTER || menu == RAW) && span_len(command->chain)) {
		rule->chain = firewall_chain(firewall, scope, command->chain);
		chain_hook_by_name(rule->chain, command->chain);
		if (span_len(command->target))
			rule_jump(rule, ACTION_JUMP,
				  firewall_chain(firewall, scope, command->target));
		if (command->is_placed)
			parser_quote(firewall->parser, &rule->chain->misplaced);
	} else if (menu == ADDRESS_LISTS && is_active && span_len(command->address.text) &&
		   *command->address.text.p != '$' && (span_len(command->list) || !rule->deletes)) {
		firewall->parser->left_out[LEFT_TIMEOUTS] += command->has_timeout;
		(rule->deletes ? set_delete : set_add)(firewall,
						       firewall_set(firewall, "", command->list),
						       &command->address);
	} else if (menu == ADDRESS_LISTS && rule->deletes) {
		for_each_named(struct set, set, firewall->sets)
			if (firewall_step(firewall, 1) && is_value(&command->address))
				set_delete(firewall, set, &command->address);
	} else {
		firewall->parser->left_out[LEFT_UNBLOCKED] += is_value(&command->address);
	}
	rule_end(rule);
}

/* A value in quotes may be several words, and so may one with commas. */
static bool cut_value(struct words *words, struct word *value)
{
	struct span *rest = &words->rest, text;

	words_next(words, value);
	if (span_at(*rest, 0) == '"' && !words->quote_end && cut_argument(rest, &text)) {
		entry_whole(text, value);
		value->text = text;
		return true;
	}
	return !is_blank(span_at(*rest, 0)) && words_next(words, value);
}

static struct command start_command(struct firewall *firewall, struct span verb)
{
	struct command command = { .rule = rule_start(firewall, NULL, ACTION_ALLOW) };

	command.rule.deletes = span_is(verb, "remove");
	rule_limit(&command.rule, span_in(verb, "add remove") ? ALWAYS : NEVER);
	return command;
}

static enum menu menu_of(struct span path)
{
	path.end = span_find(path, '=');
	if (span_contains_any(path, "filter raw"))
		return span_contains(path, "filter") ? FILTER : RAW;
	if (span_contains(path, "address-list"))
		return ADDRESS_LISTS;
	return span_contains(path, "route") ? ROUTES : OTHER_MENU;
}

static bool names_menu(struct span line)
{
	return span_starts(line, "/ip ") || span_starts(line, "/ip/") ||
	       span_starts(line, "/ipv6") || span_starts(line, "ip firewall ");
}

static bool is_statement(struct span line)
{
	struct span rest = line, first = span_cut_word(&rest);

	return names_menu(line) ||
	       (span_is(first, "add") && span_has(span_first_word(rest), '=')) ||
	       ((*first.p == ':' || span_is(first, "do")) && span_contains(line, "address="));
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct command command = start_command(firewall, span_of(""));
	enum menu *menu = state;
	struct word word, value;
	struct words words;

	if (*line.p == '/' || names_menu(line))
		*menu = menu_of(line);
	else if (!is_statement(line) && !span_in(span_first_word(line), "remove set"))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (span_at(words.rest, 0) == '=') {
			if (cut_value(&words, &value))
				read_property(&command, word.text, &value);
		} else if (!word.quoted && span_in(word.text, "add remove set print if")) {
			end_command(&command, *menu);
			command = start_command(firewall, word.text);
		} else if (span_is(word.text, "new")) {
			command.rule.condition = SOMETIMES;
		} else {
			command.is_blackhole |= span_is(word.text, "blackhole");
			*menu = span_is(word.text, "address-list") ? ADDRESS_LISTS : *menu;
		}
	}
	end_command(&command, *menu);
	return true;
}

const struct format routeros_format = {
	LANGUAGE("routeros"),
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(enum menu),
};
