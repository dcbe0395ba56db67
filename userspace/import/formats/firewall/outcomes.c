// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "import/formats/firewall/outcomes.h"

/* What may happen to some of a source's packets. */
enum {
	GOES_ON = 1,
	RETURNS = 2,
	ACCEPTED = 4,
	DROPPED = 8,
	NAMED = 16, /* dropped because a rule names the source, and not as anyone is */
};

/* It holds from @first up to the next piece. */
struct piece {
	struct u128 first;
	unsigned int bits;
	const struct rule
		*cause; /* the first to single the source out, or to let part of it pass */
};

/* For all addresses of one family. The first piece begins at 0. */
struct outcomes {
	size_t count;
	struct piece at[];
};

struct trace {
	struct firewall *firewall;
	enum family family;
	unsigned int depth;
};

typedef struct piece combine_fn(struct piece a, struct piece b, const struct rule *rule);

static struct outcomes *allocate(size_t count)
{
	struct outcomes *outcomes = xreallocarray(NULL, count + 1, sizeof(struct piece));

	outcomes->count = 0;
	return outcomes;
}

static void append(struct outcomes *outcomes, struct piece piece)
{
	struct piece *end = outcomes->at + outcomes->count;

	if (outcomes->count && !u128_cmp(end[-1].first, piece.first))
		end[-1] = piece;
	else if (!outcomes->count || end[-1].bits != piece.bits || end[-1].cause != piece.cause)
		outcomes->at[outcomes->count++] = piece;
}

static struct outcomes *constant(unsigned int bits)
{
	struct outcomes *outcomes = allocate(1);

	append(outcomes, (struct piece){ .bits = bits });
	return outcomes;
}

/* Frees @a, and leaves @b. */
static struct outcomes *combine(struct trace *trace, struct outcomes *a, const struct outcomes *b,
				combine_fn *fn, const struct rule *rule)
{
	struct outcomes *result = allocate(a->count + b->count);
	size_t i = 0, j = 0;

	firewall_step(trace->firewall, a->count + b->count);
	while (i < a->count || j < b->count) {
		int order = i == a->count ? 1 :
			    j == b->count ? -1 :
					    u128_cmp(a->at[i].first, b->at[j].first);
		struct piece piece;

		i += order <= 0;
		j += order >= 0;
		piece = fn(a->at[i - 1], b->at[j - 1], rule);
		piece.first = order <= 0 ? a->at[i - 1].first : b->at[j - 1].first;
		append(result, piece);
	}
	free(a);
	return result;
}

static struct piece both(struct piece a, struct piece b, const struct rule *rule __always_unused)
{
	return (struct piece){ .bits = a.bits & b.bits };
}

/* Keeps the sources of @match, whose bits are 1 or 0, that are in @bag, or that are not. */
static struct outcomes *restrict_to(struct trace *trace, struct outcomes *match, struct bag *bag,
				    bool inside)
{
	struct addrset *set = &bag->entries.ranges;
	struct outcomes *members;

	if (!firewall_step(trace->firewall, set->count[trace->family]))
		return match;
	members = allocate(2 * set->count[trace->family] + 1);
	append(members, (struct piece){ .bits = !inside });
	for (size_t i = 0; i < set->count[trace->family]; i++) {
		struct range range = addrset_get(set, trace->family, i);
		struct u128 next = u128_add(range.last, U128_ONE);

		append(members, (struct piece){ range.first, inside, NULL });
		if (trace->family == IPV4 ? next.lo <= UINT32_MAX : next.hi || next.lo)
			append(members, (struct piece){ next, !inside, NULL });
	}
	match = combine(trace, match, members, both, NULL);
	free(members);
	return match;
}

static unsigned int turn(unsigned int bits, unsigned int from, unsigned int to)
{
	return bits & from ? (bits & ~from) | to : bits;
}

static struct piece apply(struct piece match, struct piece effect, const struct rule *rule)
{
	bool names = rule->has_sources || rule->set;
	bool is_narrowed = rule->condition || (rule->set && rule->set->narrowing.number);

	if (rule->action == ACTION_JUMP)
		effect.bits = turn(effect.bits, RETURNS, GOES_ON);
	else if (rule->action == ACTION_GOTO)
		effect.bits = turn(effect.bits, GOES_ON, RETURNS);
	if (rule->condition == SOMETIMES)
		effect.bits = turn(effect.bits, DROPPED | NAMED, GOES_ON);
	if (!match.bits || effect.bits == GOES_ON)
		return (struct piece){ .bits = GOES_ON };
	effect.bits |= (names && effect.bits & DROPPED ? NAMED : 0) | (is_narrowed ? GOES_ON : 0);
	if (effect.bits & (NAMED | ACCEPTED | RETURNS) && (is_narrowed || !effect.cause))
		effect.cause = rule;
	return effect;
}

