// SPDX-License-Identifier: GPL-2.0
/* The lock-out guard. For each protected peer that the change may touch, it fetches what
 * the lists hold there, simulates the change, and objects if the peer is cut off only afterwards.
 */
#include <stdlib.h>

#include "change/fetch.h"
#include "change/guard/objections.h"
#include "change/guard/protected.h"
#include "change/host/links.h"
#include "cli/program.h"

struct trial {
	struct client *client;
	const struct change *change;
	struct bloomnf_policy before, after;
	bool new_policy, was_empty;
	struct addrset named; /* the addresses that are added or deleted */
	struct lists lists; /* fetched on first need */
};

/* Only a list that drops more, or one that allows less, can lock anyone out. */
static bool may_drop_more(const struct trial *trial)
{
	const struct change *change = trial->change;

	if (trial->before.action == BLOOMNF_ACTION_ALLOW)
		return trial->new_policy || !change->add;
	return trial->after.action == BLOOMNF_ACTION_DROP && !change->del && !change->clear;
}

/* Whether the list holds any of @prefix now. It may, if the module cannot tell. */
static bool may_hold(const struct trial *trial, const struct range *prefix)
{
	struct contents contents = { 0 };
	bool result = !trial->was_empty &&
		      (fetch_contents(trial->client, trial->change->list, prefix, &contents) ||
		       addrset_count(&contents.loaded) || contents.added.count);

	contents_free(&contents);
	return result;
}

static bool may_touch(const struct range *prefix, const void *arg)
{
	const struct trial *trial = arg;
	const struct change *change = trial->change;
	bool allowed = trial->before.action == BLOOMNF_ACTION_ALLOW;

	if (addrset_overlaps(change->loaded ?: &trial->named, prefix))
		return true;
	return (trial->new_policy || change->clear || (change->loaded && allowed)) &&
	       may_hold(trial, prefix);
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
		or_exit(entries_append(&sorted, &del->at[i]));
	qsort(sorted.at, sorted.count, sizeof(*sorted.at), compare_prefixes);
	for (size_t i = 0; i < entries->count; i++)
		if (!bsearch(&entries->at[i], sorted.at, sorted.count, sizeof(*sorted.at),
			     compare_prefixes))
			entries->at[kept++] = entries->at[i];
	entries->count = kept;
	entries_free(&sorted);
}

/* Does to @contents, within @window, what the module will do to the list. */
static void simulate(const struct trial *trial, const struct range *window,
		     struct contents *contents)
{
	const struct change *change = trial->change;

