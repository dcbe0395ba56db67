// SPDX-License-Identifier: GPL-2.0
/* The commands and blocks of nftables. */
#include <stdio.h>

#include "import/formats/languages/nft.h"

#define FAMILIES "ip ip6 inet bridge netdev arp"
#define VERBS "add create insert replace delete destroy flush"
#define NAME_SIZE 256

/* A set, or the map of that name. */
struct target {
	char name[NAME_SIZE];
	struct set *set;
	bool deletes;
};

static void read_member(struct nft *nft, const struct nft_element *element, void *arg)
{
	struct set *variable = nft_reference(nft, element->key.text);
	struct parser *parser = nft->firewall->parser;
	struct target *target = arg;

	if (element->is_mapped) {
		nft_map_element(nft, element, nft_map(nft, span_of(target->name)));
	} else if (variable) {
		set_absorb(nft->firewall, target->set, variable);
	} else if (target->deletes) {
		set_delete(nft->firewall, target->set, &element->key);
	} else if (is_value(&element->key) || is_host_name(element->key.text)) {
		set_add(nft->firewall, target->set, &element->key);
		parser->left_out[LEFT_TIMEOUTS] += element->has_timeout;
		if (element->is_concatenated)
			parser_quote(parser, &target->set->narrowing);
	}
}

static struct span cut_name(struct nft *nft)
{
	return nft->token.kind == WORD_MARK ? span_of("") : nft_next(nft);
}

static void name_target(struct nft *nft, struct target *target, const char *scope, struct span name)
{
	span_copy(name, target->name, sizeof(target->name));
	target->set = firewall_set(nft->firewall, scope, name);
	target->set->members.deletions_cut = true;
}

/* Moves to the next statement of a block. Returns false behind its end. */
static bool has_statement(struct nft *nft)
{
	while (nft_accept(nft, "\n ;"))
		;
	return !nft_accept(nft, "}");
}

static void read_set(struct nft *nft, const char *verb, bool is_map)
{
	struct target target = { 0 };

	name_target(nft, &target, nft->scope, cut_name(nft));
	if (*verb == 'd')
		set_destroy(nft->firewall, target.set);
	else if (*verb == 'f')
		set_flush(nft->firewall, target.set);
	if (*verb == 'd' || *verb == 'f')
		chain_flush(nft->firewall, nft_map(nft, span_of(target.name)));
	if (!nft_accept(nft, "{"))
		return;
	while (has_statement(nft)) {
		/* An empty set counts: the one beside it may be the allow list. */
		if (!is_map && nft_accept(nft, "type")) {
			target.set->holds[IPV4] |= nft_at(nft, "ipv4_addr");
			target.set->holds[IPV6] |= nft_at(nft, "ipv6_addr");
		} else if (nft_accept(nft, "elements") && nft_accept(nft, "=")) {
			nft_elements(nft, read_member, &target);
		}
		nft_skip_statement(nft);
	}
}

static void read_define(struct nft *nft, bool replaces)
{
	struct target target = { 0 };

	name_target(nft, &target, "$", cut_name(nft));
	if (replaces)
		set_flush(nft->firewall, target.set);
	nft_accept(nft, "=");
	/* One address under a name is more often a gateway than a list. */
	target.set->is_variable = !nft_at(nft, "{");
	nft_elements(nft, read_member, &target);
}

static void read_chain(struct nft *nft, const char *verb)
{
	struct span name = cut_name(nft);
	struct chain *chain = firewall_chain(nft->firewall, nft->scope, name);

	if (*verb == 'd' || *verb == 'f')
		chain_flush(nft->firewall, chain);
	if (span_is(name, "output") && !chain->is_hooked)
		chain_hook(chain, NEVER);
	if (!nft_accept(nft, "{"))
		return;
	while (has_statement(nft)) {
		struct rule rule = rule_start(nft->firewall, chain, ACTION_NONE);

		if (!nft_at(nft, "type policy comment flags devices"))
			nft_rule(nft, &rule);
		while (!nft_at_end(nft)) {
			if (nft_accept(nft, "hook"))
				chain_hook_by_name(chain, nft->token.text);
			else
				nft_skip(nft);
		}
	}
}

static void read_scope(struct nft *nft)
{
	struct span family = nft_at(nft, FAMILIES) ? nft_next(nft) : span_of("ip");
	struct span name = cut_name(nft);

	snprintf(nft->scope, sizeof(nft->scope), "%.*s/%.*s/", SPAN_ARGS(family), SPAN_ARGS(name));
}

static void flush_scope(struct nft *nft, bool sets_too)
{
	firewall_flush_chains(nft->firewall, nft->scope);
	if (sets_too)
		firewall_destroy_sets(nft->firewall, nft->scope);
}

static void read_table(struct nft *nft, const char *verb)
{
	bool is_dormant = false;

	read_scope(nft);
	if (*verb == 'd' || *verb == 'f')
		flush_scope(nft, *verb == 'd');
	if (!nft_accept(nft, "{"))
		return;
	while (has_statement(nft)) {
		if (nft_at(nft, "set map"))
			read_set(nft, "", span_is(nft_next(nft), "map"));
		else if (nft_accept(nft, "chain"))
			read_chain(nft, "");
		else if (nft_at(nft, "define redefine"))
			read_define(nft, span_is(nft_next(nft), "redefine"));
		else if (nft_accept(nft, "flags"))
			is_dormant = nft_at(nft, "dormant");
		nft_skip_statement(nft);
	}
	if (is_dormant)
		flush_scope(nft, true);
}

