/* SPDX-License-Identifier: GPL-2.0 */
/* "in from SOURCES port N to DESTINATIONS", which pf, ipfw and ufw write alike. */
#ifndef BLOOMNF_FROM_TO_H
#define BLOOMNF_FROM_TO_H

#include "import/rule.h"

/* Reads the rest of a rule, behind its action, and ends it. */
void read_from_to(struct rule *rule, struct span text);

#endif
