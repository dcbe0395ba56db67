/* SPDX-License-Identifier: GPL-2.0 */
/* What an added entry stands for on a list that widens, and whom a rule can ban. The module
 * decides so in kmod/change/; this is for what it has not seen yet.
 */
#ifndef BLOOMNF_WIDEN_H
#define BLOOMNF_WIDEN_H

#include "lib/list.h"

/* Widens as far as any policy can. */
extern const struct bloomnf_policy widest_policy;

/* Returns @ban if @prefix stands for that wider one, or else NULL. @policy may be NULL. */
const struct range *widened_ban(const struct bloomnf_policy *policy, const struct range *prefix,
				struct range *ban);
/* That, or @prefix itself. */
struct range ban_of(const struct bloomnf_policy *policy, const struct range *prefix);
/* A prefix with all the entries that may stand for some of the prefix @window. */
struct range reach_of(const struct bloomnf_policy *policy, const struct range *window);
/* Not one in the networks of this host's addresses. Gateways outside them are not known here. */
bool rule_can_ban(const struct range *host);

#endif
