// SPDX-License-Identifier: GPL-2.0
/* query */
#include <stdio.h>

#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/cmd/overlap.h"
#include "cli/json_writer.h"
#include "cli/print.h"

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

static void print_match(const struct match *match)
{
	if (match->is_loaded) {
		print_holder(match);
		print_loaded_range(&match->loaded);
	}
	for (size_t i = 0; i < match->added.count; i++) {
		print_holder(match);
		print_added_entry(&match->added.at[i]);
	}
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

static void print_verdict(const struct range *address, const struct verdict *verdict, bool verbose)
{
	char text[RANGE_TEXT_SIZE];

	printf("%s: %s", range_text(address, text), verdict->blocked ? "blocked" : "not blocked");
	if (verbose || is_false_positive(verdict))
		printf(" (filter: %s%s)", answer_name(verdict->answer),
		       is_false_positive(verdict) ? ", a false positive: it is on no list" : "");
	putchar('\n');
	for (size_t i = 0; i < verdict->nr_matches; i++)
		print_match(&verdict->matches[i]);
	if (verdict->nr_matches)
		print_overrides(verdict);
}

static void json_match(const struct match *match)
{
	json_object();
	json_string("list", match->list);
	json_policy(&match->policy);
	json_array("entries");
	if (match->is_loaded)
		json_loaded(&match->loaded, NULL);
	for (size_t i = 0; i < match->added.count; i++)
		json_added(&match->added.at[i], NULL);
	json_array_end();
	json_object_end();
}

static void json_verdict(const struct range *address, const struct verdict *verdict)
{
	json_object();
	json_range("address", address);
	json_bool("blocked", verdict->blocked);
	json_string("filter", answer_name(verdict->answer));
	json_bool("false_positive", is_false_positive(verdict));
	json_array("matches");
	for (size_t i = 0; i < verdict->nr_matches; i++)
		json_match(&verdict->matches[i]);
	json_array_end();
	json_object_end();
}

/* Returns 1 if it is blocked, 0 if not, or an error. */
static int query_address(struct client *client, const struct options *options,
			 const struct range *address, const struct bloomnf_policy_change *about)
{
	struct verdict verdict;
	int err = client_query(client, address, about, &verdict);

	if (!err && given(options, OPT_JSON))
		json_verdict(address, &verdict);
	else if (!err)
		print_verdict(address, &verdict, given(options, OPT_VERBOSE));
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
	*packet = (struct bloomnf_policy_change){ .set_direction = given->direction,
						  .set_interfaces = given->nr_interfaces,
						  .set_ports = given->nr_ports,
						  .to = *given };
	if (given->nr_interfaces > 1 || policy_has_patterns(given))
		return fail("a query is about one packet; give --interface one name");
	if (given->nr_ports > 1 || given->ports->first != given->ports->last)
		return fail("a query is about one packet; give --port one port");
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
	/* Exit 0 would tell a script that something is blocked. */
	if (!result && !addresses.count)
		result = fail("there is no address on standard input; give at least one");
	if (!result && given(options, OPT_JSON))
		result = query_as_json(client, options, &addresses, about);
	else if (!result)
		result = query_all(client, options, &addresses, about);
	entries_free(&addresses);
	return result;
}
