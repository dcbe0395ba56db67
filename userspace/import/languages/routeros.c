// SPDX-License-Identifier: GPL-2.0
/* MikroTik RouterOS: address lists, filter rules and blackhole routes. */
#include "import/format.h"
#include "import/rule.h"

struct menu {
	bool is_other; /* than the address lists */
	struct named *list; /* that was named last */
};

struct command {
	struct rule rule;
	struct word address, destination;
	struct span list;
	bool has_timeout, is_blackhole;
};

static void read_property(struct command *command, struct span key, const struct word *value)
{
	struct rule *rule = &command->rule;
	struct span text = value->text;

	if (span_in(key, "address addr a"))
		command->address = *value;
	else if (span_in(key, "list l"))
		command->list = text;
	else if (span_is(key, "dst-address"))
		command->destination = *value;
	else if (span_is(key, "src-address"))
		rule_source(rule, value, false);
	else if (span_is(key, "src-address-list"))
		rule_source_set(rule, named_set(rule->parser, "", text), value->negated);
	else if (span_is(key, "dst-address-list"))
		rule_other_set(rule, named_set(rule->parser, "", text));
	else if (span_is(key, "action"))
		rule->verdict = span_is(text, "tarpit") ? VERDICT_DENY : verdict_of(text);
	else
		rule_other_address(rule, value);
	command->has_timeout |= span_is(key, "timeout");
	rule->inactive |= (span_is(key, "disabled") && span_in(text, "yes true")) ||
			  (span_is(key, "chain") && span_is(text, "output"));
	rule->has_ports |= span_in(key, "dst-port src-port port");
	rule->conditional |= span_contains_any(key,
					       "connection- limit content tcp-flags psd layer7") ||
			     span_is(key, "time");
}

static void end_command(struct command *command, struct menu *menu)
{
	struct rule *rule = &command->rule;
	struct parser *parser = rule->parser;
	struct word *address = &command->address;

	if (command->is_blackhole) {
		rule->verdict = VERDICT_DENY;
		rule_source(rule, &command->destination, false);
	} else {
		rule_other_address(rule, &command->destination);
	}
	rule_end(rule);
	if (!span_len(address->text) || *address->text.p == '$')
		return;
	if (!rule->inactive && (span_len(command->list) || (!menu->is_other && !rule->deletes)))
		menu->list = named_set(parser, "", command->list);
	if (rule->inactive || !menu->list || (menu->is_other && !span_len(command->list))) {
		rule_other_address(rule, address);
	} else if (rule->deletes) {
		set_delete(parser, menu->list, address);
	} else {
		parser->left_out[LEFT_TIMEOUTS] += command->has_timeout;
		set_take(parser, menu->list, address);
	}
}

/* A value in quotes may be several words. */
static bool cut_value(struct words *words, struct word *value)
{
	struct span *rest = &words->rest, quoted;

	words_next(words, value);
	if (span_at(*rest, 0) != '"' || words->quote_end || !cut_argument(rest, &quoted))
		return !is_blank(span_at(*rest, 0)) && words_next(words, value);
	entry_whole(quoted, value);
	value->text = quoted;
	return true;
}

static void read_commands(struct parser *parser, struct menu *menu, struct span line)
{
	struct command command = { .rule = rule_start(parser) };
	struct word word, value;
	struct words words;

	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (span_at(words.rest, 0) == '=') {
			if (cut_value(&words, &value))
				read_property(&command, word.text, &value);
			command.is_blackhole |= span_is(word.text, "type") &&
						span_is(value.text, "blackhole");
		} else if (!word.quoted && span_in(word.text, "add remove set print if")) {
			end_command(&command, menu);
			command = (struct command){ .rule = rule_start(parser) };
			command.rule.deletes = span_is(word.text, "remove");
			command.rule.inactive = !span_in(word.text, "add remove");
		} else {
			command.is_blackhole |= span_is(word.text, "blackhole");
			rule_other_address(&command.rule, &word);
		}
	}
	end_command(&command, menu);
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest);
	bool known = parser->language == &routeros_format;
	struct menu *menu = state;

	if (span_in(first, "/ip /ipv6") || span_starts(first, "/ip/") ||
	    span_starts(first, "/ipv6/") || (known && *first.p == '/') ||
	    (span_is(first, "ip") && span_contains(rest, "address-list"))) {
		menu->is_other = !span_contains(line, "address-list") ||
				 span_contains(line, "chain=");
	} else if (span_in(first, "add remove set")) {
		if (!span_has(span_first_word(rest), '=') && span_at(span_trim(rest), 0) != '[')
			return false;
	} else if ((*first.p != ':' && !span_is(first, "do")) ||
		   !(span_contains(line, "address=") || (known && !has_entry(line)))) {
		return false;
	}
	read_commands(parser, menu, line);
	return true;
}

const struct format routeros_format = {
	.name = "routeros",
	.read_statement = read_statement,
	.state_size = sizeof(struct menu),
};
