// SPDX-License-Identifier: GPL-2.0
/* What a firewall's file lists: the sets that --set picks, or what its rules deny, or else its
 * only set.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/formats/firewall/outcomes.h"
#include "import/select/heading.h"

#define IGNORE_CONDITIONS "to block all traffic of such sources, give --ignore-conditions"

static const char *short_name(const struct set *set)
{
	const char *slash = strrchr(set->named.name, '/');

	return slash ? slash + 1 : set->named.name + (*set->named.name == '$');
}

static bool holds_addresses(const struct set *set)
{
	return set->holds[IPV4] || set->holds[IPV6];
}

static void list_set(struct parser *parser, struct set *set)
{
	if (set->narrowing.number && !parser->options->ignore_conditions)
		refuse_line(
			parser, &set->narrowing,
			"holds a source only with some port, protocol, interface or destination; " IGNORE_CONDITIONS);
	if (set->narrowing.number)
		parser->left_out[LEFT_CONDITIONS] += set->members.count;
	bag_move(&parser->listed, &set->members);
}

/* "bad" and "filter/bad" both name inet/filter/bad. */
static bool goes_by(const struct set *set, const char *name)
{
	const char *whole = set->named.name;
	size_t len = strlen(whole), tail = strlen(name);

	return len >= tail && !strcmp(whole + len - tail, name) &&
	       (len == tail || strchr("/$", whole[len - tail - 1]));
}

/* Refuses a second set of a family that @seen has. */
static void check_only_set(struct parser *parser, const struct set *seen[NR_FAMILIES],
			   const struct set *set)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		const struct set *other = set->holds[family] ? seen[family] : NULL;
		bool alike = other && !strcmp(short_name(other), short_name(set));

		if (other)
			refuse(parser->origin,
			       "it holds several %s sets (%s, %s), and one may be an allow list; pick those that you mean with --set NAME",
			       family == IPV4 ? "IPv4" : "IPv6",
			       alike ? other->named.name : short_name(other),
			       alike ? set->named.name : short_name(set));
		if (set->holds[family])
			seen[family] = set;
	}
}

static void list_picked_sets(struct firewall *firewall)
{
	struct parser *parser = firewall->parser;
	const char *const *wanted = parser->options->set;

	for (unsigned int i = 0; i < MAX_SETS && wanted[i]; i++) {
		const struct set *seen[NR_FAMILIES] = { 0 };

		for_each_named(struct set, set, firewall->sets) {
			if (!holds_addresses(set) || !goes_by(set, wanted[i]))
				continue;
			parser->sets_found |= 1U << i;
			if (!set->is_variable)
				check_only_set(parser, seen, set);
			list_set(parser, set);
		}
	}
	if (!parser->sets_found)
		refuse(parser->origin, "it has no set of addresses named %s; check --set",
		       wanted[0]);
	for_each_named(struct set, set, firewall->sets)
		parser->left_out[LEFT_UNPICKED] += set->members.count;
	for_each_named(struct chain, chain, firewall->chains)
		for (size_t i = 0; i < chain->nr_rules; i++)
			parser->left_out[LEFT_UNPICKED] += chain->rules[i]->sources.count;
}

static void suggest_set(struct parser *parser, const struct set *set)
{
	if (set->members.count && !*parser->diagnosis)
		snprintf(
			parser->diagnosis, sizeof(parser->diagnosis),
			"no rule in it denies the set %.64s outright; to list its members anyway, give --set %.64s",
			short_name(set), short_name(set));
}

static void list_only_sets(struct firewall *firewall)
{
	const struct set *seen[NR_FAMILIES] = { 0 };

	for_each_named(struct set, set, firewall->sets) {
		if (!set->is_variable)
			check_only_set(firewall->parser, seen, set);
		/* A name such as "whitelist" is all that the file says of it. */
		if (set->is_variable || heading_of(span_of(short_name(set))).flag) {
			firewall->parser->left_out[LEFT_UNBLOCKED] += set->is_variable ?
									      0 :
									      set->members.count;
			suggest_set(firewall->parser, set);
		} else {
			list_set(firewall->parser, set);
		}
	}
}

static int compare_rules(const void *left, const void *right)
{
	const struct rule *a = *(struct rule *const *)left, *b = *(struct rule *const *)right;

	if (a->priority != b->priority)
		return a->priority < b->priority ? -1 : 1;
	return (a->position > b->position) - (a->position < b->position);
}

static void settle(struct bag *bag)
{
	bag_resolve(bag);
	or_exit(addrset_normalise(&bag->entries.ranges));
}

