// SPDX-License-Identifier: GPL-2.0
/* query */
#include <stdio.h>
#include <stdlib.h>

#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/cmd/overlap.h"
#include "bloomnfctl/past/query.h"
#include "change/fetch.h"
#include "change/widen.h"
#include "cli/json_writer.h"
#include "cli/print.h"

#define MAX_OFFENDERS_PRINTED 10

static const char *answer_name(enum bloomnf_answer answer)
{
	static const char *const names[] = {
		[BLOOMNF_ANSWER_NO] = "no",
		[BLOOMNF_ANSWER_MAYBE] = "maybe",
		[BLOOMNF_ANSWER_WIDE] = "wide",
	};

	return answer < ARRAY_SIZE(names) ? names[answer] : "unknown";
}

static bool is_false_positive(const struct verdict *verdict)
{
	return verdict->answer == BLOOMNF_ANSWER_MAYBE && !verdict->nr_matches;
}

static void print_holder(const struct match *match)
{
	printf("  list %s (", match->list);
	print_policy(&match->policy);
	printf("): ");
}

static void print_offenders(const struct match *match, const struct entries *offenders)
{
	char text[RANGE_TEXT_SIZE];

	print_holder(match);
	printf("widened %s, for %zu %s\n", range_text(&match->widened, text), offenders->count,
	       plural(offenders->count, "offender", "offenders"));
	for (size_t i = 0; i < offenders->count && i < MAX_OFFENDERS_PRINTED; i++) {
		printf("    ");
		print_added_entry(&offenders->at[i]);
	}
	if (offenders->count > MAX_OFFENDERS_PRINTED)
		printf("    and %zu more, which --json shows\n",
		       offenders->count - MAX_OFFENDERS_PRINTED);
}

static void print_match(const struct match *match, const struct entries *offenders)
{
	if (match->is_loaded) {
		print_holder(match);
		print_loaded_range(&match->loaded);
	}
	for (size_t i = 0; i < match->added.count; i++) {
		print_holder(match);
		print_added_entry(&match->added.at[i]);
	}
	if (match->is_widened)
		print_offenders(match, offenders);
}

static void print_overrides(const struct verdict *verdict)
{
	const struct match *end = verdict->matches + verdict->nr_matches;
	char conditions[POLICY_TEXT_SIZE];
	bool overridden = false;

	for (const struct match *match = verdict->matches; match < end; match++)
		overridden |= match->policy.action != BLOOMNF_ACTION_ALLOW;
	for (const struct match *match = verdict->matches; overridden && match < end; match++) {
		if (match->policy.action != BLOOMNF_ACTION_ALLOW)
			continue;
		printf("  list %s allows it, which overrides the other lists", match->list);
		if (*conditions_text(&match->policy, conditions))
			printf("%s only", conditions);
		putchar('\n');
	}
}

static void print_verdict(const struct range *address, const struct verdict *verdict,
			  const struct entries *offenders, bool verbose)
{
	char text[RANGE_TEXT_SIZE];

	printf("%s: %s", range_text(address, text), verdict->blocked ? "blocked" : "not blocked");
	if (verbose || is_false_positive(verdict))
		printf(" (filter: %s%s)", answer_name(verdict->answer),
		       is_false_positive(verdict) ? ", a false positive: it is on no list" : "");
	putchar('\n');
	for (size_t i = 0; i < verdict->nr_matches; i++)
		print_match(&verdict->matches[i], &offenders[i]);
	if (verdict->nr_matches)
		print_overrides(verdict);
}

static void json_entries(const struct bloomnf_policy *policy, const struct entries *entries)
{
	struct range ban;

	for (size_t i = 0; i < entries->count; i++)
		json_added(&entries->at[i], widened_ban(policy, &entries->at[i].prefix, &ban));
}

static void json_match(const struct match *match, const struct entries *offenders)
{
	json_object();
	json_string("list", match->list);
	json_policy(&match->policy);
	json_array("entries");
	if (match->is_loaded)
		json_loaded(&match->loaded, NULL);
	json_entries(&match->policy, &match->added);
	json_array_end();
	json_array("offenders");
	json_entries(&match->policy, offenders);
	json_array_end();
	json_object_end();
}

