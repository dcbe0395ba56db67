// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>

#include "bloomnfctl/output/notices.h"
#include "bloomnfctl/output/print.h"
#include "common/program.h"

void warn_of_idle_policy(const char *list, const struct bloomnf_policy_change *asked,
			 const struct bloomnf_policy *policy)
{
	if (asked->set_mark && asked->to.mark && policy->action != BLOOMNF_ACTION_MARK)
		notice("list %s has the action %s, so its mark is unused until '--action mark'",
		       list, action_name(policy->action));
	for (unsigned int i = 0; i < asked->to.nr_interfaces; i++)
		if (!if_nametoindex(asked->to.interfaces[i]))
			notice("there is no interface %s now; list %s applies to it once there is",
			       asked->to.interfaces[i], list);
}

void report_policy(const char *list, const struct bloomnf_policy_change *asked,
		   const struct change_result *result)
{
	warn_of_idle_policy(list, asked, &result->policy);
	if (result->created) {
		printf("created list %s with action ", list);
		print_policy(&result->policy);
		putchar('\n');
	}
}

int recall_policy(struct client *client, const char *list,
		  const struct bloomnf_policy_change *asked, struct bloomnf_policy *before)
{
	struct list_info info = { 0 };
	int err = policy_change_is_empty(asked) ? 0 : client_get_list(client, list, &info);

	*before = info.policy;
	return err == -ENOENT ? 0 : err;
}

void warn_of_new_policy(const char *list, const struct bloomnf_policy_change *asked,
			const struct bloomnf_policy *before, const struct change_result *result)
{
	char action[2][ACTION_TEXT_SIZE], scope[2][SCOPE_TEXT_SIZE];
	const struct bloomnf_policy *after = &result->policy;

	if (policy_change_is_empty(asked) || result->created || policy_acts_alike(before, after))
		return;
	notice("all of list %s changed from '%s on %s' to '%s on %s'; 'set' changes it back", list,
	       action_text(before, action[0]), scope_text(before, scope[0]),
	       action_text(after, action[1]), scope_text(after, scope[1]));
}

int explain_missing(int err, const char *list)
{
	if (err == -ENOENT)
		notice("there is no list named %s; 'bloomnfctl lists' shows those there are", list);
	return err;
}
