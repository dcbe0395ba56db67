// SPDX-License-Identifier: GPL-2.0
/* The lock-out guard. For each lifeline that the change may touch, it fetches what the lists
 * hold there, plays the change through, and objects if the lifeline is cut only afterwards.
 */
#include <stdlib.h>

#include "bloomnfctl/guard/guard.h"
#include "bloomnfctl/guard/held.h"
#include "bloomnfctl/guard/protected.h"

struct trial {
	struct client *client;
	const struct change *change;
	struct policy before, after;
	struct addrset named; /* the addresses that are added or deleted */
	struct lists lists; /* fetched on first need */
};

/* What the lists that apply to one interface hold of one lifeline. */
struct view {
	struct addrset dropped, allowed;
};

/* Only a list that drops more, or one that allows less, can lock anyone out. */
static bool may_drop_more(const struct trial *trial)
{
	const struct change *change = trial->change;
	bool new_policy = !policy_change_is_empty(change->policy);

	if (trial->before.action == BLOOMNF_ACTION_ALLOW)
		return new_policy || !change->add;
	return trial->after.action == BLOOMNF_ACTION_DROP && !change->del && !change->clear;
}

static bool may_touch(const struct trial *trial, const struct range *prefix)
{
	const struct change *change = trial->change;

	if (!policy_change_is_empty(change->policy) || change->clear)
		return true;
	if (change->loaded)
		return trial->before.action == BLOOMNF_ACTION_ALLOW ||
		       addrset_overlaps(change->loaded, prefix);
	return addrset_overlaps(&trial->named, prefix);
}

static int compare_prefixes(const void *left, const void *right)
{
	const struct range *a = &((const struct entry *)left)->prefix;
	const struct range *b = &((const struct entry *)right)->prefix;

	return (int)a->family - (int)b->family	    ?:
		       u128_cmp(a->first, b->first) ?:
						      u128_cmp(a->last, b->last);
}

/* del takes only the very entries that it names. */
static void remove_entries(struct entries *entries, const struct entries *del)
{
	struct entries sorted = { 0 };
	size_t kept = 0;

	if (!del->count)
		return;
	for (size_t i = 0; i < del->count; i++)
		entries_append(&sorted, &del->at[i]);
	qsort(sorted.at, sorted.count, sizeof(*sorted.at), compare_prefixes);
	for (size_t i = 0; i < entries->count; i++)
		if (!bsearch(&entries->at[i], sorted.at, sorted.count, sizeof(*sorted.at),
			     compare_prefixes))
			entries->at[kept++] = entries->at[i];
	entries->count = kept;
	entries_free(&sorted);
}

/* Does to @contents, within @window, what the module will do to the list. */
static void play_change(const struct trial *trial, const struct range *window,
			struct contents *contents)
{
	const struct change *change = trial->change;

