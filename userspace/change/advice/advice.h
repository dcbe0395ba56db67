/* SPDX-License-Identifier: GPL-2.0 */
/* Notices of what a change really does, where that may not be what was meant. Unlike the guards
 * they refuse nothing, and so they cannot fail.
 */
#ifndef BLOOMNF_ADVICE_H
#define BLOOMNF_ADVICE_H

#include "lib/client/client.h"

/* On what was @asked for but does nothing under the @policy that results. */
void advise_on_policy(struct client *client, const char *list,
		      const struct bloomnf_policy_change *asked,
		      const struct bloomnf_policy *policy);
/* After logging was turned on. */
void advise_on_logger(const char *list);
/* After a change of policy. */
void advise_on_feed(const char *list);
/* After they were added. */
void advise_on_entries(struct client *client, const char *list, const struct entries *entries);
/* Before @set replaces the loaded part. */
void advise_on_load(struct client *client, const char *list, const struct addrset *set);

#endif
