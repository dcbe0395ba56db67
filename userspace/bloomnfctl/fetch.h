/* SPDX-License-Identifier: GPL-2.0 */
/* What the lists in the module hold. A list that is not there holds nothing. A window is
 * a prefix, or NULL for everything; what reaches into it is fetched whole.
 */
#ifndef BLOOMNF_FETCH_H
#define BLOOMNF_FETCH_H

#include "lib/client/client.h"

/* Describes a list that is not there as its first use would make it. */
int describe_list(struct client *client, const char *name, struct list_info *list, bool *is_new);

/* The caller frees @contents or @set, after a failure too. */
int fetch_contents(struct client *client, const char *list, const struct range *window,
		   struct contents *contents);
int fetch_set(struct client *client, const char *list, const struct range *window,
	      struct addrset *set);
/* Adds the addresses of both parts to @set. */
void contents_unite(struct addrset *set, const struct contents *contents);

#endif
