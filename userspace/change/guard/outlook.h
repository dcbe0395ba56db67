/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a change cuts off a prefix: at once, or later, as entries expire and changes revert. */
#ifndef BLOOMNF_OUTLOOK_H
#define BLOOMNF_OUTLOOK_H

#include "change/guard/cut.h"

/* The lists that the change leaves alone. */
struct outlook {
	struct client *client;
	const struct lists *lists;
	const char *changing; /* the name of the one that it does not, or "" */
	struct range prefix;
	bool is_forged; /* so that each list with a rule has banned @prefix */
	struct timeline *at; /* one for each of @lists; without a name until it is needed */
};

/* What differs with and without the change. */
struct side {
	const struct timeline *list; /* or NULL */
	const struct bloomnf_meta *meta;
};

/* Fill in all but @at first. The caller closes @outlook, after a failure too. */
int outlook_open(struct outlook *outlook);
/* Returns 1 if there is a time at which senders in the prefix pass only @before, 0 if there is
 * none, or an error.
 */
int outlook_find_cut(struct outlook *outlook, const struct side *before, const struct side *after,
		     struct cut *cut);
void outlook_close(struct outlook *outlook);

#endif
