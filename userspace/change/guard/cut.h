/* SPDX-License-Identifier: GPL-2.0 */
/* How a peer would be cut off, and the words for that. Each function returns @text. */
#ifndef BLOOMNF_CUT_H
#define BLOOMNF_CUT_H

#include "change/guard/timeline.h"

#define CUT_TEXT_SIZE 192

struct cut {
	struct event cause; /* zero if that is the change itself */
	bool allow_would_help; /* that list applies to the packets, and is not the one that changes */
};

/* " in 5m, when its entry on list allow expires", or "" */
const char *cut_time_text(const struct cut *cut, char text[CUT_TEXT_SIZE]);
/* "run 'bloomnfctl allow 192.0.2.1' first" */
const char *cut_remedy_text(const struct cut *cut, const char *peer, char text[CUT_TEXT_SIZE]);

#endif
