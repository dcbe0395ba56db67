// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>

#include "change/advice/advice.h"
#include "cli/notices.h"
#include "cli/outcome.h"
#include "cli/print.h"
#include "cli/program.h"

void report_policy(struct client *client, const char *list,
		   const struct bloomnf_policy_change *asked, const struct change_result *result)
{
	char action[ACTION_TEXT_SIZE], conditions[POLICY_TEXT_SIZE];

	advise_on_policy(client, list, asked, &result->policy);
	if (asked->to.log)
		advise_on_logger(list);
	if (result->created)
		print_outcome("created list %s with action %s%s%s\n", list,
			      action_text(&result->policy, action),
			      conditions_text(&result->policy, conditions),
			      result->policy.log ? LOGGED : "");
}

int recall_policy(struct client *client, const char *list,
		  const struct bloomnf_policy_change *asked, struct bloomnf_policy *before)
{
	struct list_info info = { 0 };
	int err = policy_change_is_empty(asked) ? 0 : client_get_list(client, list, &info);

	*before = info.policy;
	return err == -ENOENT ? 0 : err;
}

bool policy_has_changed(const struct bloomnf_policy_change *asked,
			const struct bloomnf_policy *before, const struct change_result *result)
{
	return !policy_change_is_empty(asked) && !result->created &&
	       !policy_acts_alike(before, &result->policy);
}

void warn_of_new_policy(const char *list, const struct bloomnf_policy *before,
			const struct bloomnf_policy *after)
{
	char text[2][POLICY_TEXT_SIZE];

	notice("all of list %s changed from '%s' to '%s'; 'set' changes it back", list,
	       policy_text(before, text[0]), policy_text(after, text[1]));
}

int explain_missing(int err, const char *list)
{
	if (err == -ENOENT)
		notice("there is no list named %s; 'bloomnfctl lists' shows those there are", list);
	return err;
}

void warn_of_revert(const char *list, uint64_t revert_ms)
{
	char time[DURATION_TEXT_SIZE];

	notice("the change to list %s will be reverted in %s, unless you run 'bloomnfctl confirm'",
	       list, duration_format(seconds_left(revert_ms), time));
}