static void prepare_chain(struct parser *parser, struct chain *chain)
{
	if (chain->nr_rules)
		qsort(chain->rules, chain->nr_rules, sizeof(struct rule *), compare_rules);
	for (size_t i = 0; i < chain->nr_rules; i++) {
		settle(&chain->rules[i]->sources);
		settle(&chain->rules[i]->excepted);
		if (chain->misplaced.number && chain->rules[i]->action > ACTION_DENY)
			refuse_line(
				parser, &chain->misplaced,
				"places a rule by its number, among rules whose order matters; load the rules as the firewall lists them");
	}
}

static void refuse_partial(struct parser *parser, const struct rule *cause)
{
	if (cause->firewall->caveat)
		refuse(parser->origin, "%s, or, " IGNORE_CONDITIONS, cause->firewall->caveat);
	else if (cause->action == ACTION_ALLOW || cause->action == ACTION_RETURN)
		refuse_line(
			parser, &cause->quote,
			"lets some traffic pass from a source that another rule denies; " IGNORE_CONDITIONS);
	else
		refuse_line(
			parser, &cause->quote,
			"may deny a source only on some port, protocol, interface or destination; " IGNORE_CONDITIONS);
}

static int is_listed(const struct range *range, void *listed)
{
	return addrset_overlaps(listed, range);
}

/* Counts the entries of @bag as read, if they are denied, or else as left out. */
static bool account(struct parser *parser, const struct bag *bag, bool denies, enum left_out why)
{
	denies = denies &&
		 addrset_walk(&bag->entries.ranges, is_listed, &parser->listed.entries.ranges);
	if (denies)
		bag_credit(&parser->listed, bag);
	else
		parser->left_out[why] += bag->count;
	return denies;
}

static void account_for_chain(struct parser *parser, const struct chain *chain)
{
	for (size_t i = 0; i < chain->nr_rules; i++) {
		const struct rule *rule = chain->rules[i];
		bool may_deny = chain->is_reached && (rule->action == ACTION_DENY || rule->target);
		bool denies = may_deny && rule->condition <= NARROWED;

		account(parser, &rule->sources, denies,
			may_deny && rule->condition == SOMETIMES ? LEFT_CONDITIONAL :
								   LEFT_UNBLOCKED);
		if (rule->set) {
			rule->set->is_denied |= denies;
			rule->set->is_allowed |= rule->action == ACTION_ALLOW;
		}
	}
}

static void account_for_sets(struct firewall *firewall)
{
	const struct set *denied[NR_FAMILIES] = { 0 };
	struct parser *parser = firewall->parser;

	for_each_named(struct set, set, firewall->sets) {
		/* The rules that use a variable have counted its members. */
		if (set->is_variable && !set->is_denied && parser->listed.count)
			continue;
		set->is_denied = account(parser, &set->members, set->is_denied, LEFT_UNBLOCKED);
		for (enum family family = IPV4; family < NR_FAMILIES; family++)
			if (set->is_denied && set->holds[family])
				denied[family] = set;
		if (!set->is_denied)
			suggest_set(parser, set);
	}
	/* Which of them the file is meant to give, only its user knows. */
	for_each_named(struct set, set, firewall->sets)
		if (set->is_allowed && !set->is_denied && set->members.count)
			check_only_set(parser, (const struct set *[]){ denied[IPV4], denied[IPV6] },
				       set);
}

static void list_denials(struct firewall *firewall)
{
	struct parser *parser = firewall->parser;
	struct denials denials = { 0 };

	for_each_named(struct set, set, firewall->sets)
		settle(&set->members);
	for_each_named(struct chain, chain, firewall->chains)
		prepare_chain(parser, chain);
	find_denials(firewall, &denials);
	if (denials.cause && !parser->options->ignore_conditions)
		refuse_partial(parser, denials.cause);
	parser->left_out[LEFT_CONDITIONS] += addrset_count(&denials.partial);
	or_exit(addrset_unite(&denials.outright, &denials.partial));
	addrset_free(&denials.partial);
	swap(parser->listed.entries.ranges, denials.outright);
	addrset_free(&denials.outright);

	for_each_named(struct chain, chain, firewall->chains)
		account_for_chain(parser, chain);
	account_for_sets(firewall);
}

void firewall_conclude(struct firewall *firewall)
{
	struct parser *parser = firewall->parser;

	if (parser->options->set[0])
		list_picked_sets(firewall);
	else if (firewall->nr_rules)
		list_denials(firewall);
	else
		list_only_sets(firewall);
	firewall_free(firewall);
}
