// SPDX-License-Identifier: GPL-2.0
#include "import/languages/nft_rule.h"

enum verdict nft_verdict(struct span word)
{
	if (span_in(word, "drop reject"))
		return VERDICT_DENY;
	return span_in(word, "accept return") ? VERDICT_ALLOW : VERDICT_NONE;
}

struct named *nft_reference(struct parser *parser, const char *scope, struct span word)
{
	if (span_at(word, 0) != '@' && span_at(word, 0) != '$')
		return NULL;
	return named_set(parser, *word.p == '@' ? scope : "", span_from(word, word.p + 1));
}

static void read_operand(struct nft_rule *nft, const struct word *word, struct named *set)
{
	bool is_source = nft->expects_source && !nft->after_dot;
	struct rule *rule = &nft->rule;

	if (set && is_source && !nft->is_verdict_map)
		rule_source_set(rule, set, nft->negated);
	else if (set && is_source)
		set_use(rule->parser, set, VERDICT_DENY);
	else if (set)
		rule_other_set(rule, set);
	else if (is_source)
		rule_source(rule, word, nft->negated);
	else
		rule_other_address(rule, word);
	nft->expects_source &= nft->braces > 0;
}

static void read_keyword(struct nft_rule *nft, struct span text)
{
	struct rule *rule = &nft->rule;

	if (nft->after_jump) {
		rule->jump = named_chain(rule->parser, nft->scope, text);
	} else if (nft_verdict(text)) {
		rule->verdict = nft_verdict(text);
	} else if (span_in(text, "saddr daddr")) {
		nft->expects_source = span_is(text, "saddr") && !nft->after_dot;
		nft->negated = false;
	} else if (!rule->verdict) {
		nft->negated |= nft->expects_source && span_in(text, "! ne");
		nft->is_verdict_map |= span_is(text, "vmap");
		nft->logs |= span_is(text, "log");
		rule->conditional |= span_is(text, "flags") && !nft->logs;
		rule->has_ports |= span_in(text, "dport sport");
		rule->conditional |= span_in(text,
					     "ct limit quota meter mark time day hour fib length "
					     "ttl hoplimit frag-off numgen type & and");
	}
	rule->has_matches |= span_in(text, "ip ip6 tcp udp th meta iif iifname oif oifname");
}

void nft_rule_word(struct nft_rule *nft, const struct word *word)
{
	struct named *set = nft_reference(nft->rule.parser, nft->scope, word->text);

	if (set || is_value(word))
		read_operand(nft, word, set);
	else
		read_keyword(nft, word->text);
	nft->after_dot = span_is(word->text, ".") ||
			 (nft->after_dot && span_in(word->text, "ip ip6"));
	nft->after_jump = span_in(word->text, "jump goto");
}

/* Each element of a verdict map is a rule of its own, on the same conditions. */
static void end_element(struct nft_rule *nft)
{
	struct rule *rule = &nft->rule;

	rule_end(rule);
	rule->start = parser_mark(rule->parser);
	rule->verdict = VERDICT_NONE;
	rule->jump = NULL;
	rule->has_matches = true;
}

void nft_rule_mark(struct nft_rule *nft, char mark)
{
	if (nft->is_verdict_map && nft->braces && (mark == ',' || mark == '}'))
		end_element(nft);
	nft->braces += mark == '{';
	if (mark == '}' && !--nft->braces)
		nft->expects_source = false;
}
