// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/guard/outlook.h"
#include "cli/program.h"

/* Returns 1 if it was missing, 0 if not, or an error. */
static int fetch_list(struct outlook *outlook, size_t index)
{
	const struct list_info *list = &outlook->lists->at[index];

	if (outlook->at[index].name || !strcmp(list->name, outlook->changing))
		return 0;
	return timeline_fetch(outlook->client, list, &outlook->prefix, &outlook->at[index]) ?: 1;
}

/* The other lists can only drop, and ever less. So they matter only for a seeming survivor. */
int outlook_open(struct outlook *outlook)
{
	const struct lists *lists = outlook->lists;
	int result = 0;

	outlook->at = xcalloc(lists->count + 1, sizeof(*outlook->at));
	if (lists->count > MAX_LISTS)
		return fail("there are more lists than this tool can check; upgrade it");
	for (size_t i = 0; result >= 0 && i < lists->count; i++)
		if (lists->at[i].policy.action == BLOOMNF_ACTION_ALLOW || lists->at[i].revert_ms ||
		    bloomnf_policy_has_rule(&lists->at[i].policy))
			result = fetch_list(outlook, i);
	return result < 0 ? result : 0;
}

/* Fetches a missing list that drops @address now. Returns 1 if there was one, 0, or an error. */
static int fetch_dropping_list(struct outlook *outlook, const struct range *address,
			       const struct bloomnf_meta *meta)
{
	/* Only the matches are wanted, and a narrow question spares the module most of its work. */
	const struct bloomnf_policy_change about = {
		.to = { .direction = meta->direction,
			.nr_interfaces = 1,
			.interfaces[0].name = "lo" },
		.set_direction = true,
	};
	struct verdict verdict;
	int result = client_query(outlook->client, address, &about, &verdict);

	for (size_t i = 0; !result && i < verdict.nr_matches; i++) {
		const struct match *match = &verdict.matches[i];

		if (match->policy.action != BLOOMNF_ACTION_DROP ||
		    !policy_applies(&match->policy, meta))
			continue;
		for (size_t j = 0; !result && j < outlook->lists->count; j++)
			if (!strcmp(outlook->lists->at[j].name, match->list))
				result = fetch_list(outlook, j);
	}
	verdict_free(&verdict);
	return result;
}

/* Nobody sends from the first or the last address of an IPv4 subnet. */
static struct range senders(const struct range *prefix)
{
	struct range range = *prefix;

	if (range.family == IPV4 && range.last.lo - range.first.lo > 1) {
		range.first.lo++;
		range.last.lo--;
	}
	return range;
}

static int take_first(const struct range *range, void *host)
{
	*(struct range *)host = (struct range){ .family = range->family,
						.first = range->first,
						.last = range->first };
	return 1;
}

static void add_holder(const struct outlook *outlook, struct holders *holders,
		       const struct timeline *list, uint64_t ms)
{
	const struct version *version = timeline_at(list, ms);
	struct holder *holder = &holders->at[holders->count++];

	holder_fill(holder, &version->policy, &version->contents, ms);
	if (outlook->is_forged && bloomnf_policy_has_rule(&version->policy))
		or_exit(addrset_add(&holder->set, &outlook->prefix) ?:
				addrset_normalise(&holder->set));
}

/* Returns 1 if a sender passes at the time @ms, 0 if none does, or an error. */
static int find_survivor(struct outlook *outlook, const struct side *side, uint64_t ms,
			 struct range *survivor)
{
	struct range window = senders(&outlook->prefix);
	struct holders holders = { 0 };
	int result;

	do {
		if (side->list)
			add_holder(outlook, &holders, side->list, ms);
		for (size_t i = 0; i < outlook->lists->count; i++)
			if (outlook->at[i].name)
				add_holder(outlook, &holders, &outlook->at[i], ms);
		result = holders_walk(&holders, &window, side->meta, PASSED, take_first, survivor);
		holders_free(&holders);
		if (!result)
			return 0;
		result = fetch_dropping_list(outlook, survivor, side->meta);
	} while (result > 0);
	return result ?: 1;
}

static struct event next_event(const struct outlook *outlook, const struct side *side,
			       const struct range *range, uint64_t ms)
{
	struct event next = { .ms = FOREVER };

	if (side->list)
		timeline_find_event(side->list, range, ms, &next);
	for (size_t i = 0; i < outlook->lists->count; i++)
		timeline_find_event(&outlook->at[i], range, ms, &next);
	return next;
}

static bool allow_would_help(const struct outlook *outlook, const struct bloomnf_meta *meta)
{
	if (!strcmp(outlook->changing, ALLOW_LIST))
		return false;
	for (size_t i = 0; i < outlook->lists->count; i++)
		if (!strcmp(outlook->lists->at[i].name, ALLOW_LIST))
			return policy_applies(&outlook->lists->at[i].policy, meta);
	return true;
}

int outlook_find_cut(struct outlook *outlook, const struct side *before, const struct side *after,
		     struct cut *cut)
{
	struct range survivor;
	int result;

	*cut = (struct cut){ .allow_would_help = allow_would_help(outlook, after->meta) };
	for (uint64_t ms = 0; ms != FOREVER;) {
		result = find_survivor(outlook, after, ms, &survivor);
		if (result > 0) {
			/* All is well until something happens to this one. */
			cut->cause = next_event(outlook, after, &survivor, ms);
			ms = cut->cause.ms;
			continue;
		}
		result = result ?: find_survivor(outlook, before, ms, &survivor);
		if (result)
			return result;
		/* The cut would come anyway, but the change may make it last longer. */
		ms = next_event(outlook, before, &outlook->prefix, ms).ms;
	}
	return 0;
}

void outlook_close(struct outlook *outlook)
{
	for (size_t i = 0; i < outlook->lists->count; i++)
		timeline_free(&outlook->at[i]);
	free(outlook->at);
}
