// SPDX-License-Identifier: GPL-2.0
/* One rule of nftables. A match that is not known here makes it hold only sometimes. */
#include <stdio.h>

#include "import/formats/languages/nft.h"

/* What a match looks at. */
enum selector { SOURCE, FAMILY, INTERFACE, PORT, DESTINATION, STATE, UNKNOWN };

struct match {
	struct rule *rule;
	enum selector selector;
	bool negated;
	enum condition widest, narrowest; /* among its operands */
};

static enum selector cut_selector(struct nft *nft)
{
	nft_accept(nft, "meta");
	if (nft_accept(nft, "iif iifname"))
		return INTERFACE;
	if (nft_accept(nft, "nfproto protocol"))
		return FAMILY;
	if (nft_accept(nft, "oif oifname l4proto"))
		return PORT;
	if (nft_accept(nft, "tcp udp udplite sctp dccp th icmp icmpv6"))
		return nft_accept(nft, "dport sport type code") ? PORT : UNKNOWN;
	if (nft_accept(nft, "ct"))
		return nft_accept(nft, "state") ? STATE : UNKNOWN;
	if (nft_accept(nft, "ip ip6")) {
		if (nft_accept(nft, "saddr"))
			return SOURCE;
		if (nft_accept(nft, "daddr"))
			return DESTINATION;
		return nft_accept(nft, "protocol nexthdr") ? PORT : UNKNOWN;
	}
	/* "ether saddr" and "ct original saddr" are others. */
	if (!nft_at_end(nft))
		nft_skip(nft);
	return UNKNOWN;
}

static void read_operand(struct nft *nft, const struct nft_element *element, void *arg)
{
	struct set *set = nft_reference(nft, element->key.text);
	struct span text = element->key.text;
	enum condition condition = ALWAYS;
	struct match *match = arg;

	if (match->selector == SOURCE && set && *text.p == '@')
		rule_source_set(match->rule, set, match->negated);
	else if (match->selector == SOURCE && set)
		rule_source_variable(match->rule, set, match->negated);
	else if (match->selector == SOURCE)
		rule_source(match->rule, &element->key, match->negated);
	else if (match->selector == DESTINATION)
		rule_destination(match->rule, text);
	else if (match->selector == INTERFACE)
		condition = interface_condition(text, match->negated);
	else if (match->selector == STATE)
		condition = state_condition(text, match->negated);
	else if (match->selector == PORT)
		condition = NARROWED;
	match->widest = condition < match->widest ? condition : match->widest;
	match->narrowest = condition > match->narrowest ? condition : match->narrowest;
}

struct chain *nft_map(struct nft *nft, struct span name)
{
	char scope[sizeof(nft->scope) + 1];

	snprintf(scope, sizeof(scope), "%s@", nft->scope);
	return firewall_chain(nft->firewall, scope, name);
}

void nft_map_element(struct nft *nft, const struct nft_element *element, void *map)
{
	struct rule rule = rule_start(nft->firewall, map, element->action);
	struct set *variable = nft_reference(nft, element->key.text);

	/* It would return from the chain that has the map. */
	if (rule.action == ACTION_RETURN)
		rule.action = ACTION_ALLOW;
	rule.target = element->target;
	if (is_value(&element->key))
		rule_source(&rule, &element->key, false);
	else if (variable && variable->members.count)
		rule_source_variable(&rule, variable, false);
	else if (span_in(element->key.text, "established related invalid new untracked"))
		rule_limit(&rule, state_condition(element->key.text, false));
	else
		rule_limit(&rule, interface_condition(element->key.text, false));
	rule_limit(&rule, element->is_concatenated ? NARROWED : ALWAYS);
	rule_end(&rule);
}

static void read_verdict_map(struct nft *nft, struct rule *rule, enum selector selector)
{
	struct span name = nft->token.text;

	rule_limit(rule, selector == DESTINATION ? SOMETIMES : ALWAYS);
	if (span_at(name, 0) == '@') {
		rule_jump(rule, ACTION_JUMP, nft_map(nft, span_from(name, name.p + 1)));
		nft_next(nft);
	} else {
		rule_jump(rule, ACTION_JUMP, firewall_new_chain(nft->firewall));
		nft_elements(nft, nft_map_element, rule->target);
	}
}

static void read_match(struct nft *nft, struct rule *rule)
{
	const char *start = nft->token.text.p;
	struct match match = { rule, cut_selector(nft), false, NEVER, ALWAYS };
	struct span head;

	while (nft_accept(nft, "."))
		rule_limit(rule, cut_selector(nft) == SOURCE ? SOMETIMES : NARROWED);
	if (match.selector == UNKNOWN || nft_at_end(nft)) {
		rule_limit(rule, SOMETIMES);
		return;
	}
	if (nft_accept(nft, "vmap")) {
		read_verdict_map(nft, rule, match.selector);
		return;
	}
	match.negated = nft_accept(nft, "! ne");
	while (nft_accept(nft, "= eq"))
		;
	/* These two are no tokens. */
	head = (struct span){ start, nft_at_end(nft) ? start : nft->token.text.p };
	if (match.selector == SOURCE &&
	    (span_has(head, '<') || span_has(head, '>') || nft_at(nft, "& and map lt le gt ge") ||
	     (rule->has_sources && !match.negated))) {
		rule_limit(rule, SOMETIMES);
		return;
	}
	nft_elements(nft, read_operand, &match);
	rule_limit(rule, match.negated ? match.narrowest : match.widest);
}

static void read_log_options(struct nft *nft)
{
	struct span prefix;

	while (nft_at(nft, "prefix level flags group snaplen queue-threshold")) {
		if (nft_at(nft, "prefix"))
			cut_argument(&nft->words.rest, &prefix);
		else
			nft_next(nft);
		if (!nft_at_end(nft))
			nft_next(nft);
	}
}

void nft_rule(struct nft *nft, struct rule *rule)
{
	while (!nft_at_end(nft) && !rule->action) {
		if (nft_accept(nft, "log")) {
			read_log_options(nft);
		} else if (nft_accept(nft, "counter")) {
			while (nft_accept(nft, "packets bytes name") && !nft_at_end(nft))
				nft_next(nft);
		} else if (!nft_accept(nft, "comment")) {
			rule->action = nft_verdict(nft, &rule->target);
			if (!rule->action)
				read_match(nft, rule);
		}
	}
	nft_skip_statement(nft);
	rule_end(rule);
}
