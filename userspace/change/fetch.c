// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "change/fetch.h"
#include "change/sweep.h"
#include "change/widen.h"
#include "cli/program.h"

int describe_list(struct client *client, const char *name, struct list_info *list, bool *is_new)
{
	int err = client_get_list(client, name, list);

	*is_new = err == -ENOENT;
	if (!*is_new)
		return err;
	*list = (struct list_info){ .age_ms = NEVER_LOADED };
	snprintf(list->name, sizeof(list->name), "%s", name);
	if (!strcmp(name, ALLOW_LIST))
		list->policy.action = BLOOMNF_ACTION_ALLOW;
	return 0;
}

int fetch_contents(struct client *client, const char *list, const struct range *window,
		   struct contents *contents)
{
	int err;

	contents_free(contents);
	err = client_get_contents(client, list, window, contents);
	or_exit(addrset_normalise(&contents->loaded));
	return err == -ENOENT ? 0 : err;
}

int fetch_offenders(struct client *client, const struct match *match, struct entries *offenders)
{
	struct contents contents = { 0 };
	int err = match->is_widened ?
			  fetch_contents(client, match->list, &match->widened, &contents) :
			  0;

	for (size_t i = 0; i < contents.added.count; i++)
		if (range_prefix_len(&contents.added.at[i].prefix) >
		    range_prefix_len(&match->widened))
			or_exit(entries_append(offenders, &contents.added.at[i]));
	contents_free(&contents);
	return err;
}

void holder_fill(struct holder *holder, const struct bloomnf_policy *policy,
		 const struct contents *contents, uint64_t ms)
{
	addrset_free(&holder->set);
	holder->policy = policy;
	for (size_t i = 0; i < contents->added.count; i++) {
		const struct range ban = ban_of(policy, &contents->added.at[i].prefix);

		if (contents->added.at[i].timeout_ms > ms)
			or_exit(addrset_add(&holder->set, &ban));
	}
	or_exit(addrset_unite(&holder->set, &contents->loaded));
}

int fetch_holder(struct client *client, const struct list_info *list, const struct range *window,
		 struct holders *holders)
{
	const struct range reach = reach_of(&list->policy, window);
	struct contents contents = { 0 };
	int err = fetch_contents(client, list->name, &reach, &contents);

	holder_fill(&holders->at[holders->count++], &list->policy, &contents, 0);
	contents_free(&contents);
	return err;
}

void holders_free(struct holders *holders)
{
	while (holders->count)
		addrset_free(&holders->at[--holders->count].set);
}

struct sieve {
	const struct holders *holders;
	const struct bloomnf_meta *meta;
	enum outcome outcome;
	range_fn fn;
	void *arg;
};

static int sift_run(const struct range *run, const struct members *members, void *arg)
{
	struct bloomnf_verdict verdict = { 0 };
	const struct sieve *sieve = arg;

	for (size_t i = next_member(members, 0); i < MAX_HOLDERS; i = next_member(members, i + 1))
		policy_add_to_verdict(sieve->holders->at[i].policy, sieve->meta, &verdict);
	return bloomnf_verdict_drops(&verdict) == (sieve->outcome == DROPPED) ?
		       sieve->fn(run, sieve->arg) :
		       0;
}

int holders_walk(const struct holders *holders, const struct range *window,
		 const struct bloomnf_meta *meta, enum outcome outcome, range_fn fn, void *arg)
{
	return sweep(holders, window, sift_run, &(struct sieve){ holders, meta, outcome, fn, arg });
}
