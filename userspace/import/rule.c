// SPDX-License-Identifier: GPL-2.0
#include "import/rule.h"

struct rule rule_start(struct parser *parser)
{
	return (struct rule){ .parser = parser, .start = parser_mark(parser) };
}

static bool is_anyone(const struct word *word)
{
	return word->kind == WORD_ENTRY ? !range_prefix_len(&word->range) :
					  span_in(word->text, "all any any4 any6 anywhere 0/0");
}

/* RFC 1918 and RFC 4193 */
static bool is_inside(const struct range *range)
{
	uint64_t last = range->last.lo;

	if (range->family == IPV6)
		return range->last.hi >> 57 == 0xfc >> 1;
	return last >> 24 == 10 || last >> 20 == 0xac1 || last >> 16 == 0xc0a8;
}

void rule_other_address(struct rule *rule, const struct word *word)
{
	rule->parser->left_out[LEFT_UNBLOCKED] += word->kind == WORD_ENTRY;
	rule->has_destination |= word->kind == WORD_ENTRY && !is_anyone(word);
}

void rule_other_addresses(struct rule *rule, struct span text)
{
	struct words words;
	struct word word;

	words_start(&words, text);
	while (words_next(&words, &word))
		rule_other_address(rule, &word);
}

void rule_other_set(struct rule *rule, struct named *set)
{
	set_use(rule->parser, set, VERDICT_OTHER);
	rule->has_destination = true;
}

void rule_source(struct rule *rule, const struct word *word, bool negated)
{
	if (negated || word->negated || is_anyone(word)) {
		rule->parser->left_out[LEFT_UNBLOCKED] += word->kind == WORD_ENTRY;
		rule->has_matches |= !is_anyone(word);
		return;
	}
	rule->has_source = true;
	rule->has_outside_source |= word->kind == WORD_ENTRY && !is_inside(&word->range);
	if (is_value(word))
		parser_take(rule->parser, word);
	else
		rule->has_named_source = true;
}

void rule_sources(struct rule *rule, struct span list, bool negated)
{
	struct word word;

	while (span_len(list)) {
		entry_whole(span_cut(&list, ','), &word);
		rule_source(rule, &word, negated);
	}
}

static void judge_set(const struct rule *rule)
{
	enum verdict verdict = VERDICT_OTHER;

	if (!rule->set || rule->deletes)
		return;
	/* What is not in an allow list is dropped, and what is not in a blocklist accepted. */
	if (rule->verdict == (rule->set_negated ? VERDICT_DENY : VERDICT_ALLOW))
		verdict = VERDICT_ALLOW;
	else if (rule->verdict == VERDICT_DENY && !rule->conditional && !rule->inactive)
		verdict = VERDICT_DENY;
	if (rule->jump && !rule->set_negated && !rule->conditional && !rule->inactive)
		rule->set->chain = rule->jump;
	set_use(rule->parser, rule->set, rule->inactive ? VERDICT_OTHER : verdict);
}

/* Of several sets in one rule, only the last is followed: the others make it a choice for --set. */
void rule_source_set(struct rule *rule, struct named *set, bool negated)
{
	if (rule->set)
		set_use(rule->parser, rule->set, VERDICT_OTHER);
	rule->set = set;
	rule->set_negated = negated;
}

/* The chain's verdict may stand further down. */
static void send_to_chain(const struct rule *rule)
{
	struct parser *parser = rule->parser;
	struct intake *listed = &parser->listed, *chain = &rule->jump->entries;

	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		for (size_t i = rule->start.ranges[family]; i < listed->set.count[family]; i++) {
			struct range range = addrset_get(&listed->set, family, i);

			intake_add(chain, &range);
			if (parser_seeks(parser, &range))
				intake_note(chain, &range, parser->options->sought, parser->line,
					    parser->text);
		}
	}
	intake_retract(listed, &rule->start);
}

/* A chain blocks if it ends in a drop, and lets nothing through but by its source. */
static void judge_chain(const struct rule *rule)
{
	struct named *chain = rule->chain;
	bool narrowed = rule->has_matches || rule->has_ports || rule->has_destination ||
			rule->conditional;

	if (!chain || chain->verdict || rule->has_source || rule->set || rule->deletes)
		return;
	if (rule->verdict == VERDICT_ALLOW || !narrowed)
		chain->verdict = rule->verdict;
	if (rule->jump && !narrowed)
		chain->chain = rule->jump;
}

void rule_end(struct rule *rule)
{
	struct parser *parser = rule->parser;
	bool denies = rule->verdict == VERDICT_DENY && !rule->inactive;
	bool jumps = rule->jump && !rule->inactive;

	/* Such a rule keeps the own network from a destination. */
	rule->conditional |= rule->has_destination && rule->has_source && !rule->has_outside_source;
	parser->has_rules |= rule->has_source || rule->set;
	judge_chain(rule);
	judge_set(rule);
	if (denies && rule->has_named_source && !rule->deletes)
		parser_skip(parser, parser->text, "the source is a name, not an address");
	if (jumps && !rule->conditional) {
		struct mark start = intake_mark(&rule->jump->entries);

		send_to_chain(rule);
		if (rule->deletes)
			parser->left_out[LEFT_UNBLOCKED] += intake_reverse(&rule->jump->entries,
									   &start, true);
	} else if (denies && rule->conditional) {
		parser_retract(parser, &rule->start, LEFT_CONDITIONAL);
	} else if (denies && rule->deletes) {
		parser_delete(parser, &rule->start);
	} else if (denies) {
		parser->left_out[LEFT_PORTS] += rule->has_ports ?
							parser->listed.count - rule->start.count :
							0;
	} else if (rule->verdict == VERDICT_ALLOW && !rule->inactive && !rule->deletes &&
		   !rule->conditional) {
		parser_spare(parser, &rule->start);
	} else {
		parser_retract(parser, &rule->start, LEFT_UNBLOCKED);
	}
}