	if (change->clear)
		contents_free(contents);
	if (change->loaded) {
		addrset_free(&contents->loaded);
		or_exit(addrset_walk_within(change->loaded, window, addrset_collect,
					    &contents->loaded));
	}
	/* From here on it does not matter which part holds an address. */
	if (change->add)
		or_exit(addrset_walk_within(&trial->named, window, addrset_collect,
					    &contents->loaded));
	or_exit(addrset_normalise(&contents->loaded));
	if (change->del) {
		or_exit(addrset_subtract(&contents->loaded, &trial->named));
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

static int take_first(const struct range *range, void *host)
{
	*(struct range *)host = (struct range){ .family = range->family,
						.first = range->first,
						.last = range->first };
	return 1;
}

/* Returns 1 if a sender in @prefix passes, 0 if none does, or an error. @holders has the
 * allow lists. Of the others, only those that hold a seeming survivor are worth fetching.
 */
static int some_pass(struct trial *trial, struct holders *holders, const struct range *prefix,
		     const struct bloomnf_meta *meta)
{
	struct range window = senders(prefix), survivor;
	size_t known;
	int err;

	do {
		if (!holders_walk(holders, &window, meta, PASSED, take_first, &survivor))
			return 0;
		known = holders->count;
		err = fetch_holders_of(trial->client, &trial->lists, &survivor, prefix, holders);
	} while (!err && holders->count > known);
	return err ?: 1;
}

/* Returns 1 if the change cuts off @prefix, 0 if not, or an error. */
static int cuts(struct trial *trial, const struct range *prefix, const struct bloomnf_meta *meta)
{
	int result = trial->lists.at ? 0 : client_get_lists(trial->client, &trial->lists);
	struct holders holders = { .count = 1, .at[0].name = trial->change->list };
	struct holder *changing = holders.at;
	struct contents contents = { 0 };

	for (size_t i = 0; !result && i < trial->lists.count; i++) {
		const struct list_info *list = &trial->lists.at[i];

		if (list->policy.action == BLOOMNF_ACTION_ALLOW &&
		    strcmp(list->name, changing->name) != 0)
			result = fetch_holder(trial->client, list, prefix, &holders);
	}
	result = result ?: fetch_contents(trial->client, changing->name, prefix, &contents);

	holder_fill(changing, &trial->before, &contents);
	result = result ?: some_pass(trial, &holders, prefix, meta);
	if (result > 0) {
		simulate(trial, prefix, &contents);
		holder_fill(changing, &trial->after, &contents);
		result = some_pass(trial, &holders, prefix, meta);
		result = result < 0 ? result : !result;
	}
	contents_free(&contents);
	holders_free(&holders);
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

static void object_to_cut(const struct trial *trial, const struct peer *peer,
			  const struct bloomnf_meta *meta, struct objections *objections)
{
	const char *to = meta->direction == BLOOMNF_DIRECTION_OUT ? "packets to " : "";
	const char *skip = how_to_skip(trial->change, peer);
	const char *on = *meta->interface ? " on " : "";
	char text[RANGE_TEXT_SIZE];

	range_format(&peer->prefix, text);
	if (peer->kind == OTHER_SSH_CLIENT)
		notice("this cuts an established SSH connection, by dropping %s%s%s%s; "
		       "'bloomnfctl allow %s' lets it through",
		       to, text, on, meta->interface, text);
	else if (trial->before.action == BLOOMNF_ACTION_ALLOW)
		object(objections, "lock-out",
		       "this would drop %s%s %s%s%s, which list %s lets through now; "
		       "unblock it first, or put it on another allow list",
		       to, peer_kind_name(peer->kind), text, on, meta->interface,
		       trial->change->list);
	else
		object(objections, "lock-out",
		       "this would drop %s%s %s%s%s; %srun 'bloomnfctl allow %s' first", to,
		       peer_kind_name(peer->kind), text, on, meta->interface, skip, text);
}

static int try_packet(struct trial *trial, const struct peer *peer, const struct bloomnf_meta *meta,
		      struct objections *objections)
{
	int result = 0;

	if (bloomnf_policy_applies(&trial->before, meta) ||
	    bloomnf_policy_applies(&trial->after, meta))
		result = cuts(trial, &peer->prefix, meta);
	if (result > 0)
		object_to_cut(trial, peer, meta, objections);
	return result;
}

/* A list that names an attached port of the peer's bridge, or its VLAN's parent, meets it too. */
static int try_attachments(struct trial *trial, const struct peer *peer, const struct link *link,
			   struct objections *objections)
{
	struct bloomnf_meta meta = peer->in;
	struct attachments attachments;
	int result = client_get_attachments(trial->client, &attachments);

	for (size_t i = 0; !result && i < attachments.count; i++) {
		struct link lower = find_link(if_nametoindex(attachments.at[i].interface));

		meta.interface = lower.name;
		meta.other_interface = link->name;
		meta.is_reply = true;
		if (lower.ifindex != link->ifindex && link_leads_to(&lower, link))
			result = try_packet(trial, peer, &meta, objections);
	}
	return result;
}

/* Returns 1 after objecting, 0 if @peer is safe, or an error. */
static int try_peer(struct trial *trial, const struct peer *peer, struct objections *objections)
{
	struct link link = find_link(peer->ifindex), vrf = { 0 };
	struct bloomnf_meta packets[] = { peer->in, peer->out };
	int result = 0;

	if (!strcmp(link.master_kind, "vrf"))
		vrf = find_link(link.master);
	for (size_t i = 0; !result && i < ARRAY_SIZE(packets); i++) {
		packets[i].interface = link.name;
		packets[i].other_interface = vrf.ifindex ? vrf.name : NULL;
		result = try_packet(trial, peer, &packets[i], objections);
	}
	return result ?: try_attachments(trial, peer, &link, objections);
}

static bool same_peer(const struct peer *a, const struct peer *b)
{
	return a->kind == b->kind && range_overlaps(&a->prefix, &b->prefix);
}

/* Empties @peers. */
static int try_peers(struct trial *trial, struct peers *peers, struct objections *objections)
{
	const struct peer *last_cut = NULL;
	int result = 0;

	for (size_t i = 0; result >= 0 && i < peers->count && objections->count < MAX_OBJECTIONS;
	     i++) {
		const struct peer *peer = &peers->at[i];

		if ((last_cut && same_peer(last_cut, peer)) || !may_touch(&peer->prefix, trial))
			continue;
		result = try_peer(trial, peer, objections);
		if (result)
			last_cut = peer;
	}
	peers->count = 0;
	return result < 0 ? result : 0;
}

int guard_lockout(struct client *client, const struct change *change, const struct list_info *old,
		  struct objections *objections)
{
	struct trial trial = { client, change, .before = old->policy, .after = old->policy };
	const struct entries *named = change->add ?: change->del;
	struct peers peers;
	int err;

	if (change->policy)
		bloomnf_policy_apply(&trial.after, change->policy);
	trial.new_policy = !policy_acts_alike(&trial.before, &trial.after);
	trial.was_empty = !old->loaded && !old->added;
	if (!may_drop_more(&trial))
		return 0;
	for (size_t i = 0; named && i < named->count; i++)
		or_exit(addrset_add(&trial.named, &named->at[i].prefix));
	or_exit(addrset_normalise(&trial.named));

	err = find_protected_peers(&peers, may_touch, &trial) ?:
								try_peers(&trial, &peers, objections);
	/* A ban is meant to cut a connection. A feed's refresh is not, and has no session. */
	if (!err && change->loaded && !objections->count) {
		add_other_ssh_clients(&peers);
		err = try_peers(&trial, &peers, objections);
	}
	free(peers.at);
	free(trial.lists.at);
	addrset_free(&trial.named);
	return err;
}
