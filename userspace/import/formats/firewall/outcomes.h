/* SPDX-License-Identifier: GPL-2.0 */
/* Following the rules: what may become of a new packet, for every source at once. */
#ifndef BLOOMNF_IMPORT_OUTCOMES_H
#define BLOOMNF_IMPORT_OUTCOMES_H

#include "import/formats/firewall/firewall.h"

struct denials {
	struct addrset outright, partial; /* normalised */
	const struct rule *cause; /* of the first partial one that is not also outright */
};

/* Finds the sources that the rules name and deny. It marks the chains that are reached. */
void find_denials(struct firewall *firewall, struct denials *denials);

#endif
