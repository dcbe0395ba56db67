// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/advice/advice.h"
#include "bloomnfctl/cmd/dry_run.h"
#include "bloomnfctl/fetch.h"
#include "bloomnfctl/output/json_writer.h"
#include "bloomnfctl/output/print.h"
#include "common/program.h"

struct forecast {
	const char *list;
	bool created, new_policy, refused;
	struct bloomnf_policy before, policy;
	struct addrset added, removed;
	struct objections objections;
};

static int make_forecast(struct client *client, const struct change *change,
			 struct forecast *forecast)
{
	struct contents old = { 0 };
	struct list_info list;
	int err = describe_list(client, change->list, &list, &forecast->created);

	if (!err)
		err = fetch_contents(client, change->list, NULL, &old);
	forecast->removed = old.loaded;
	entries_free(&old.added);
	if (err)
		return err;

	forecast->before = list.policy;
	forecast->policy = list.policy;
	bloomnf_policy_apply(&forecast->policy, change->policy);
	forecast->new_policy = !forecast->created &&
			       !policy_acts_alike(&forecast->before, &forecast->policy);
	advise_on_policy(client, change->list, change->policy, &forecast->policy);
	advise_on_load(client, change->list, change->loaded);
	or_exit(addrset_unite(&forecast->added, change->loaded));
	or_exit(addrset_subtract(&forecast->added, &forecast->removed));
	or_exit(addrset_subtract(&forecast->removed, change->loaded));
	return guard_check(client, change, &forecast->objections);
}

/* The rules that the module would apply to the policy, if it were asked. */
static int check_policy(const char *list, const struct bloomnf_policy *policy)
{
	if (!strcmp(list, ALLOW_LIST) && policy->action != BLOOMNF_ACTION_ALLOW)
		return fail("the list named allow always has the action allow; use another name");
	if (policy->action == BLOOMNF_ACTION_MARK && !policy->mark)
		return fail("the action mark needs a --mark other than 0");
	return 0;
}

static void json_forecast(const struct load *load, const struct forecast *forecast)
{
	json_begin();
	json_string("list", forecast->list);
	json_bool("created", forecast->created);
	json_policy(&forecast->policy);
	if (forecast->new_policy) {
		json_member("old_policy");
		json_policy(&forecast->before);
		json_object_end();
	} else {
		json_null("old_policy");
	}
	json_totals(load);
	json_prefixes("added", &forecast->added);
	json_prefixes("removed", &forecast->removed);
	json_array("objections");
	for (unsigned int i = 0; i < forecast->objections.count; i++) {
		json_object();
		json_string("guard", forecast->objections.at[i].guard);
		json_string("message", forecast->objections.at[i].message);
		json_object_end();
	}
	json_array_end();
	json_bool("refused", forecast->refused);
	json_end();
}

static void print_forecast(const struct load *load, const struct forecast *forecast)
{
	uint64_t removed = print_set("- ", &forecast->removed);
	uint64_t added = print_set("+ ", &forecast->added);
	char text[2][POLICY_TEXT_SIZE];

	if (forecast->new_policy)
		printf("would change all of list %s from '%s' to '%s'\n", forecast->list,
		       policy_text(&forecast->before, text[0]),
		       policy_text(&forecast->policy, text[1]));
	if (forecast->created) {
		printf("would create list %s with action ", forecast->list);
		print_policy(&forecast->policy);
		putchar('\n');
	}
	for (unsigned int i = 0; i < forecast->objections.count; i++)
		printf("the %s guard would object: %s\n", forecast->objections.at[i].guard,
		       forecast->objections.at[i].message);
	printf("%s (dry run): ", forecast->list);
	print_totals(load);
	printf("; would add %" PRIu64 " %s and remove %" PRIu64 "\n", added,
	       plural(added, "prefix", "prefixes"), removed);
}

int dry_run(struct client *client, const struct options *options, const struct load *load,
	    const struct change *change)
{
	struct forecast forecast = { .list = change->list };
	int err = make_forecast(client, change, &forecast) ?:
			  check_policy(change->list, &forecast.policy);

	forecast.refused = forecast.objections.count && !given(options, OPT_FORCE);
	if (!err && given(options, OPT_JSON))
		json_forecast(load, &forecast);
	else if (!err)
		print_forecast(load, &forecast);
	if (!err && forecast.refused) {
		fflush(stdout);
		err = fail("this load would be refused; --force overrides the guards");
	}
	addrset_free(&forecast.added);
	addrset_free(&forecast.removed);
	return err;
}
