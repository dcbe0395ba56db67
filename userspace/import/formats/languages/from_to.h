/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_IMPORT_FROM_TO_H
#define BLOOMNF_IMPORT_FROM_TO_H

#include "import/formats/firewall/firewall.h"

/* Reads "... from SOURCES ... to DESTINATIONS ...", as pf, ipfw and ufw write it. Each source
 * makes a rule like @pattern, as it does in pf.
 */
void read_from_to(const struct rule *pattern, struct span text);

#endif
