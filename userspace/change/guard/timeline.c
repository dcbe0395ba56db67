// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "change/guard/timeline.h"
#include "change/widen.h"
#include "cli/program.h"

int timeline_fetch(struct client *client, const struct list_info *list, const struct range *window,
		   struct timeline *timeline)
{
	/* How far the policy that a revert brings back widens is not known yet. */
	const struct bloomnf_policy *policy = list->revert_ms ? &widest_policy : &list->policy;
	struct version *reverted = &timeline->reverted;
	int err;

	*timeline = (struct timeline){ .name = list->name,
				       .reach = reach_of(policy, window),
				       .revert_ms = list->revert_ms ?: FOREVER,
				       .live.policy = list->policy,
				       .reverted.policy = list->policy };
	err = fetch_contents(client, list->name, &timeline->reach, &timeline->live.contents);
	if (err || !list->revert_ms)
		return err;
	err = client_get_confirmed(client, list->name, &timeline->reach, &reverted->policy,
				   &reverted->contents);
	or_exit(addrset_normalise(&reverted->contents.loaded));
	return err == -ENOENT ? 0 : err;
}

static void append_within(struct entries *to, const struct entries *from,
			  const struct range *window)
{
	for (size_t i = 0; from && i < from->count; i++)
		if (range_overlaps(&from->at[i].prefix, window))
			or_exit(entries_append(to, &from->at[i]));
}

static int compare_entries(const void *a, const void *b)
{
	return range_cmp(&((const struct entry *)a)->prefix, &((const struct entry *)b)->prefix);
}

/* del takes only the very entries that it names. */
static void remove_entries(struct entries *entries, struct entries *del)
{
	size_t kept = 0;

	if (!del->count)
		return;
	qsort(del->at, del->count, sizeof(*del->at), compare_entries);
	for (size_t i = 0; i < entries->count; i++)
		if (!bsearch(&entries->at[i], del->at, del->count, sizeof(*del->at),
			     compare_entries))
			entries->at[kept++] = entries->at[i];
	entries->count = kept;
}

static void cut_holes(struct addrset *loaded, const struct entries *del)
{
	struct addrset holes = { 0 };

	for (size_t i = 0; i < del->count; i++)
		or_exit(addrset_add(&holes, &del->at[i].prefix));
	or_exit(addrset_normalise(&holes) ?: addrset_subtract(loaded, &holes));
	addrset_free(&holes);
}

static struct version version_after(const struct version *before, const struct change *change,
				    const struct range *window, unsigned int parts)
{
	const struct addrset *loaded = &before->contents.loaded;
	struct version after = { .policy = before->policy };
	struct contents *contents = &after.contents;
	struct entries del = { 0 };

	append_within(&del, change->del, window);
	if (parts & ITS_POLICY && change->policy)
		bloomnf_policy_apply(&after.policy, change->policy);

	if (parts & ITS_LOADED && (change->loaded || change->clear))
		loaded = change->loaded;
	if (loaded)
		or_exit(addrset_walk_within(loaded, window, addrset_collect, &contents->loaded));
	if (parts & ITS_LOADED)
		cut_holes(&contents->loaded, &del);

	if (!change->clear)
		append_within(&contents->added, &before->contents.added, window);
	if (parts & ITS_ENTRIES)
		append_within(&contents->added, change->add, window);
	remove_entries(&contents->added, &del);
	entries_free(&del);
	return after;
}

struct timeline timeline_after(const struct timeline *before, const struct change *change,
			       unsigned int lasting)
{
	const struct version *confirmed = before->revert_ms == FOREVER ? &before->live :
									 &before->reverted;

	return (struct timeline){
		.name = before->name,
		.reach = before->reach,
		.revert_ms = change->destroy   ? FOREVER :
			     change->revert_ms ?:
						 before->revert_ms,
		.live = version_after(&before->live, change, &before->reach, ALL_OF_IT),
		.reverted = version_after(confirmed, change, &before->reach, lasting),
	};
}

const struct version *timeline_at(const struct timeline *timeline, uint64_t ms)
{
	return ms < timeline->revert_ms ? &timeline->live : &timeline->reverted;
}

void timeline_find_event(const struct timeline *timeline, const struct range *range, uint64_t ms,
			 struct event *next)
{
	const struct version *version = timeline_at(timeline, ms);
	const struct entries *added = &version->contents.added;

	if (ms < timeline->revert_ms && timeline->revert_ms < next->ms)
		*next = (struct event){ timeline->revert_ms, timeline->name, true };
	for (size_t i = 0; i < added->count; i++) {
		const struct entry *entry = &added->at[i];
		const struct range ban = ban_of(&version->policy, &entry->prefix);

		if (ms < entry->timeout_ms && entry->timeout_ms < next->ms &&
		    range_overlaps(&ban, range))
			*next = (struct event){ entry->timeout_ms, timeline->name, false };
	}
}

void timeline_free(struct timeline *timeline)
{
	contents_free(&timeline->live.contents);
	contents_free(&timeline->reverted.contents);
}
