/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands tell the user about a list and its policy. */
#ifndef BLOOMNF_NOTICES_H
#define BLOOMNF_NOTICES_H

#include "lib/client/client.h"

/* Warns of what was @asked for but does nothing under the @policy that resulted. */
void warn_of_idle_policy(const char *list, const struct bloomnf_policy_change *asked,
			 const struct bloomnf_policy *policy);
/* After a change: the same, and names a new list's action. */
void report_policy(const char *list, const struct bloomnf_policy_change *asked,
		   const struct change_result *result);
/* add and load change a policy in passing, which can lift a list's bans. The first function
 * fetches the policy @before, but only if a change is @asked; the second says what changed.
 */
int recall_policy(struct client *client, const char *list,
		  const struct bloomnf_policy_change *asked, struct bloomnf_policy *before);
void warn_of_new_policy(const char *list, const struct bloomnf_policy_change *asked,
			const struct bloomnf_policy *before, const struct change_result *result);
/* Gives -ENOENT from the client its message, and returns @err. */
int explain_missing(int err, const char *list);

#endif
