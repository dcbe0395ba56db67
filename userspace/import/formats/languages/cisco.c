// SPDX-License-Identifier: GPL-2.0
/* Cisco's access lists, prefix lists and null routes. Each list is a chain. */
#include "import/formats/firewall/firewall.h"

#define PROTOCOLS "ip ipv4 ipv6 tcp udp icmp gre esp"

struct cisco {
	struct chain *list;
	long long sequence; /* the highest in it */
};

static void read_entry(struct rule *rule, struct span rest)
{
	struct words words;
	struct word word;

	words_start(&words, rest);
	while (words_next_text(&words, &word)) {
		if (span_in(word.text, "le ge")) {
			words_next_text(&words, &word);
		} else if (span_in(word.text, "ip ipv4 ipv6 host log log-input")) {
			continue;
		} else if (!rule->has_sources && !span_in(word.text, PROTOCOLS) &&
			   span_number(word.text) < 0) {
			word.wildcard = false;
			rule_source(rule, &word, false);
		} else if (span_in(word.text, "established inactive")) {
			rule_limit(rule, NEVER);
		} else if (span_in(word.text, "time-range fragments syn")) {
			rule_limit(rule, SOMETIMES);
		} else if (span_number(word.text) >= 0 && span_starts(words.rest, " match")) {
			break;
		} else {
			rule_destination(rule, word.text);
		}
	}
	rule_end(rule);
}

/* Takes "[ip] access-list [extended] NAME" off @rest, and returns the name, or nothing. */
static struct span cut_list(struct span *rest)
{
	struct span ahead = *rest, word = span_cut_word(&ahead);

	/* "show access-lists" has "Extended IP access list NAME". */
	if (span_in(word, "Extended Standard") && pass_block_comment(&ahead, " access list ")) {
		*rest = ahead;
		return span_cut_word(rest);
	}
	if (span_in(word, "ip ipv4 ipv6"))
		word = span_cut_word(&ahead);
	if (!span_in(word, "access-list prefix-list"))
		return span_of("");
	*rest = ahead;
	word = span_cut_word(rest);
	return span_in(word, "extended standard") ? span_cut_word(rest) : word;
}

static struct span cut_action(struct span *rest, long long *sequence)
{
	struct span word;

	for (*sequence = -1; word = span_cut_word(rest),
	    span_number(word) >= 0 || span_in(word, "seq sequence line extended standard");)
		*sequence = span_number(word) >= 0 ? span_number(word) : *sequence;
	return word;
}

static bool is_null_route(struct span line)
{
	return span_in(span_cut_word(&line), "ip ipv6") && span_is(span_cut_word(&line), "route") &&
	       has_word(line, "null0");
}

/* "deny 192.0.2.1" alone may be any language. */
static bool is_statement(struct span line)
{
	long long sequence;
	struct word word;

	if (is_null_route(line) || span_len(cut_list(&line)))
		return true;
	if (!span_in(cut_action(&line, &sequence), "deny permit"))
		return false;
	entry_scan(span_trim(line), &word);
	return word.wildcard || span_is(word.text, "host") ||
	       (span_in(word.text, PROTOCOLS) && !has_word(line, "from"));
}

static void read_null_route(struct firewall *firewall, struct span rest, bool deletes)
{
	struct rule rule = rule_start(firewall, firewall_chain(firewall, " ", span_of("routes")),
				      ACTION_DENY);
	struct words words;
	struct word word;

	rule.deletes = deletes;
	words_start(&words, rest);
	while (words_next_text(&words, &word) && !is_value(&word))
		;
	rule_source(&rule, &word, false);
	rule_end(&rule);
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	bool deletes = span_is(span_first_word(line), "no") && span_len(span_cut_word(&line));
	struct span rest = line, name = cut_list(&rest), action;
	struct cisco *cisco = state;
	struct chain *list = span_len(name) || !cisco->list ? firewall_chain(firewall, "", name) :
							      cisco->list;
	long long sequence;
	struct rule rule;

	if (list != cisco->list)
		*cisco = (struct cisco){ list, 0 };
	action = cut_action(&rest, &sequence);
	if (!span_in(action, "remark description") &&
	    (has_word(line, "access-class nat distribute-list route-map") ||
	     (has_word(line, "access-group") && has_word(line, "out")))) {
		refuse_line(
			firewall->parser, NULL,
			"may use a list for something other than arriving packets; load the list that you mean by itself");
	} else if (is_null_route(line)) {
		read_null_route(firewall, line, deletes);
	} else if (span_in(action, "deny permit")) {
		rule = rule_start(firewall, list,
				  span_is(action, "deny") ? ACTION_DENY : ACTION_ALLOW);
		rule.deletes = deletes;
		if (sequence >= 0 && sequence < cisco->sequence)
			parser_quote(firewall->parser, &list->misplaced);
		cisco->sequence = sequence > cisco->sequence ? sequence : cisco->sequence;
		read_entry(&rule, rest);
	} else if (deletes && span_len(name) && !span_len(action)) {
		chain_flush(firewall, list);
	} else if (span_in(action,
			   "remark description ip ipv6 neighbor network ntp logging snmp-server")) {
		parser_pass_over(firewall->parser, rest);
	} else {
		return span_len(name);
	}
	return true;
}

const struct format cisco_format = {
	LANGUAGE("cisco"),
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct cisco),
};
