// SPDX-License-Identifier: GPL-2.0
/* What "iptables -L" prints: [NUM] [PKTS BYTES] TARGET PROT [OPT] [IN OUT] SOURCE DESTINATION ... */
#include "import/format.h"
#include "import/languages/iptables.h"

#define PROTOCOLS "all tcp udp icmp ipv6-icmp icmpv6 esp ah gre sctp 0 1 6 17 47 50 58"

struct listing {
	struct named *chain;
};

static void read_matches(struct rule *rule, struct span rest)
{
	struct span word, previous = span_of("");

	while (span_len(word = span_cut_word(&rest))) {
		if (span_is(word, "/*")) {
			pass_block_comment(&rest, "*/");
		} else if (span_is(word, "match-set")) {
			struct span name = span_cut_word(&rest);

			iptables_match_set(rule, name, span_cut_word(&rest),
					   span_is(previous, "!"));
		} else if (span_is(previous, "source") && span_is(word, "IP")) {
			span_cut_word(&rest);
			word = span_cut_word(&rest);
			rule_sources(rule, word, span_is(word, "!"));
		}
		rule->has_ports |= span_contains_any(word, "dpt spt ports");
		rule->conditional |=
			span_in(word, "state ctstate limit: recent: string time #conn mark") ||
			span_contains(word, "flags:");
		previous = word;
	}
}

static void read_row(struct parser *parser, struct listing *listing, struct span target,
		     struct span rest)
{
	struct span source = span_cut_word(&rest), destination = span_cut_word(&rest);
	struct rule rule = rule_start(parser);
	bool negated = span_at(source, 0) == '!';

	iptables_target(&rule, target);
	rule.inactive = listing->chain && iptables_is_outbound(span_of(listing->chain->name));
	rule_sources(&rule, span_from(source, source.p + negated), negated);
	rule_other_addresses(&rule, destination);
	read_matches(&rule, rest);
	rule.chain = listing->chain;
	rule_end(&rule);
}

static bool is_counter(struct span word)
{
	word.end -= span_has(span_of("KMGT"), span_last(word));
	return span_number(word) >= 0;
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span rest = line, target = span_cut_word(&rest), protocol;
	struct listing *listing = state;
	unsigned int numbers = 0;

	if (span_is(target, "Chain") && span_last(line) == ')') {
		listing->chain = named_chain(parser, "", span_first_word(rest));
		return true;
	}
	if (span_in(target, "num pkts target") && span_contains(rest, " prot "))
		return true;
	for (; numbers < 3 && is_counter(target) && !span_is(span_first_word(rest), "--");
	     numbers++)
		target = span_cut_word(&rest);
	/* A rule that only counts has no target. */
	protocol = span_in(target, PROTOCOLS) ? target : span_cut_word(&rest);
	target.end = protocol.p == target.p ? target.p : target.end;
	if (!span_in(protocol, PROTOCOLS))
		return false;
	if (span_in(span_first_word(rest), "-- -f !f"))
		span_cut_word(&rest);
	else if (!listing->chain && !(span_in(target, "DROP REJECT ACCEPT") &&
				      span_is_upper_case(target) && count_entries(rest) == 2))
		return false;
	for (int interfaces = numbers >= 2 ? 2 : 0; interfaces; interfaces--)
		span_cut_word(&rest);
	read_row(parser, listing, target, rest);
	return true;
}

const struct format iptables_list_format = {
	.name = "iptables-list",
	.read_statement = read_statement,
	.state_size = sizeof(struct listing),
};
