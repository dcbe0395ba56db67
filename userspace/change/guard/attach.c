// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/guard/guard.h"
#include "change/guard/protected.h"
#include "change/host/links.h"
#include "cli/program.h"

/* Returns 1 if attaching @lower makes a list drop the first address of @prefix, 0, or an error. */
static int would_drop(struct client *client, const struct range *prefix, struct bloomnf_meta meta,
		      const struct link *lower, const struct link *upper)
{
	struct bloomnf_verdict before = { 0 }, after = { 0 };
	struct bloomnf_meta early = meta;
	struct verdict verdict;
	int err = client_query(client, prefix, NULL, &verdict);

	meta.interface = upper->name;
	early.interface = lower->name;
	early.other_interface = upper->name;
	early.is_reply = true;
	for (size_t i = 0; i < verdict.nr_matches; i++) {
		bloomnf_verdict_update(&before, &verdict.matches[i].policy, &meta);
		bloomnf_verdict_update(&after, &verdict.matches[i].policy, &early);
	}
	verdict_free(&verdict);
	return err ?: after.drop && !before.drop;
}

/* A subnet counts as cut off if both of its ends are. */
static int check_peer(struct client *client, const struct peer *peer, const struct link *lower)
{
	struct range last = { peer->prefix.family, peer->prefix.last, peer->prefix.last };
	struct link link = find_link(peer->ifindex);
	char text[RANGE_TEXT_SIZE];
	int result;

	if (link.ifindex == lower->ifindex || !link_leads_to(lower, &link))
		return 0;
	result = would_drop(client, &peer->prefix, peer->in, lower, &link);
	if (result > 0)
		result = would_drop(client, &last, peer->in, lower, &link);
	if (result <= 0)
		return result;
	range_format(&peer->prefix, text);
	return fail("on %s a list would then drop %s %s; run 'bloomnfctl allow %s' first, "
		    "or use --force",
		    lower->name, peer_kind_name(peer->kind), text, text);
}

static bool touches_all(const struct range *prefix __always_unused,
			const void *change __always_unused)
{
	return true;
}

int guard_attach(struct client *client, const char *interface)
{
	struct link lower = find_link(if_nametoindex(interface));
	struct peers peers;
	int err = find_protected_peers(&peers, touches_all, NULL);

	for (size_t i = 0; !err && i < peers.count; i++)
		err = check_peer(client, &peers.at[i], &lower);
	free(peers.at);
	return err;
}