static void json_verdict(const struct range *address, const struct verdict *verdict,
			 const struct entries *offenders)
{
	json_object();
	json_range("address", address);
	json_bool("blocked", verdict->blocked);
	json_string("filter", answer_name(verdict->answer));
	json_bool("false_positive", is_false_positive(verdict));
	json_array("matches");
	for (size_t i = 0; i < verdict->nr_matches; i++)
		json_match(&verdict->matches[i], &offenders[i]);
	json_array_end();
	json_object_end();
}

/* Returns 1 if it is blocked, 0 if not, or an error. */
static int query_address(struct client *client, const struct options *options,
			 const struct range *address, const struct bloomnf_policy_change *about)
{
	struct verdict verdict;
	int err = client_query(client, address, about, &verdict);
	struct entries *offenders = xcalloc(verdict.nr_matches + 1, sizeof(*offenders));

	for (size_t i = 0; !err && i < verdict.nr_matches; i++)
		err = fetch_offenders(client, &verdict.matches[i], &offenders[i]);
	if (!err && given(options, OPT_JSON))
		json_verdict(address, &verdict, offenders);
	else if (!err)
		print_verdict(address, &verdict, offenders, given(options, OPT_VERBOSE));
	for (size_t i = 0; i < verdict.nr_matches; i++)
		entries_free(&offenders[i]);
	free(offenders);
	verdict_free(&verdict);
	return err ?: verdict.blocked;
}

static int query_all(struct client *client, const struct options *options,
		     const struct entries *addresses, const struct bloomnf_policy_change *about)
{
	bool all_blocked = true;

	for (size_t i = 0; i < addresses->count; i++) {
		const struct range *range = &addresses->at[i].prefix;
		int result = u128_cmp(range->first, range->last) ?
				     query_range(client, range, about, given(options, OPT_JSON)) :
				     query_address(client, options, range, about);

		if (result < 0)
			return result;
		all_blocked &= result;
	}
	return all_blocked ? 0 : STATUS_NO;
}

static int query_as_json(struct client *client, const struct options *options,
			 const struct entries *addresses, const struct bloomnf_policy_change *about)
{
	int result;

	json_begin();
	json_array("results");
	result = query_all(client, options, addresses, about);
	json_array_end();
	json_end();
	return result;
}

static int collect_address(const struct range *range, void *arg)
{
	or_exit(entries_append(arg, &(struct entry){ .prefix = *range }));
	return 0;
}

/* "any" narrows nothing. */
static int describe_packet(const struct bloomnf_policy *given, struct bloomnf_policy_change *packet)
{
	const struct protected_prefix *near = given->protected ? given->protected->at : NULL;

	*packet = (struct bloomnf_policy_change){ .set_direction = given->direction,
						  .set_interfaces = given->nr_interfaces,
						  .set_ports = given->nr_ports,
						  .set_protected = given->protected,
						  .to = *given };
	if (given->nr_interfaces > 1 || policy_has_patterns(given))
		return fail("a query is about one packet; give --interface one name");
	if (given->nr_ports > 1 || given->ports->first != given->ports->last)
		return fail("a query is about one packet; give --port one port");
	if (near && (given->protected->count > 1 || near->is_excluded ||
		     u128_cmp(near->prefix.first, near->prefix.last)))
		return fail("a query is about one packet; give --for one address");
	return 0;
}

int cmd_query(struct client *client, const struct options *options)
{
	struct bloomnf_policy_change packet;
	const struct bloomnf_policy_change *about = &packet;
	struct entries addresses = { 0 };
	int result = describe_packet(&options->policy.to, &packet) ?:
			     walk_arguments(options, collect_address, &addresses);

	if (policy_change_is_empty(about))
		about = NULL;
	for (size_t i = 0; !result && packet.set_protected && i < addresses.count; i++)
		if (addresses.at[i].prefix.family != packet.to.protected->at->prefix.family)
			result = fail(
				"no packet is both IPv4 and IPv6; give --for an address of the same family");
	/* Exit 0 would tell a script that something is blocked. */
	if (!result && !addresses.count)
		result = fail("there is no address on standard input; give at least one");
	if (!result && given(options, OPT_AT))
		result = query_past(options, &addresses, &packet.to);
	else if (!result && given(options, OPT_JSON))
		result = query_as_json(client, options, &addresses, about);
	else if (!result)
		result = query_all(client, options, &addresses, about);
	entries_free(&addresses);
	return result;
}
