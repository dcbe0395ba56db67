// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "change/preview/forecast.h"
#include "change/widen.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"

void differences_add(struct differences *differences, struct difference *difference)
{
	if (difference_is_none(difference)) {
		difference_free(difference);
		return;
	}
	differences->at = xreallocarray(differences->at, differences->count + 1,
					sizeof(*difference));
	differences->at[differences->count++] = *difference;
}

void differences_free(struct differences *differences)
{
	for (size_t i = 0; i < differences->count; i++)
		difference_free(&differences->at[i]);
	free(differences->at);
}

int check_policy(const char *list, const struct bloomnf_policy *policy)
{
	if (!strcmp(list, ALLOW_LIST) && policy->action != BLOOMNF_ACTION_ALLOW)
		return fail("the list named allow always has the action allow; use another name");
	if (policy->action == BLOOMNF_ACTION_ALLOW && bloomnf_policy_has_rule(policy))
		return fail("an allow list cannot have automatic entries");
	if (policy->action == BLOOMNF_ACTION_MARK && !policy->mark)
		return fail("the action mark needs a --mark other than 0");
	return 0;
}

static void json_parts(const char *key, const struct addrset *loaded, const struct entries *added)
{
	json_array(key);
	addrset_walk_prefixes(loaded, json_prefix, NULL);
	for (size_t i = 0; i < added->count; i++)
		json_range(NULL, &added->at[i].prefix);
	json_array_end();
}

void json_difference(const struct difference *difference, const struct load *load)
{
	json_string("list", difference->list);
	json_bool("created", difference->created);
	json_bool("destroyed", difference->destroyed);
	json_policy(&difference->policy);
	if (difference_has_new_policy(difference)) {
		json_member("old_policy");
		json_policy(&difference->before);
		json_object_end();
	} else {
		json_null("old_policy");
	}
	if (load)
		json_totals(load);
	json_parts("added", &difference->added, &difference->new_entries);
	json_parts("removed", &difference->removed, &difference->gone_entries);
	json_parts("renewed", &(struct addrset){ 0 }, &difference->renewed);
}

void json_differences(const struct differences *differences)
{
	json_array("lists");
	for (size_t i = 0; i < differences->count; i++) {
		json_object();
		json_difference(&differences->at[i], NULL);
		json_object_end();
	}
	json_array_end();
}

void json_verdict(const struct objections *objections, bool refused, bool differs)
{
	json_array("objections");
	for (unsigned int i = 0; objections && i < objections->count; i++) {
		json_object();
		json_string("guard", objections->at[i].guard);
		json_string("message", objections->at[i].message);
		json_object_end();
	}
	json_array_end();
	json_bool("refused", refused);
	json_bool("changed", differs && !refused);
}

/* Returns the number of lines. */
static uint64_t print_parts(const char *mark, const struct addrset *loaded,
			    const struct entries *added, const struct bloomnf_policy *policy)
{
	uint64_t lines = print_set(mark, loaded);
	char text[RANGE_TEXT_SIZE];

	for (size_t i = 0; i < added->count; i++) {
		struct range ban;

		printf("%s%s", mark, range_text(&added->at[i].prefix, text));
		if (widened_ban(policy, &added->at[i].prefix, &ban))
			printf(" # widened to %s", range_text(&ban, text));
		putchar('\n');
	}
	return lines + added->count;
}

void print_difference(const struct difference *difference, const struct load *load,
		      const struct objections *objections)
{
	uint64_t removed = print_parts("- ", &difference->removed, &difference->gone_entries, NULL);
	uint64_t added = print_parts("+ ", &difference->added, &difference->new_entries,
				     &difference->policy);
	uint64_t renewed = print_parts("~ ", &(struct addrset){ 0 }, &difference->renewed,
				       &difference->policy);
	char text[2][POLICY_TEXT_SIZE];

	if (difference_has_new_policy(difference))
		printf("would change all of list %s from '%s' to '%s'\n", difference->list,
		       policy_text(&difference->before, text[0]),
		       policy_text(&difference->policy, text[1]));
	if (difference->created) {
		printf("would create list %s with action ", difference->list);
		print_policy(&difference->policy);
		putchar('\n');
	}
	if (difference->destroyed)
		printf("would destroy list %s\n", difference->list);
	for (unsigned int i = 0; objections && i < objections->count; i++)
		print_line("the %s guard would object: %s", objections->at[i].guard,
			   objections->at[i].message);
	printf("%s (dry run): ", difference->list);
	if (load) {
		print_totals(load);
		printf("; ");
	}
	printf("would add %" PRIu64 " %s", added, plural(added, "prefix", "prefixes"));
	if (renewed)
		printf(", renew %" PRIu64, renewed);
	printf(" and remove %" PRIu64 "\n", removed);
}

void print_differences(const struct differences *differences)
{
	for (size_t i = 0; i < differences->count; i++)
		print_difference(&differences->at[i], NULL, NULL);
	if (!differences->count)
		printf("no list would change\n");
}
