// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/names.h"

#define NAME_SIZE 512
#define MAX_JUMPS 16

struct names {
	void *tree;
	struct named *first, *last; /* in the order of the file */
	size_t count;
	bool rules_block; /* addresses of their own */
};

static int compare_names(const void *left, const void *right)
{
	const struct named *a = left, *b = right;

	return a->is_chain - b->is_chain ?: strcmp(a->name, b->name);
}

static struct named *find_or_make(struct parser *parser, bool is_chain, const char *scope,
				  struct span name)
{
	char text[NAME_SIZE], *end = stpncpy(text, scope, NAME_SIZE / 2);
	struct named key = { .name = text, .is_chain = is_chain }, *named, **found;
	struct names *names = parser->names ?: xcalloc(1, sizeof(*names));

	parser->names = names;
	span_copy(name, end, NAME_SIZE / 2);
	found = tfind(&key, &names->tree, compare_names);
	if (found)
		return *found;
	if (++names->count > MAX_NAMES)
		refuse(parser->origin, "it has more sets and chains than the limit of %d; split it",
		       MAX_NAMES);
	/* One line may name any number, and nothing counts after a refusal. */
	if (names->count > MAX_NAMES)
		return names->last;

	named = xcalloc(1, sizeof(*named));
	*named = (struct named){ .name = strdup(text), .is_chain = is_chain };
	or_exit(named->name && tsearch(named, &names->tree, compare_names) ? 0 : -ENOMEM);
	*(names->last ? &names->last->next : &names->first) = named;
	names->last = named;
	return named;
}

struct named *named_set(struct parser *parser, const char *scope, struct span name)
{
	return find_or_make(parser, false, scope, name);
}

struct named *named_chain(struct parser *parser, const char *scope, struct span name)
{
	return find_or_make(parser, true, scope, name);
}

/* "bad" and "filter/bad" both name inet/filter/bad. */
static bool goes_by(const struct named *set, const char *name)
{
	size_t len = strlen(set->name), tail = strlen(name);

	return len >= tail && !strcmp(set->name + len - tail, name) &&
	       (len == tail || set->name[len - tail - 1] == '/');
}

void set_take(struct parser *parser, struct named *set, const struct word *word)
{
	struct word member = *word;

	if (word->kind != WORD_ENTRY && parser->options->set[0] &&
	    !goes_by(set, parser->options->set[0]))
		return;
	if (word->kind == WORD_ENTRY) {
		set->holds[word->range.family] = true;
		if (set->netmask > 0 && set->netmask < range_prefix_len(&word->range))
			member.range = range_from_prefix(word->range.family, word->range.first,
							 set->netmask);
	}
	parser->into = &set->entries;
	parser_take(parser, &member);
	parser->into = &parser->listed;
}

void set_delete(struct parser *parser, struct named *set, const struct word *word)
{
	struct mark start = intake_mark(&set->entries);

	set_take(parser, set, word);
	parser->left_out[LEFT_UNBLOCKED] += intake_reverse(&set->entries, &start, true);
}

/* Allowing outweighs blocking, and that outweighs logging. */
void set_use(struct parser *parser, struct named *set, enum verdict verdict)
{
	if (set->verdict == VERDICT_ALLOW || (set->verdict && verdict == VERDICT_OTHER))
		return;
	set->verdict = verdict;
	set->use.number = 0;
	parser_quote(parser, &set->use);
}

void set_swap(struct named *a, struct named *b)
{
	struct intake entries = a->entries;

	a->entries = b->entries;
	b->entries = entries;
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		a->holds[family] = b->holds[family] = a->holds[family] || b->holds[family];
}

void set_absorb(struct parser *parser, struct named *set, struct named *variable)
{
	const char *wanted = parser->options->set[0];

	if (set == variable || (wanted && (goes_by(variable, wanted) ||
					   (!set->is_bare_list && !goes_by(set, wanted)))))
		return;
	intake_move(&set->entries, &variable->entries);
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		set->holds[family] |= variable->holds[family];
		variable->holds[family] = false;
	}
}

void set_flush(struct parser *parser, struct named *set)
{
	parser->left_out[LEFT_UNBLOCKED] += set->entries.count;
	intake_free(&set->entries);
}

