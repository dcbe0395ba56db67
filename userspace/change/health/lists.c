// SPDX-License-Identifier: GPL-2.0
/* Whether the lists drop anything, and will stay as they are. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "change/fetch.h"
#include "change/health/checks.h"
#include "change/host/links.h"
#include "cli/print.h"
#include "cli/program.h"

#define MAX_ADVISED_PREFIXES 8

static struct addrset protected_by(const struct bloomnf_policy *policy)
{
	const struct bloomnf_protected *protected = policy->protected;
	struct addrset sets[2] = { 0 };

	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		const struct range all = range_from_prefix(family, (struct u128){ 0 }, 0);

		if (!protected || protected->at->is_excluded)
			or_exit(addrset_add(&sets[0], &all));
	}
	for (size_t i = 0; protected && i < protected->count; i++)
		or_exit(addrset_add(&sets[protected->at[i].is_excluded], &protected->at[i].prefix));
	or_exit(addrset_normalise(&sets[0])	    ?:
			addrset_normalise(&sets[1]) ?:
						      addrset_subtract(&sets[0], &sets[1]));
	addrset_free(&sets[1]);
	return sets[0];
}

/* Whether there is an address that @policy is for, and @except, unless it is NULL, is not. */
static bool protects_any(const struct bloomnf_policy *policy, const struct bloomnf_policy *except)
{
	struct addrset rest = protected_by(policy), excepted = { 0 };
	bool result;

	if (except)
		excepted = protected_by(except);
	or_exit(addrset_subtract(&rest, &excepted));
	result = addrset_count(&rest);
	addrset_free(&rest);
	addrset_free(&excepted);
	return result;
}

static bool can_drop(const struct list_info *list)
{
	return list->policy.action == BLOOMNF_ACTION_DROP &&
	       (list->loaded || list->added || bloomnf_policy_has_rule(&list->policy)) &&
	       protects_any(&list->policy, NULL);
}

static bool applies_on(const struct bloomnf_policy *policy, const struct link *link)
{
	return bloomnf_scope_covers(policy, link->name, NULL);
}

/* Whether there is an interface where @policy applies, and @except, unless it is NULL, does not. */
static bool has_interface(const struct links *links, const struct bloomnf_policy *policy,
			  const struct bloomnf_policy *except)
{
	for (const struct link *link = links->at; link < links->at + links->count; link++)
		if (link->ifindex != LOOPBACK_IFINDEX && applies_on(policy, link) &&
		    !(except && applies_on(except, link)))
			return true;
	return false;
}

static const char *how_to_get_a_list(const struct health *health)
{
	if (!health->feeds.known)
		return "bloomnfctl load FILE";
	return health->feeds.ok < health->feeds.enabled ? "bloomnf-feeds refresh" :
							  "bloomnf-feeds enable recommended";
}

static void check_something_drops(struct health *health, const struct links *links)
{
	const char *stranded = NULL;

	for (size_t i = 0; i < health->lists.count; i++) {
		const struct list_info *list = &health->lists.at[i];

		if (!can_drop(list))
			continue;
		if (!list->policy.nr_interfaces || has_interface(links, &list->policy, NULL))
			return;
		stranded = list->name;
	}
	if (stranded)
		advise(add_problem(health, SUBJECT_LISTS, stranded,
				   "nothing is dropped: no interface of list %s exists", stranded),
		       "bloomnfctl set %s --interface any", stranded);
	else
		advise(add_problem(health, SUBJECT_LISTS, "",
				   "nothing is dropped: no drop list has an entry"),
		       "%s", how_to_get_a_list(health));
}

/* A policy's ports are merged. */
static bool has_ports(const struct bloomnf_policy *policy, const struct bloomnf_ports *wanted)
{
	for (const struct bloomnf_ports *ports = policy->ports;
	     ports < policy->ports + policy->nr_ports; ports++)
		if (ports->protocol == wanted->protocol && ports->first <= wanted->first &&
		    wanted->last <= ports->last)
			return true;
	return false;
}

/* Whether @allow matches every packet that @drop does, in one direction at least. */
static bool overrides(const struct bloomnf_policy *allow, const struct bloomnf_policy *drop,
		      const struct links *links)
{
	bool all_ports = !allow->nr_ports || drop->nr_ports;

	for (size_t i = 0; allow->nr_ports && i < drop->nr_ports; i++)
		all_ports &= has_ports(allow, &drop->ports[i]);
	return all_ports && !protects_any(drop, allow) &&
	       bloomnf_policy_direction(allow) & bloomnf_policy_direction(drop) &&
	       has_interface(links, drop, NULL) && !has_interface(links, drop, allow);
}