static void read_rule(struct nft *nft, const char *verb)
{
	struct span name = cut_name(nft);
	struct chain *chain = firewall_chain(nft->firewall, nft->scope, name);
	struct rule rule = rule_start(nft->firewall, chain, ACTION_NONE);

	if (*verb == 'd' || *verb == 'r')
		chain_refuse_deletion(nft->firewall, chain);
	/* Another file may have made the chain. */
	if (!chain->is_hooked && !chain->is_target)
		chain_hook_by_name(chain, name);
	if (nft_accept(nft, "position handle index") && span_len(cut_name(nft)))
		parser_quote(nft->firewall->parser, &chain->misplaced);
	rule.prepends = *verb == 'i';
	nft_rule(nft, &rule);
}

/* A file to be included has sets and chains outside any table. */
static void read_scope_if_named(struct nft *nft)
{
	struct words ahead = nft->words;
	struct word next;

	if (words_next(&ahead, &next) && next.kind != WORD_MARK)
		read_scope(nft);
}

static void read_command(struct nft *nft)
{
	struct target target = { 0 };
	struct rule rule;
	char verb[8] = "";

	if (nft_at(nft, VERBS))
		span_copy(nft_next(nft), verb, sizeof(verb));
	*nft->scope = '\0';
	if (nft_accept(nft, "table")) {
		read_table(nft, verb);
	} else if (nft_at(nft, "set map")) {
		bool is_map = span_is(nft_next(nft), "map");

		read_scope_if_named(nft);
		read_set(nft, verb, is_map);
	} else if (nft_accept(nft, "chain")) {
		read_scope_if_named(nft);
		read_chain(nft, verb);
	} else if (nft_accept(nft, "rule")) {
		read_scope(nft);
		read_rule(nft, verb);
	} else if (nft_accept(nft, "element")) {
		read_scope(nft);
		name_target(nft, &target, nft->scope, cut_name(nft));
		target.deletes = *verb == 'd';
		if (target.deletes)
			chain_refuse_deletion(nft->firewall, nft_map(nft, span_of(target.name)));
		nft_elements(nft, read_member, &target);
	} else if (nft_at(nft, "elements")) {
		name_target(nft, &target, "", nft_next(nft));
		nft_accept(nft, "=");
		nft_elements(nft, read_member, &target);
	} else if (nft_at(nft, "define redefine")) {
		read_define(nft, span_is(nft_next(nft), "redefine"));
	} else if (*verb == 'f' && nft_accept(nft, "ruleset")) {
		flush_scope(nft, true);
	} else if (!*verb && !nft_at(nft, "include list")) {
		rule = rule_start(nft->firewall, firewall_main_chain(nft->firewall), ACTION_NONE);
		nft_rule(nft, &rule);
	}
	nft_skip_statement(nft);
}

/* A rule of a file that a chain includes. */
static bool is_bare_rule(struct span line)
{
	return span_contains_any(line, "saddr daddr dport iif state") &&
	       span_in(span_first_word(line), "ip ip6 tcp udp meta iif iifname ct");
}

static bool is_statement(struct span line)
{
	struct span rest = line, first = span_cut_word(&rest), second = span_cut_word(&rest);
	char third = span_at(span_trim(rest), 0);

	if (cut_command(&line, "nft") || is_bare_rule(line))
		return true;
	if (span_in(first, VERBS))
		return span_is(second, "ruleset") ||
		       (span_in(second, "table chain rule set map element") && third &&
			!begins_with_entry(rest));
	if (span_is(first, "table"))
		return span_in(second, FAMILIES) || (is_letter(span_at(second, 0)) && third == '{');
	if (span_in(first, "set map chain"))
		return span_at(second, 0) != '$' && third == '{';
	if (span_in(first, "define redefine"))
		return (span_has(second, '=') || third == '=') && !span_has(line, '[');
	return span_is(first, "elements") && span_starts(second, "=");
}

/* Takes nft's options off, and the quotes around a whole command. */
static struct span shell_arguments(struct span line)
{
	while (span_at(span_trim(line), 0) == '-')
		span_cut_word(&line);
	line = span_trim(line);
	if (span_len(line) > 1 && span_has(span_of("'\""), *line.p) && span_last(line) == *line.p)
		return (struct span){ line.p + 1, line.end - 1 };
	return line;
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct nft nft = { .firewall = firewall };

	if (!is_statement(line))
		return false;
	if (cut_command(&line, "nft"))
		line = shell_arguments(line);
	nft_start(&nft, line);
	do {
		if (nft_accept(&nft, "sudo nft &&"))
			continue;
		read_command(&nft);
		nft_accept(&nft, "; }");
	} while (!nft_at(&nft, "\n") && !firewall->parser->origin->refused);
	return true;
}

const struct format nft_format = {
	LANGUAGE("nft"),
	.is_statement = is_statement,
	.has_lists = true,
	.read_statement = read_statement,
};
