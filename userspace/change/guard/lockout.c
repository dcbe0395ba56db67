// SPDX-License-Identifier: GPL-2.0
/* The lock-out guard. For each protected peer that the change may touch, it fetches what
 * the lists hold there, simulates the change, and objects if the peer is cut off only with it.
 */
#include <stdlib.h>

#include "change/guard/objections.h"
#include "change/guard/outlook.h"
#include "change/guard/protected.h"
#include "change/widen.h"
#include "cli/program.h"

struct trial {
	struct client *client;
	const struct change *change;
	const struct list_info *old;
	struct bloomnf_policy after;
	bool new_policy;
	struct addrset named; /* the addresses that are added or deleted */
	struct lists lists; /* fetched on first need */
	struct objections *objections;

	/* At the peer that is being tried */
	const struct peer *peer;
	struct timeline list;
	struct outlook others;
};

static bool was_allow_list(const struct trial *trial)
{
	return trial->old->policy.action == BLOOMNF_ACTION_ALLOW;
}

/* Only a list that drops more, or one that allows less, can lock anyone out. A revert may make
 * it either.
 */
static bool may_drop_more(const struct trial *trial)
{
	const struct change *change = trial->change;

	if (trial->old->revert_ms)
		return true;
	if (was_allow_list(trial))
		return trial->new_policy || !change->add;
	return trial->after.action == BLOOMNF_ACTION_DROP && !change->del && !change->clear;
}

/* Whether the list holds any of @prefix now. It may, if the module cannot tell. */
static bool may_hold(const struct trial *trial, const struct range *prefix)
{
	struct range reach = reach_of(&trial->old->policy, prefix);
	struct contents contents = { 0 };
	bool result;

	reach = reach_of(&trial->after, &reach);
	result = (trial->old->loaded || trial->old->added) &&
		 (fetch_contents(trial->client, trial->change->list, &reach, &contents) ||
		  addrset_count(&contents.loaded) || contents.added.count);
	contents_free(&contents);
	return result;
}

static bool may_touch(const struct range *prefix, const void *arg)
{
	const struct trial *trial = arg;
	const struct change *change = trial->change;

	if (trial->old->revert_ms || addrset_overlaps(change->loaded ?: &trial->named, prefix) ||
	    (trial->new_policy && bloomnf_policy_has_rule(&trial->after)))
		return true;
	return (trial->new_policy || change->clear || (change->loaded && was_allow_list(trial))) &&
	       may_hold(trial, prefix);
}

/* These three return 1 if the change cuts off the peer, 0 if not, or an error. */
static int cuts_if(struct trial *trial, const struct timeline *before, const struct timeline *after,
		   const struct bloomnf_meta *meta, struct cut *cut)
{
	return outlook_find_cut(&trial->others, &(struct side){ before, meta },
				&(struct side){ after, meta }, cut);
}

/* A revert takes a later policy or load with it if the unconfirmed change had one too. The module
 * does not tell whether it had, so this tries every way.
 */
static int cuts_if_reverted(struct trial *trial, const struct bloomnf_meta *meta, struct cut *cut)
{
	int result = 0;

	for (unsigned int parts = 0; !result && parts <= (ITS_POLICY | ITS_LOADED); parts++) {
		struct timeline after =
			timeline_after(&trial->list, trial->change,
				       trial->change->revert_ms ? 0 : parts | ITS_ENTRIES);

		result = cuts_if(trial, &trial->list, &after, meta, cut);
		timeline_free(&after);
	}
	return result;
}

/* A change must be safe if it is confirmed, since that is what it is made for. */
static int cuts_if_kept(struct trial *trial, const struct bloomnf_meta *meta, struct cut *cut)
{
	struct timeline before = trial->list;
	struct timeline after = timeline_after(&before, trial->change, 0);
	int result;

	if (!trial->change->confirm)
		before.revert_ms = FOREVER;
	after.revert_ms = FOREVER;
	result = cuts_if(trial, &before, &after, meta, cut);
	timeline_free(&after);
	return result;
}

static bool is_private(const struct range *range)
{
	struct addrset private = { 0 };
	bool covered;

	or_exit(addrset_add_private(&private));
	covered = addrset_covers(&private, range);
	addrset_free(&private);
	return covered;
}

static const char *how_to_skip(const struct change *change, const struct peer *peer)
{
	if (!change->loaded || !is_private(&peer->prefix))
		return "";
	return change->feed ? "set 'skip-private = yes', or " : "use --skip-private, or ";
}