/* Opening one port, interface or host to everybody is in order, while the drop lists have others. */
static bool is_too_broad(const struct bloomnf_policy *allow, const struct lists *lists,
			 const struct links *links)
{
	for (size_t i = 0; i < lists->count; i++)
		if (can_drop(&lists->at[i]) && overrides(allow, &lists->at[i].policy, links))
			return true;
	return !allow->nr_interfaces && !allow->nr_ports && !allow->protected &&
	       bloomnf_policy_direction(allow) & BLOOMNF_DIRECTION_IN;
}

static bool holds_all_public(const struct contents *contents, enum family family)
{
	struct holder holder = { 0 };
	bool result;

	holder_fill(&holder, NULL, contents, 0);
	or_exit(addrset_invert(&holder.set));
	result = !holder.set.count[family];
	addrset_free(&holder.set);
	return result;
}

/* The list's other entries should stay, where a few are to blame. */
static void advise_narrowing(struct problem *problem, const struct contents *contents)
{
	const struct entries *added = &contents->added;
	char text[RANGE_TEXT_SIZE];
	size_t nr_vast = 0;

	for (size_t i = 0; i < added->count; i++)
		nr_vast += range_is_vast(&added->at[i].prefix);
	if (!nr_vast || nr_vast > MAX_ADVISED_PREFIXES) {
		advise(problem, "bloomnfctl flush %s", problem->name);
		return;
	}
	advise(problem, "bloomnfctl del --list %s", problem->name);
	for (size_t i = 0; i < added->count; i++)
		if (range_is_vast(&added->at[i].prefix))
			advise(problem, " %s", range_text(&added->at[i].prefix, text));
}

static int check_allow_list(struct client *client, struct health *health, const char *name,
			    enum family family)
{
	struct range all = range_from_prefix(family, (struct u128){ 0, 0 }, 0);
	struct contents contents = { 0 };
	int err = fetch_contents(client, name, &all, &contents);

	if (!err && holds_all_public(&contents, family))
		advise_narrowing(add_problem(health, SUBJECT_LISTS, name,
					     "list %s allows every public IPv%d address", name,
					     family == IPV4 ? 4 : 6),
				 &contents);
	contents_free(&contents);
	return err;
}

/* Allow lists can be large, so only those are read that hold @unused_address, a public one. */
static int check_allow_lists(struct client *client, struct health *health,
			     const struct links *links, const char *unused_address)
{
	struct verdict verdict;
	struct range address;
	int err;

	range_parse(unused_address, strlen(unused_address), &address);
	err = client_query(client, &address, NULL, &verdict);
	for (size_t i = 0; !err && i < verdict.nr_matches; i++) {
		const struct match *match = &verdict.matches[i];

		if (match->policy.action == BLOOMNF_ACTION_ALLOW &&
		    is_too_broad(&match->policy, &health->lists, links))
			err = check_allow_list(client, health, match->list, address.family);
	}
	verdict_free(&verdict);
	return err;
}

static void check_confirmed(struct health *health, const struct list_info *list)
{
	char time[DURATION_TEXT_SIZE];

	if (list->revert_ms)
		advise(add_problem(health, SUBJECT_CONFIRM, list->name,
				   "a change to list %s will be reverted in %s", list->name,
				   duration_format(seconds_left(list->revert_ms), time)),
		       "bloomnfctl confirm %s", list->name);
}

static void check_rule_has_space(struct health *health, const struct list_info *list)
{
	const struct bloomnf_rule *rule = &list->policy.rule;
	struct problem *problem;
	char ports[PORTS_SIZE];

	if (!bloomnf_policy_has_rule(&list->policy) || list->added < rule->max_entries)
		return;
	problem = add_problem(health, SUBJECT_LISTS, list->name,
			      "list %s is full, so its rule bans nobody else", list->name);
	advise(problem, "bloomnfctl autoban %s", list->name);
	for (unsigned int i = 0; i < rule->nr_ports; i++)
		advise(problem, " --on %s", ports_format(&rule->ports[i], ports));
	if (rule->limit)
		advise(problem, " --over %" PRIu32 "/%" PRIu32 "s", rule->limit, rule->window_s);
	advise(problem, " --timeout %" PRIu32 "s --max %" PRIu64, rule->timeout_s,
	       MIN(2 * list->added, (uint64_t)BLOOMNF_MAX_ADDED));
}

int check_lists(struct client *client, struct health *health)
{
	struct links links;
	int err = find_links(&links);

	if (err) {
		free(links.at);
		return fail("cannot list the interfaces: %s", strerror(-err));
	}
	for (size_t i = 0; i < health->lists.count; i++) {
		check_confirmed(health, &health->lists.at[i]);
		check_rule_has_space(health, &health->lists.at[i]);
	}
	check_something_drops(health, &links);
	err = check_allow_lists(client, health, &links, "192.0.2.0") ?:
		      check_allow_lists(client, health, &links, "2001:db8::");
	free(links.at);
	return err;
}
