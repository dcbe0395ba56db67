// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "change/fetch.h"
#include "change/preview/difference.h"
#include "cli/program.h"

/* For more entries than this, one dump of the whole list replaces one for each. */
#define MAX_WINDOWS 64
/* Timeouts run on while they are saved and compared. */
#define TIMEOUT_TOLERANCE_MS 5000

static int compare_entries(const void *a, const void *b)
{
	return range_cmp(&((const struct entry *)a)->prefix, &((const struct entry *)b)->prefix);
}

/* Of those with one prefix, one stays. */
static void sort_entries(struct entries *entries)
{
	size_t kept = 0;

	if (!entries->count)
		return;
	qsort(entries->at, entries->count, sizeof(*entries->at), compare_entries);
	for (size_t i = 1; i < entries->count; i++)
		if (compare_entries(&entries->at[kept], &entries->at[i]))
			entries->at[++kept] = entries->at[i];
	entries->count = kept + 1;
}

static const struct entry *find_entry(const struct entries *sorted, const struct entry *entry)
{
	return sorted->count ?
		       bsearch(entry, sorted->at, sorted->count, sizeof(*entry), compare_entries) :
		       NULL;
}

/* At least what overlaps @entries, or without those everything. */
static int fetch_around(struct client *client, const char *list, const struct entries *entries,
			struct contents *old)
{
	int err = 0;

	if (!entries || entries->count > MAX_WINDOWS) {
		err = fetch_contents(client, list, NULL, old);
	} else {
		for (size_t i = 0; i < entries->count && !err; i++)
			err = client_get_contents(client, list, &entries->at[i].prefix, old);
		or_exit(addrset_normalise(&old->loaded));
	}
	sort_entries(&old->added);
	return err == -ENOENT ? 0 : err;
}

static bool have_same_comment(const struct entry *a, const struct entry *b)
{
	return !strcmp(a->comment ?: "", b->comment ?: "");
}

static void add_entries(struct difference *difference, const struct contents *old,
			const struct entries *entries)
{
	for (size_t i = 0; i < entries->count; i++) {
		const struct entry *new = &entries->at[i], *there = find_entry(&old->added, new);

		if (!there)
			or_exit(entries_append(&difference->new_entries, new));
		else if (new->timeout_ms > there->timeout_ms ||
			 (new->comment && !have_same_comment(new, there)))
			or_exit(entries_append(&difference->renewed, new));
	}
	sort_entries(&difference->new_entries);
	sort_entries(&difference->renewed);
}

static void delete_entries(struct difference *difference, const struct contents *old,
			   const struct entries *entries)
{
	for (size_t i = 0; i < entries->count; i++) {
		if (find_entry(&old->added, &entries->at[i]))
			or_exit(entries_append(&difference->gone_entries, &entries->at[i]));
		or_exit(addrset_walk_within(&old->loaded, &entries->at[i].prefix, addrset_collect,
					    &difference->removed));
	}
	sort_entries(&difference->gone_entries);
	or_exit(addrset_normalise(&difference->removed));
}

/* Takes the loaded part of @old over. */
static void replace_loaded(struct difference *difference, struct contents *old,
			   const struct addrset *new)
{
	difference->removed = old->loaded;
	old->loaded = (struct addrset){ 0 };
	or_exit(addrset_unite(&difference->added, new));
	or_exit(addrset_subtract(&difference->added, &difference->removed));
	or_exit(addrset_subtract(&difference->removed, new));
}

static void replace_entries(struct difference *difference, const struct contents *old,
			    const struct entries *sorted)
{
	for (size_t i = 0; i < old->added.count; i++)
		if (!find_entry(sorted, &old->added.at[i]))
			or_exit(entries_append(&difference->gone_entries, &old->added.at[i]));
	for (size_t i = 0; i < sorted->count; i++) {
		const struct entry *new = &sorted->at[i], *there = find_entry(&old->added, new);
		uint64_t drift;

		if (!there) {
			or_exit(entries_append(&difference->new_entries, new));
			continue;
		}
		drift = new->timeout_ms > there->timeout_ms ? new->timeout_ms - there->timeout_ms :
							      there->timeout_ms - new->timeout_ms;
		if (drift > TIMEOUT_TOLERANCE_MS || !have_same_comment(new, there))
			or_exit(entries_append(&difference->renewed, new));
	}
}

