// SPDX-License-Identifier: GPL-2.0
/* Building one rule, and putting it into its chain. */
#include "import/formats/firewall/firewall.h"

struct rule rule_start(struct firewall *firewall, struct chain *chain, enum action action)
{
	return (struct rule){ .firewall = firewall, .chain = chain, .action = action };
}

void rule_limit(struct rule *rule, enum condition condition)
{
	if (condition > rule->condition)
		rule->condition = condition;
}

void rule_jump(struct rule *rule, enum action action, struct chain *target)
{
	rule->action = action;
	rule->target = target;
}

static bool is_anyone(const struct word *word)
{
	return word->kind == WORD_ENTRY ? !range_prefix_len(&word->range) :
					  span_in(word->text, "all any any4 any6 anywhere 0/0");
}

void rule_source(struct rule *rule, const struct word *word, bool negated)
{
	struct word source = *word;

	negated |= word->negated;
	source.negated = false;
	rule->has_sources |= !negated;
	if (is_anyone(word) && !negated)
		rule->is_for_anyone = true;
	else if (is_value(word))
		parser_put(rule->firewall->parser, negated ? &rule->excepted : &rule->sources,
			   &source);
	else if (negated)
		rule_limit(rule, SOMETIMES);
	else
		rule->has_host_name = true;
}

void rule_sources(struct rule *rule, struct span list, bool negated)
{
	struct word word;

	while (span_len(list)) {
		struct span text = span_cut(&list, ',');
		bool has_sign = span_at(text, 0) == '!';

		entry_whole(span_from(text, text.p + has_sign), &word);
		rule_source(rule, &word, negated || has_sign);
	}
}

void rule_source_set(struct rule *rule, struct set *set, bool negated)
{
	struct set **slot = negated ? &rule->excepted_set : &rule->set;

	/* Only one of each is followed. */
	if (*slot)
		rule_limit(rule, SOMETIMES);
	*slot = set;
}

void rule_source_variable(struct rule *rule, struct set *variable, bool negated)
{
	struct bag *members = &variable->members;

	variable->is_variable = true;
	if (!members->count)
		rule_source(rule, &(struct word){ .text = span_of(variable->named.name) }, negated);
	else if (firewall_step(rule->firewall, addrset_count(&members->entries.ranges)))
		bag_copy(negated ? &rule->excepted : &rule->sources, members);
	rule->has_sources |= !negated;
}

void rule_destination(struct rule *rule, struct span text)
{
	struct word word;

	entry_whole(text, &word);
	if (is_anyone(&word))
		return;
	parser_pass_over(rule->firewall->parser, text);
	rule_limit(rule, NARROWED);
}

enum condition interface_condition(struct span name, bool negated)
{
	if (span_in(name, "lo lo0"))
		return negated ? ALWAYS : NEVER;
	return span_in(name, "+ * any") && !negated ? ALWAYS : NARROWED;
}

enum condition state_condition(struct span states, bool negated)
{
	return span_contains_any(states, "new untracked") == negated ? NEVER : SOMETIMES;
}

static bool are_alike(const struct rule *a, const struct rule *b)
{
	return a->action == b->action && a->target == b->target && a->condition == b->condition &&
	       a->has_sources == b->has_sources && a->set == b->set &&
	       a->excepted_set == b->excepted_set && a->priority == b->priority &&
	       !a->excepted.count && !b->excepted.count;
}

struct deletion {
	struct firewall *firewall;
	struct bag *bag;
};

static int delete_source(const struct range *range, void *arg)
{
	struct deletion *deletion = arg;

	firewall_delete(deletion->firewall, deletion->bag, range);
	return !firewall_step(deletion->firewall, 1);
}

static void delete_rule(struct rule *rule)
{
	struct chain *chain = rule->chain;

	for (size_t i = 0; i < chain->nr_rules && firewall_step(rule->firewall, 1); i++) {
		struct rule *old = chain->rules[i];

		if (!are_alike(old, rule))
			continue;
		if (!rule->has_sources)
			old->action = ACTION_NONE;
		addrset_walk(&rule->sources.entries.ranges, delete_source,
			     &(struct deletion){ rule->firewall, &old->sources });
	}
}

static void store_rule(struct rule *rule)
{
	struct firewall *firewall = rule->firewall;
	struct chain *chain = rule->chain;
	size_t count = chain->nr_rules;
	struct rule *last = count ? chain->rules[count - 1] : NULL;

	/* So a million lines that deny one address each are one rule. */
	if (last && are_alike(last, rule) && last->prepends == rule->prepends) {
		bag_move(&last->sources, &rule->sources);
		return;
	}
	if (++firewall->nr_rules > MAX_RULES) {
		refuse(firewall->parser->origin,
		       "it has more rules that differ from their neighbours than the limit of %d; split it",
		       MAX_RULES);
		return;
	}
	if (!(count & (count - 1)))
		chain->rules = xreallocarray(chain->rules, 2 * count + 1, sizeof(struct rule *));
	rule->position = rule->prepends ? -(long)count : (long)count;
	parser_quote(firewall->parser, &rule->quote);
	chain->rules[chain->nr_rules] = xcalloc(1, sizeof(*rule));
	swap(*chain->rules[chain->nr_rules], *rule);
	chain->nr_rules++;
}

void rule_end(struct rule *rule)
{
	struct parser *parser = rule->firewall->parser;

	if (rule->target)
		rule->target->is_target = true;
	rule->has_sources &= !rule->is_for_anyone;
	if (rule->has_host_name && rule->action == ACTION_DENY && !rule->deletes &&
	    rule->condition < NEVER)
		parser_skip(parser, parser->text, "the source is a name, not an address");
	parser->left_out[LEFT_UNBLOCKED] += rule->excepted.count;
	if (rule->deletes && rule->chain)
		delete_rule(rule);
	else if (rule->chain && (rule->set || (rule->action && rule->condition < NEVER)))
		store_rule(rule);
	parser->left_out[LEFT_UNBLOCKED] += rule->sources.count;
	bag_free(&rule->sources);
	bag_free(&rule->excepted);
}
