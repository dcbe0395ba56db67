// SPDX-License-Identifier: GPL-2.0
/* What "iptables -L" prints: [NUM] [PKTS BYTES] TARGET PROT [OPT] [IN OUT] SOURCE DESTINATION ... */
#include "import/formats/languages/iptables.h"

#define PROTOCOLS "all tcp udp icmp ipv6-icmp icmpv6 esp ah gre sctp 0 1 2 6 17 47 50 51 58 132"

struct row {
	struct span target, protocol, option, in, out, source, destination, matches;
};

static bool is_counter(struct span word)
{
	word.end -= span_has(span_of("KMGT"), span_last(word));
	return span_number(word) >= 0;
}

static bool is_protocol(struct span word)
{
	return span_in(span_from(word, word.p + (span_at(word, 0) == '!')), PROTOCOLS);
}

static bool split(struct span rest, struct row *row)
{
	struct span none = span_of("");
	unsigned int numbers = 0;

	*row = (struct row){
		.target = span_cut_word(&rest), .option = none, .in = none, .out = none
	};
	for (; numbers < 3 && is_counter(row->target) && !span_is(span_first_word(rest), "--");
	     numbers++)
		row->target = span_cut_word(&rest);
	/* A rule that only counts has no target. */
	row->protocol = is_protocol(row->target) ? row->target : span_cut_word(&rest);
	if (row->protocol.p == row->target.p)
		row->target = none;
	if (span_in(span_first_word(rest), "-- -f !f"))
		row->option = span_cut_word(&rest);
	if (numbers >= 2) {
		row->in = span_cut_word(&rest);
		row->out = span_cut_word(&rest);
	}
	row->source = span_cut_word(&rest);
	row->destination = span_cut_word(&rest);
	row->matches = rest;
	return is_protocol(row->protocol) && span_len(row->destination);
}

static bool is_heading(struct span line)
{
	return span_starts(line, "Chain ") && span_last(line) == ')';
}

static bool is_statement(struct span line)
{
	struct row row;

	return is_heading(line) ||
	       (split(line, &row) &&
		(span_is(row.option, "--") ||
		 (span_is_upper_case(row.target) && span_is(row.destination, "::/0"))));
}

static void read_matches(struct rule *rule, struct span rest)
{
	struct span word, previous = span_of("");

	for (; span_len(word = span_cut_word(&rest)); previous = word) {
		bool negated = span_is(previous, "!");

		if (span_is(word, "/*")) {
			pass_block_comment(&rest, "*/");
		} else if (span_is(word, "match-set")) {
			word = span_cut_word(&rest);
			iptables_match_set(rule, word, span_cut_word(&rest), negated);
		} else if (span_is(word, "source") && pass_block_comment(&rest, "IP range")) {
			negated = span_is(span_first_word(rest), "!") &&
				  span_len(span_cut_word(&rest));
			rule->is_for_anyone &= negated;
			rule_sources(rule, span_cut_word(&rest), negated);
		} else if (span_in(word, "state ctstate")) {
			rule_limit(rule, state_condition(span_cut_word(&rest), negated));
		} else if (span_in(word, "reject-with dports sports ports icmptype")) {
			span_cut_word(&rest);
		} else if (span_is(word, "[goto]") && rule->target) {
			rule->action = ACTION_GOTO;
		} else if (!span_in(word, "! multiport " PROTOCOLS) && !span_starts(word, "dpt") &&
			   !span_starts(word, "spt")) {
			rule_limit(rule, SOMETIMES);
		}
	}
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct chain **chain = state;
	struct rule rule;
	struct row row;

	if (is_heading(line)) {
		span_cut_word(&line);
		*chain = iptables_chain(firewall, "", span_first_word(line));
		return true;
	}
	if (!split(line, &row))
		return false;
	rule = rule_start(firewall, *chain ?: iptables_chain(firewall, "", span_of("INPUT")),
			  ACTION_NONE);
	iptables_target(&rule, "", row.target, ACTION_JUMP);
	rule_sources(&rule, row.source, false);
	rule_destination(&rule, row.destination);
	if (!span_len(row.in))
		firewall->caveat =
			"without -v, iptables does not list the interface that a rule is for; load what iptables-save writes";
	rule_limit(&rule, interface_condition(span_from(row.in, row.in.p + (*row.in.p == '!')),
					      *row.in.p == '!'));
	rule_limit(&rule,
		   span_in(row.protocol, "all 0") && span_in(row.out, "* any") ? ALWAYS : NARROWED);
	rule_limit(&rule, span_is(row.option, "-f") ? SOMETIMES : ALWAYS);
	read_matches(&rule, row.matches);
	rule_end(&rule);
	return true;
}

const struct format iptables_list_format = {
	LANGUAGE("iptables-list"),
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct chain *),
};