static int start_difference(struct client *client, const char *name, struct difference *difference)
{
	struct list_info list = { 0 };
	int err = describe_list(client, name, &list, &difference->created);

	snprintf(difference->list, sizeof(difference->list), "%s", name);
	difference->before = list.policy;
	difference->policy = list.policy;
	return err;
}

int difference_of_change(struct client *client, const struct change *change,
			 struct difference *difference)
{
	const struct entries *named = change->add ?: change->del;
	int err = start_difference(client, change->list, difference);
	struct contents old = { 0 };

	if (!err && difference->created && change->clear)
		return -ENOENT;
	if (!err && (named || change->loaded || change->clear))
		err = fetch_around(client, change->list, named, &old);

	difference->created &= !change->del;
	difference->destroyed = change->destroy;
	if (change->policy)
		bloomnf_policy_apply(&difference->policy, change->policy);
	if (change->add)
		add_entries(difference, &old, change->add);
	if (change->del)
		delete_entries(difference, &old, change->del);
	if (change->loaded || change->clear)
		replace_loaded(difference, &old, change->loaded ?: &(struct addrset){ 0 });
	if (change->clear)
		replace_entries(difference, &old, &(struct entries){ 0 });
	contents_free(&old);
	return err;
}

int difference_of_restore(struct client *client, const struct saved_list *saved, uint64_t age_ms,
			  struct difference *difference)
{
	struct entries aged = { 0 };
	int err = start_difference(client, saved->info.name, difference);
	struct contents old = { 0 };

	err = err ?: fetch_around(client, saved->info.name, NULL, &old);
	for (size_t i = 0; i < saved->contents.added.count; i++)
		or_exit(entries_append(&aged, &saved->contents.added.at[i]));
	entries_age(&aged, age_ms);
	sort_entries(&aged);

	difference->policy = saved->info.policy;
	replace_loaded(difference, &old, &saved->contents.loaded);
	replace_entries(difference, &old, &aged);
	entries_free(&aged);
	contents_free(&old);
	return err;
}

bool difference_has_new_policy(const struct difference *difference)
{
	return !difference->created && !policy_acts_alike(&difference->before, &difference->policy);
}

bool difference_is_none(const struct difference *difference)
{
	return !difference->created && !difference->destroyed &&
	       policy_equal(&difference->before, &difference->policy) &&
	       !addrset_count(&difference->added) && !addrset_count(&difference->removed) &&
	       !difference->new_entries.count && !difference->gone_entries.count &&
	       !difference->renewed.count;
}

void difference_free(struct difference *difference)
{
	addrset_free(&difference->added);
	addrset_free(&difference->removed);
	entries_free(&difference->new_entries);
	entries_free(&difference->gone_entries);
	entries_free(&difference->renewed);
}

struct comparison {
	const struct addrset *set;
	size_t next[NR_FAMILIES];
	bool differs;
};

static int compare_range(const struct range *old, void *arg)
{
	struct comparison *comparison = arg;
	size_t index = comparison->next[old->family]++;
	struct range new;

	comparison->differs |= index >= comparison->set->count[old->family];
	if (!comparison->differs) {
		new = addrset_get(comparison->set, old->family, index);
		comparison->differs = range_cmp(old, &new);
	}
	return 0;
}

static int loaded_differs(struct client *client, const struct list_info *list,
			  const struct addrset *set)
{
	struct comparison comparison = { .set = set };
	int err;

	if (list->loaded != addrset_count(set))
		return 1;
	err = client_show(client, list->name, NULL,
			  &(struct list_visitor){ .loaded = compare_range, .arg = &comparison });
	return err == -ENOENT ? 1 : err ?: comparison.differs;
}

/* No loaded part need be held for this. */
int change_differs(struct client *client, const struct change *change, const struct plan *plan)
{
	const struct change rest = { change->list, change->policy, .add = change->add,
				     .del = change->del };
	struct difference difference = { 0 };
	int result = difference_of_change(client, &rest, &difference);

	result = result ?: change->destroy || !difference_is_none(&difference);
	difference_free(&difference);
	if (!result && change->loaded)
		return loaded_differs(client, &plan->old, change->loaded);
	return result ?: change->clear && (plan->old.loaded || plan->old.added);
}
