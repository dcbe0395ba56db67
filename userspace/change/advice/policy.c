// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "change/advice/advice.h"
#include "change/host/links.h"
#include "cli/program.h"

#define FEED_FILE "/etc/bloomnf/feeds/%s.feed"
#define OWNER_FILE "/var/lib/bloomnf/feeds/%s.owner"
#define IPV4_LOGGER "/proc/sys/net/netfilter/nf_log/2"

static bool scopes_name(const struct bloomnf_policy *policy, const char *interface)
{
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		if (bloomnf_scope_names(&policy->interfaces[i], interface))
			return true;
	return false;
}

/* The hook sees a packet on the interface that has taken off its last link-layer header. */
static void advise_on_link(const struct links *links, const struct link *link,
			   const struct bloomnf_policy *policy)
{
	bool is_enslaved = link->master && strcmp(link->master_kind, "vrf") != 0;

	for (const struct link *other = links->at; other < links->at + links->count; other++) {
		if (scopes_name(policy, other->name))
			continue;
		if (is_enslaved && other->ifindex == link->master)
			notice("%s belongs to the %s %s, so it can never match; name %s instead, or run 'bloomnfctl attach %s'",
			       link->name, link->master_kind, other->name, other->name, link->name);
		if (other->parent == link->ifindex && !strcmp(other->kind, "vlan"))
			notice("naming %s does not cover its tagged traffic; name the VLAN %s too, or run 'bloomnfctl attach %s'",
			       link->name, other->name, link->name);
	}
}

static void advise_on_scopes(struct client *client, const char *list,
			     const struct bloomnf_policy *policy)
{
	const struct bloomnf_scope *scope = policy->interfaces;
	char text[SCOPE_SIZE];
	struct attachments attachments;
	struct links links;
	int err = find_links(&links) ?: client_get_attachments(client, &attachments);

	for (; !err && scope < policy->interfaces + policy->nr_interfaces; scope++) {
		bool exists = false;

		for (size_t i = 0; i < links.count; i++) {
			if (!bloomnf_scope_names(scope, links.at[i].name))
				continue;
			exists = true;
			if (!attachments_find(&attachments, links.at[i].name))
				advise_on_link(&links, &links.at[i], policy);
		}
		if (!exists && scope->negated)
			notice("there is no interface %s now, so list %s spares none by that name",
			       scope_format(scope, text) + 1, list);
		else if (!exists)
			notice("there is no interface %s now; list %s applies to it once there is",
			       scope_format(scope, text), list);
	}
	free(links.at);
}

/* The module loads a logger if it can, but only with the first list that logs. */
void advise_on_logger(const char *list)
{
	FILE *binding = fopen(IPV4_LOGGER, "re");
	char logger[8];

	if (!binding)
		return;
	if (fscanf(binding, "%7s", logger) == 1 && !strcmp(logger, "NONE"))
		notice("netfilter has no logger, so list %s logs nothing until there is one; "
		       "run 'modprobe nf_log_syslog', or start ulogd",
		       list);
	fclose(binding);
}

static void advise_on_stateless_rule(const char *list, const struct bloomnf_rule *rule)
{
	char text[PORTS_SIZE];

	for (const struct bloomnf_ports *ports = rule->ports; ports < rule->ports + rule->nr_ports;
	     ports++)
		if (ports->protocol == IPPROTO_SCTP ||
		    (ports->protocol == IPPROTO_UDP && ports->last >= BLOOMNF_EPHEMERAL_PORTS))
			notice("with --replies stateless, list %s takes SCTP and UDP from port %d on for replies, so it does not count all of %s",
			       list, BLOOMNF_EPHEMERAL_PORTS, ports_format(ports, text));
}

void advise_on_policy(struct client *client, const char *list,
		      const struct bloomnf_policy_change *asked,
		      const struct bloomnf_policy *policy)
{
	if (asked->set_mark && asked->to.mark && policy->action != BLOOMNF_ACTION_MARK)
		notice("list %s has the action %s, so its mark is unused until '--action mark'",
		       list, action_name(policy->action));
	if (asked->to.replies != BLOOMNF_REPLIES_DROP && policy->action == BLOOMNF_ACTION_ALLOW)
		notice("list %s has the action allow, on which --replies has no effect", list);
	if ((asked->to.nr_interfaces || asked->to.direction) && policy->nr_interfaces &&
	    policy->action != BLOOMNF_ACTION_ALLOW &&
	    bloomnf_policy_direction(policy) & BLOOMNF_DIRECTION_OUT)
		notice("for outbound packets, the interfaces of list %s are those by which they leave, not those on which they came in; --for picks their senders",
		       list);
	if ((asked->set_rule || asked->set_replies) && bloomnf_policy_is_stateless(policy))
		advise_on_stateless_rule(list, &policy->rule);
	if (asked->to.nr_interfaces)
		advise_on_scopes(client, list, &asked->to);
}

void advise_on_tracking(struct client *client, const struct change *change)
{
	size_t nr_tracking = 0;
	struct lists lists;

	if (!client_get_lists(client, &lists))
		for (size_t i = 0; i < lists.count; i++)
			nr_tracking += bloomnf_policy_spares_replies(&lists.at[i].policy);
	if (nr_tracking == 1)
		notice("list %s allows replies, and so turns connection tracking on; where routing is asymmetric, tracking misses replies, so use '%s' there",
		       change->list, change->feed ? "replies = stateless" : "--replies stateless");
	free(lists.at);
}

void advise_on_feed(const char *list, bool now_allows)
{
	char path[PATH_MAX], feed[LIST_NAME_SIZE];
	FILE *owner;

	snprintf(path, sizeof(path), OWNER_FILE, list);
	owner = fopen(path, "re");
	if (!owner)
		return;
	if (fscanf(owner, "%63s", feed) == 1 && !list_name_check(feed)) {
		snprintf(path, sizeof(path), FEED_FILE, feed);
		if (!access(path, F_OK))
			notice("feed %s owns list %s, and %s; edit %s", feed, list,
			       now_allows ? "it fails from now on unless its file names an action" :
					    "its next refresh undoes this",
			       path);
	}
	fclose(owner);
}