	if (change->clear)
		contents_free(contents);
	if (change->loaded) {
		addrset_free(&contents->loaded);
		addrset_walk_within(change->loaded, window, collect_range, &contents->loaded);
	}
	/* From here on it does not matter which part holds an address. */
	if (change->add)
		addrset_walk_within(&trial->named, window, collect_range, &contents->loaded);
	addrset_normalise(&contents->loaded);
	if (change->del) {
		addrset_subtract(&contents->loaded, &trial->named);
		remove_entries(&contents->added, change->del);
	}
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

static void view_free(struct view *view)
{
	addrset_free(&view->dropped);
	addrset_free(&view->allowed);
}

/* Whether all of @prefix is dropped, given the @others and the changing list's state. */
static bool is_cut(const struct range *prefix, const struct ingress *ingress,
		   const struct view *others, const struct policy *policy,
		   const struct contents *contents)
{
	struct range range = senders(prefix);
	struct view view = { 0 };
	bool cut;

	addrset_unite(&view.dropped, &others->dropped);
	addrset_unite(&view.allowed, &others->allowed);
	if (applies_at(policy, ingress) && policy->action == BLOOMNF_ACTION_DROP)
		contents_unite(&view.dropped, contents);
	if (applies_at(policy, ingress) && policy->action == BLOOMNF_ACTION_ALLOW)
		contents_unite(&view.allowed, contents);
	cut = addrset_covers(&view.dropped, &range) && !addrset_overlaps(&view.allowed, &range);
	view_free(&view);
	return cut;
}

static int fetch_others(struct trial *trial, const struct range *prefix,
			const struct ingress *ingress, struct view *others)
{
	const char *list = trial->change->list;
	int err = trial->lists.at ? 0 : client_get_lists(trial->client, &trial->lists);

	if (!err)
		err = fetch_by_action(trial->client, &trial->lists, list, BLOOMNF_ACTION_DROP,
				      ingress, prefix, &others->dropped);
	return err   ?:
		       fetch_by_action(trial->client, &trial->lists, list, BLOOMNF_ACTION_ALLOW,
				       ingress, prefix, &others->allowed);
}

/* Returns 1 if the change cuts off @prefix, 0 if not, or an error. */
static int cuts(struct trial *trial, const struct range *prefix, const struct ingress *ingress)
{
	struct contents contents = { 0 };
	struct view others = { 0 };
	int result = fetch_others(trial, prefix, ingress, &others);

	if (!result)
		result = fetch_contents(trial->client, trial->change->list, prefix, &contents);
	if (!result && !is_cut(prefix, ingress, &others, &trial->before, &contents)) {
		play_change(trial, prefix, &contents);
		result = is_cut(prefix, ingress, &others, &trial->after, &contents);
	}
	contents_free(&contents);
	view_free(&others);
	return result;
}

static bool is_private(const struct range *range)
{
	struct addrset private = { 0 };
	bool covered;

	addrset_add_private(&private);
	covered = addrset_covers(&private, range);
	addrset_free(&private);
	return covered;
}

static void object_to_cut(const struct trial *trial, const struct lifeline *lifeline,
			  const char *interface, struct objections *objections)
{
	static const char *const kinds[] = {
		[SSH_CLIENT] = "your SSH client",
		[GATEWAY] = "the default gateway",
		[SUBNET] = "the whole connected subnet",
	};
	const char *on = *interface ? " on " : "", *kind = kinds[lifeline->kind];
	bool may_skip = trial->change->loaded && is_private(&lifeline->prefix);
	char text[RANGE_TEXT_SIZE];

	range_format(&lifeline->prefix, text);
	if (trial->before.action == BLOOMNF_ACTION_ALLOW)
		object(objections, "lock-out",
		       "this would drop %s %s%s%s, which list %s lets through now; "
		       "unblock it first, or put it on another allow list",
		       kind, text, on, interface, trial->change->list);
	else
		object(objections, "lock-out",
		       "this would drop %s %s%s%s; %srun 'bloomnfctl allow %s' first", kind, text,
		       on, interface, may_skip ? "use --skip-private, or " : "", text);
}

static bool same_source(const struct lifeline *a, const struct lifeline *b)
{
	return a->kind == b->kind && range_overlaps(&a->prefix, &b->prefix);
}

static int try_lifelines(struct trial *trial, const struct lifelines *lifelines,
			 struct objections *objections)
{
	const struct lifeline *last_cut = NULL;

	for (size_t i = 0; i < lifelines->count && objections->count < MAX_OBJECTIONS; i++) {
		const struct lifeline *lifeline = &lifelines->at[i];
		struct ingress ingress = { 0 };
		int result;

		if (!may_touch(trial, &lifeline->prefix) ||
		    (last_cut && same_source(last_cut, lifeline)))
			continue;
		/* A name that is not found stays empty. */
		if_indextoname(lifeline->ifindex, ingress.interface);
		if_indextoname(master_of(lifeline->ifindex), ingress.master);
		result = cuts(trial, &lifeline->prefix, &ingress);
		if (result < 0)
			return result;
		if (result) {
			object_to_cut(trial, lifeline, ingress.interface, objections);
			last_cut = lifeline;
		}
	}
	return 0;
}

int guard_lockout(struct client *client, const struct change *change, const struct list_info *old,
		  struct objections *objections)
{
	struct trial trial = { client, change, .before = old->policy, .after = old->policy };
	const struct entries *named = change->add ?: change->del;
	struct lifelines lifelines;
	int err;

	policy_apply(&trial.after, change->policy);
	if (!may_drop_more(&trial))
		return 0;
	for (size_t i = 0; named && i < named->count; i++)
		addrset_add(&trial.named, &named->at[i].prefix);
	addrset_normalise(&trial.named);

	err = find_lifelines(&lifelines) ?: try_lifelines(&trial, &lifelines, objections);
	free(lifelines.at);
	free(trial.lists.at);
	addrset_free(&trial.named);
	return err;
}