/* Cutting somebody else's connection is only worth a warning. */
static void object_to_cut(const struct trial *trial, const struct bloomnf_meta *meta,
			  const struct cut *cut)
{
	const struct peer *peer = trial->peer;
	const char *to = meta->direction == BLOOMNF_DIRECTION_OUT ? "packets to " : "";
	const char *skip = how_to_skip(trial->change, peer);
	const char *on = *meta->interface ? " on " : "";
	char text[RANGE_TEXT_SIZE], when[CUT_TEXT_SIZE], remedy[CUT_TEXT_SIZE];

	range_format(&peer->prefix, text);
	cut_time_text(cut, when);
	/* Nobody reads what the timer says. */
	if (!trial->change->feed &&
	    (peer->kind == OTHER_SSH_CLIENT || peer->carried == OTHER_SSH_CLIENT))
		notice("this cuts an established SSH connection, by dropping %s%s%s%s%s; "
		       "'bloomnfctl allow %s' lets it through",
		       to, text, on, meta->interface, when, text);
	else if (trial->others.is_forged)
		object(trial->objections, "lock-out",
		       "anyone could forge packets from %s %s, and so have it banned%s; %s",
		       protected_peer_name(peer), text, when, cut_remedy_text(cut, text, remedy));
	else if (was_allow_list(trial) && !cut->cause.ms)
		object(trial->objections, "lock-out",
		       "this would drop %s%s %s%s%s, which list %s lets through now; "
		       "unblock it first, or put it on another allow list",
		       to, protected_peer_name(peer), text, on, meta->interface,
		       trial->change->list);
	else
		object(trial->objections, "lock-out", "this would drop %s%s %s%s%s%s; %s%s", to,
		       protected_peer_name(peer), text, on, meta->interface, when, skip,
		       cut_remedy_text(cut, text, remedy));
}

static int try_packet(const struct bloomnf_meta *meta, void *arg)
{
	struct trial *trial = arg;
	struct cut cut;
	int result = cuts_if_kept(trial, meta, &cut);

	if (!result && trial->old->revert_ms && !trial->change->confirm)
		result = cuts_if_reverted(trial, meta, &cut);
	if (result > 0)
		object_to_cut(trial, meta, &cut);
	return result;
}

/* The module never bans a gateway or a neighbour by itself. */
static bool can_be_framed(const struct peer *peer)
{
	enum peer_kind kind = peer->kind == TUNNEL_ENDPOINT ? peer->carried : peer->kind;

	return (kind == SSH_CLIENT || kind == RESOLVER) && rule_can_ban(&peer->prefix);
}

/* Returns 1 after objecting, 0 if @peer is safe, or an error. */
static int try_peer(struct trial *trial, const struct peer *peer)
{
	const struct range reach = reach_of(&trial->after, &peer->prefix);
	int result = trial->lists.at ? 0 : client_get_lists(trial->client, &trial->lists);

	if (result)
		return result;
	trial->peer = peer;
	trial->others = (struct outlook){ .client = trial->client,
					  .lists = &trial->lists,
					  .changing = trial->change->list,
					  .prefix = peer->prefix };
	result = outlook_open(&trial->others);
	if (!result) {
		result = timeline_fetch(trial->client, trial->old, &reach, &trial->list);
		result = result ?: walk_packets(trial->client, peer, try_packet, trial);
		trial->others.is_forged = true;
		if (!result && can_be_framed(peer))
			result = walk_packets(trial->client, peer, try_packet, trial);
		timeline_free(&trial->list);
	}
	outlook_close(&trial->others);
	return result;
}

static bool same_peer(const struct peer *a, const struct peer *b)
{
	return a->kind == b->kind && range_overlaps(&a->prefix, &b->prefix);
}

/* Empties @peers. */
static int try_peers(struct trial *trial, struct peers *peers)
{
	size_t last_cut = SIZE_MAX;
	int result = 0;

	for (size_t i = 0;
	     result >= 0 && i < peers->count && trial->objections->count < MAX_OBJECTIONS; i++) {
		const struct peer *peer = &peers->at[i];

		if ((last_cut < i && same_peer(&peers->at[last_cut], peer)) ||
		    !may_touch(&peer->prefix, trial))
			continue;
		result = try_peer(trial, peer);
		if (result)
			last_cut = i;
	}
	peers->count = 0;
	return result < 0 ? result : 0;
}

int guard_lockout(struct client *client, const struct change *change, const struct list_info *old,
		  struct objections *objections)
{
	struct trial trial = { client, change, old, .after = old->policy,
			       .objections = objections };
	const struct entries *named = change->add ?: change->del;
	struct peers peers;
	int err;

	if (change->policy)
		bloomnf_policy_apply(&trial.after, change->policy);
	trial.new_policy = !policy_acts_alike(&old->policy, &trial.after);
	if (!may_drop_more(&trial))
		return 0;
	for (size_t i = 0; named && i < named->count; i++) {
		const struct range ban = ban_of(&trial.after, &named->at[i].prefix);

		or_exit(addrset_add(&trial.named, &ban));
	}
	or_exit(addrset_normalise(&trial.named));

	err = find_protected_peers(&peers, may_touch, &trial) ?: try_peers(&trial, &peers);
	/* A ban is meant to cut a connection. A load is not. */
	if (!err && change->loaded && !objections->count) {
		add_other_ssh_clients(&peers);
		err = try_peers(&trial, &peers);
	}
	free(peers.at);
	free(trial.lists.at);
	addrset_free(&trial.named);
	return err;
}