void set_destroy(struct parser *parser, struct named *set)
{
	set_flush(parser, set);
	set->holds[IPV4] = false;
	set->holds[IPV6] = false;
}

static const char *short_name(const struct named *named)
{
	const char *slash = strrchr(named->name, '/');

	return slash ? slash + 1 : named->name;
}

/* Where the file does not say what a chain does, a name such as LOGDROP does. */
static bool chain_denies(const struct named *chain)
{
	for (int hops = 0; chain && hops < MAX_JUMPS; hops++, chain = chain->chain) {
		if (chain->verdict)
			return chain->verdict == VERDICT_DENY;
		if (span_contains_any(span_of(short_name(chain)), "drop reject"))
			return true;
	}
	return false;
}

static bool is_picked(const struct parser *parser, const struct named *set)
{
	if (set->is_chain || (!set->holds[IPV4] && !set->holds[IPV6]))
		return false;
	if (parser->options->set[0])
		return goes_by(set, parser->options->set[0]);
	if (set->is_variable || (set->is_bare_list && parser->has_rules))
		return set->verdict == VERDICT_DENY;
	/* Beside rules that block, a set with another purpose is just left out. */
	return set->verdict <= VERDICT_DENY || (set->entries.count && !parser->names->rules_block);
}

static bool are_both_blocked(const struct named *a, const struct named *b)
{
	return a->verdict == VERDICT_DENY && b->verdict == VERDICT_DENY;
}

static void refuse_several(struct parser *parser, enum family family, const struct named *a,
			   const struct named *b)
{
	bool alike = !strcmp(short_name(a), short_name(b));

	refuse(parser->origin,
	       "it holds several %s sets (%s, %s), and one may be an allow list; pick one with --set NAME",
	       family == IPV4 ? "IPv4" : "IPv6", alike ? a->name : short_name(a),
	       alike ? b->name : short_name(b));
}

static void check_sets(struct parser *parser)
{
	const struct named *picked[NR_FAMILIES] = { 0 };
	const char *wanted = parser->options->set[0];

	for (struct named *set = parser->names->first; set; set = set->next) {
		if (set->chain && set->verdict == VERDICT_OTHER && chain_denies(set->chain))
			set->verdict = VERDICT_DENY;
		for (enum family family = IPV4; family < NR_FAMILIES; family++) {
			if (!is_picked(parser, set) || !set->holds[family])
				continue;
			if (picked[family] && !are_both_blocked(picked[family], set))
				refuse_several(parser, family, picked[family], set);
			picked[family] = set;
		}
	}
	for (enum family family = IPV4; family < NR_FAMILIES && !wanted; family++) {
		const struct named *set = picked[family];

		if (set && set->entries.count && set->verdict > VERDICT_DENY)
			refuse(parser->origin,
			       "line %" PRIu64
			       " (\"%s\") uses the set %s for something other than blocking its members as sources; to list them anyway, give --set %s",
			       set->use.number, set->use.text, short_name(set), short_name(set));
	}
	if (wanted && !picked[IPV4] && !picked[IPV6])
		refuse(parser->origin, "it has no set of addresses named %s; check --set", wanted);
}

static void free_named(void *arg)
{
	struct named *named = arg;

	intake_free(&named->entries);
	free(named->name);
	free(named);
}

void names_conclude(struct parser *parser)
{
	const char *wanted = parser->options->set[0];

	if (wanted && !parser->names)
		refuse(parser->origin,
		       "--set is for a firewall's named sets, such as ipset's, and it has none; leave it out");
	if (!parser->names)
		return;
	parser->names->rules_block = parser->listed.count;
	check_sets(parser);
	if (wanted)
		parser_retract(parser, &(struct mark){ 0 }, LEFT_UNPICKED);
	for (struct named *named = parser->names->first; named; named = named->next) {
		if (named->is_chain ? !wanted && chain_denies(named) : is_picked(parser, named))
			intake_move(&parser->listed, &named->entries);
		else
			parser->left_out[wanted ? LEFT_UNPICKED : LEFT_UNBLOCKED] +=
				named->entries.count;
	}
	tdestroy(parser->names->tree, free_named);
	free(parser->names);
	parser->names = NULL;
}
