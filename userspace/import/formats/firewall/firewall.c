// SPDX-License-Identifier: GPL-2.0
/* The named sets and chains. */
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/formats/firewall/firewall.h"

#define NAME_SIZE 512

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct named *)a)->name, ((const struct named *)b)->name);
}

static void *find_or_make(struct firewall *firewall, struct names *names, size_t size,
			  const char *scope, struct span name)
{
	char text[NAME_SIZE], *end = stpncpy(text, scope, NAME_SIZE / 2);
	struct named key = { .name = text }, *named, **found;

	span_copy(name, end, NAME_SIZE / 2);
	found = tfind(&key, &names->tree, compare_names);
	if (found)
		return *found;
	if (++firewall->nr_names > MAX_NAMES)
		refuse(firewall->parser->origin,
		       "it has more sets and chains than the limit of %d; split it", MAX_NAMES);
	/* One line may name any number, and nothing counts after a refusal. */
	if (firewall->nr_names > MAX_NAMES && names->last)
		return names->last;
	named = xcalloc(1, size);
	named->name = strdup(text);
	or_exit(named->name && tsearch(named, &names->tree, compare_names) ? 0 : -ENOMEM);
	*(names->last ? &names->last->next : &names->first) = named;
	names->last = named;
	return named;
}

struct set *firewall_set(struct firewall *firewall, const char *scope, struct span name)
{
	return find_or_make(firewall, &firewall->sets, sizeof(struct set), scope, name);
}

struct chain *firewall_chain(struct firewall *firewall, const char *scope, struct span name)
{
	return find_or_make(firewall, &firewall->chains, sizeof(struct chain), scope, name);
}

struct chain *firewall_new_chain(struct firewall *firewall)
{
	char name[24];

	snprintf(name, sizeof(name), " %zu", firewall->nr_anonymous++);
	return firewall_chain(firewall, "", span_of(name));
}

struct chain *firewall_main_chain(struct firewall *firewall)
{
	return firewall_chain(firewall, "", span_of(""));
}

void chain_hook(struct chain *chain, enum condition condition)
{
	chain->is_hooked = true;
	chain->condition = condition;
}

void chain_hook_by_name(struct chain *chain, struct span name)
{
	if (span_in(name, "input prerouting"))
		chain_hook(chain, ALWAYS);
	else if (span_in(name, "forward ingress"))
		chain_hook(chain, NARROWED);
	else if (span_in(name, "output postrouting egress"))
		chain_hook(chain, NEVER);
}

bool firewall_step(struct firewall *firewall, size_t steps)
{
	firewall->steps += steps;
	if (firewall->steps > MAX_STEPS_MILLIONS * UINT64_C(1000000))
		refuse(firewall->parser->origin,
		       "following its rules takes more than the limit of %d million steps; pick a set with --set, or split it",
		       MAX_STEPS_MILLIONS);
	return !firewall->parser->origin->refused;
}

void firewall_delete(struct firewall *firewall, struct bag *bag, const struct range *range)
{
	if (bag_delete(bag, range) && ++firewall->nr_deletions > MAX_DELETIONS)
		refuse(firewall->parser->origin,
		       "it has more deletions than the limit of %d; list what is in force instead",
		       MAX_DELETIONS);
}

void chain_refuse_deletion(struct firewall *firewall, const struct chain *chain)
{
	if (chain->nr_rules)
		refuse_line(
			firewall->parser, NULL,
			"changes or deletes a rule by its number or name; load the rules as the firewall lists them");
}

void chain_flush(struct firewall *firewall, struct chain *chain)
{
	while (chain->nr_rules) {
		struct rule *rule = chain->rules[--chain->nr_rules];

		firewall->parser->left_out[LEFT_UNBLOCKED] += rule->sources.count;
		firewall->nr_rules--;
		bag_free(&rule->sources);
		bag_free(&rule->excepted);
		free(rule);
	}
	chain->misplaced.number = 0;
}

void firewall_flush_chains(struct firewall *firewall, const char *scope)
{
	for_each_named(struct chain, chain, firewall->chains)
		if (firewall_step(firewall, 1) && span_starts(span_of(chain->named.name), scope))
			chain_flush(firewall, chain);
}

void firewall_destroy_sets(struct firewall *firewall, const char *scope)
{
	for_each_named(struct set, set, firewall->sets)
		if (firewall_step(firewall, 1) && span_starts(span_of(set->named.name), scope) &&
		    *set->named.name != '$')
			set_destroy(firewall, set);
}

static struct range widened(const struct set *set, const struct range *range)
{
	if (set->netmask > 0 && set->netmask < range_prefix_len(range))
		return range_from_prefix(range->family, range->first, set->netmask);
	return *range;
}

void set_add(struct firewall *firewall, struct set *set, const struct word *word)
{
	struct word member = *word;

	if (word->kind == WORD_ENTRY) {
		set->holds[word->range.family] = true;
		member.range = widened(set, &word->range);
	}
	parser_put(firewall->parser, &set->members, &member);
}

void set_delete(struct firewall *firewall, struct set *set, const struct word *word)
{
	struct range range;

	if (word->kind != WORD_ENTRY)
		return;
	range = widened(set, &word->range);
	firewall->parser->left_out[LEFT_UNBLOCKED]++;
	firewall_delete(firewall, &set->members, &range);
}

void set_absorb(struct firewall *firewall, struct set *set, struct set *variable)
{
	if (set == variable ||
	    !firewall_step(firewall, addrset_count(&variable->members.entries.ranges)))
		return;
	variable->is_variable = true;
	bag_copy(&set->members, &variable->members);
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		set->holds[family] |= variable->holds[family];
}

void set_flush(struct firewall *firewall, struct set *set)
{
	firewall->parser->left_out[LEFT_UNBLOCKED] += set->members.count;
	set->narrowing.number = 0;
	bag_free(&set->members);
}

void set_destroy(struct firewall *firewall, struct set *set)
{
	set_flush(firewall, set);
	set->holds[IPV4] = false;
	set->holds[IPV6] = false;
}

static void free_named(void *named)
{
	free(((struct named *)named)->name);
	free(named);
}

void firewall_free(struct firewall *firewall)
{
	for_each_named(struct set, set, firewall->sets)
		bag_free(&set->members);
	for_each_named(struct chain, chain, firewall->chains) {
		/* They are counted already. */
		for (size_t i = 0; i < chain->nr_rules; i++)
			chain->rules[i]->sources.count = 0;
		chain_flush(firewall, chain);
		free(chain->rules);
	}
	tdestroy(firewall->sets.tree, free_named);
	tdestroy(firewall->chains.tree, free_named);
}