static struct piece then(struct piece a, struct piece b, const struct rule *rule __always_unused)
{
	if (a.bits & GOES_ON)
		return (struct piece){ .bits = (a.bits & ~GOES_ON) | b.bits,
				       .cause = a.cause ?: b.cause };
	/* A rule for anyone has dropped it before its own rule could. */
	if (a.bits & DROPPED && b.bits & NAMED)
		return (struct piece){ .bits = a.bits | NAMED, .cause = a.cause ?: b.cause };
	return a;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static const struct outcomes *follow_chain(struct trace *trace, struct chain *chain);

static struct outcomes *follow_rule(struct trace *trace, struct rule *rule)
{
	static const unsigned int effects[] = {
		[ACTION_DENY] = DROPPED, [ACTION_ALLOW] = ACCEPTED, [ACTION_RETURN] = RETURNS
	};
	struct outcomes *match, *effect;

	if (!rule->action || rule->condition == NEVER || !firewall_step(trace->firewall, 1))
		return constant(GOES_ON);
	match = constant(1);
	if (rule->has_sources)
		match = restrict_to(trace, match, &rule->sources, true);
	if (rule->set)
		match = restrict_to(trace, match, &rule->set->members, true);
	if (rule->excepted.count)
		match = restrict_to(trace, match, &rule->excepted, false);
	if (rule->excepted_set)
		match = restrict_to(trace, match, &rule->excepted_set->members, false);
	if (rule->target)
		return combine(trace, match, follow_chain(trace, rule->target), apply, rule);
	effect = constant(effects[rule->action]);
	match = combine(trace, match, effect, apply, rule);
	free(effect);
	return match;
}

/* By halves: one rule after the other would take quadratic time. */
static struct outcomes *follow_rules(struct trace *trace, struct rule **rules, size_t count)
{
	struct outcomes *first, *second;

	if (count < 2)
		return count ? follow_rule(trace, *rules) : constant(GOES_ON);
	first = follow_rules(trace, rules, count / 2);
	second = follow_rules(trace, rules + count / 2, count - count / 2);
	first = combine(trace, first, second, then, NULL);
	free(second);
	return first;
}

static const struct outcomes *follow_chain(struct trace *trace, struct chain *chain)
{
	struct outcomes *outcomes;

	if (chain->outcomes)
		return chain->outcomes;
	if (chain->is_open || trace->depth == MAX_DEPTH)
		refuse(trace->firewall->parser->origin,
		       "its chains jump in a loop, or deeper than the limit of %d levels; correct it",
		       MAX_DEPTH);
	chain->is_reached = true;
	chain->is_open = true;
	trace->depth++;
	outcomes = follow_rules(trace, chain->rules, chain->nr_rules);
	trace->depth--;
	chain->is_open = false;
	free(chain->outcomes);
	chain->outcomes = outcomes;
	return outcomes;
}

/* NOLINTEND(misc-no-recursion) */

/* Each hook sees the packet, whatever another has accepted. */
static struct piece at_either_hook(struct piece a, struct piece b,
				   const struct rule *rule __always_unused)
{
	return a.bits == (DROPPED | NAMED) || (a.bits & NAMED && b.bits != (DROPPED | NAMED)) ? a :
												b;
}

static struct piece at_some_destinations(struct piece a, struct piece b, const struct rule *rule)
{
	b.bits |= GOES_ON;
	return at_either_hook(a, b, rule);
}

static void collect(const struct outcomes *outcomes, enum family family, struct denials *denials)
{
	struct range all = range_from_prefix(family, (struct u128){ 0 }, 0);

	for (size_t i = 0; i < outcomes->count; i++) {
		const struct piece *piece = &outcomes->at[i];
		struct range range = { family, piece->first,
				       i + 1 < outcomes->count ?
					       u128_sub(piece[1].first, U128_ONE) :
					       all.last };

		if (piece->bits == (DROPPED | NAMED)) {
			or_exit(addrset_add(&denials->outright, &range));
		} else if (piece->bits & NAMED) {
			or_exit(addrset_add(&denials->partial, &range));
			denials->cause = denials->cause ?: piece->cause;
		}
	}
}

void find_denials(struct firewall *firewall, struct denials *denials)
{
	bool has_hooks = false;

	for_each_named(struct chain, chain, firewall->chains)
		has_hooks |= chain->is_hooked && chain->condition < NEVER;
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		struct trace trace = { firewall, family, 0 };
		struct outcomes *all = constant(GOES_ON);

		/* A fragment has no hook; another file leads to its chains. */
		for_each_named(struct chain, chain, firewall->chains)
			if (chain->condition < NEVER &&
			    (chain->is_hooked || (!has_hooks && !chain->is_target)))
				all = combine(&trace, all, follow_chain(&trace, chain),
					      chain->condition ? at_some_destinations :
								 at_either_hook,
					      NULL);
		collect(all, family, denials);
		free(all);
		for_each_named(struct chain, chain, firewall->chains) {
			free(chain->outcomes);
			chain->outcomes = NULL;
		}
	}
	or_exit(addrset_normalise(&denials->outright));
	or_exit(addrset_normalise(&denials->partial));
}
