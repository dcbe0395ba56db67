/* SPDX-License-Identifier: GPL-2.0 */
/* What iptables' commands and its listing have in common. */
#ifndef BLOOMNF_IPTABLES_H
#define BLOOMNF_IPTABLES_H

#include "import/rule.h"

void iptables_target(struct rule *rule, struct span target);
bool iptables_is_outbound(struct span chain);
/* @flags is "src", "dst,dst" or the like. */
void iptables_match_set(struct rule *rule, struct span name, struct span flags, bool negated);

#endif
