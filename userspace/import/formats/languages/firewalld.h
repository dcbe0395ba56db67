/* SPDX-License-Identifier: GPL-2.0 */
/* What firewalld's commands, listings and XML have in common. A zone is a chain. */
#ifndef BLOOMNF_IMPORT_FIREWALLD_H
#define BLOOMNF_IMPORT_FIREWALLD_H

#include "import/formats/firewall/firewall.h"

/* Reads one element of a rich rule that has no source. */
void firewalld_element(struct rule *rule, struct span name);
/* Orders the rule as firewalld does, by its @priority and its action, and ends it. */
void firewalld_end_rule(struct rule *rule, struct span priority);
/* A service or a port that the zone opens. */
void firewalld_open(struct firewall *firewall, struct chain *zone);
/* A source that is bound to the zone, and so meets its @target if nothing else matches. */
struct rule firewalld_binding(struct firewall *firewall, struct chain *zone, struct span target);

#endif
