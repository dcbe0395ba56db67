/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands tell the user about a list and its policy. */
#ifndef BLOOMNF_NOTICES_H
#define BLOOMNF_NOTICES_H

#include "lib/client/client.h"

/* After a change: advises on the policy, and names a new list's. */
void report_policy(struct client *client, const char *list,
		   const struct bloomnf_policy_change *asked, const struct change_result *result);
/* Fetches the policy @before, but only if a change is @asked. */
int recall_policy(struct client *client, const char *list,
		  const struct bloomnf_policy_change *asked, struct bloomnf_policy *before);
bool policy_has_changed(const struct bloomnf_policy_change *asked,
			const struct bloomnf_policy *before, const struct change_result *result);
/* add and load change a policy in passing, which can lift a list's bans. */
void warn_of_new_policy(const char *list, const struct bloomnf_policy *before,
			const struct bloomnf_policy *after);
/* Gives -ENOENT from the client its message, and returns @err. */
int explain_missing(int err, const char *list);
void warn_of_revert(const char *list, uint64_t revert_ms);

#endif
