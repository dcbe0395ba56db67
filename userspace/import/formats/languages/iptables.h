/* SPDX-License-Identifier: GPL-2.0 */
/* What iptables' commands and its listing have in common. */
#ifndef BLOOMNF_IMPORT_IPTABLES_H
#define BLOOMNF_IMPORT_IPTABLES_H

#include "import/formats/firewall/firewall.h"

/* Finds or makes it, and hooks it if it is built in. */
struct chain *iptables_chain(struct firewall *firewall, const char *scope, struct span name);
/* @action is ACTION_JUMP or ACTION_GOTO. */
void iptables_target(struct rule *rule, const char *scope, struct span target, enum action action);
/* @flags is "src", "dst,dst" or the like. */
void iptables_match_set(struct rule *rule, struct span name, struct span flags, bool negated);

#endif
