/* SPDX-License-Identifier: GPL-2.0 */
/* What the lists in the module hold, as sets. A list that is not there holds nothing.
 * A window is a prefix, or NULL for everything; what reaches into it is fetched whole.
 */
#ifndef BLOOMNF_HELD_H
#define BLOOMNF_HELD_H

#include "lib/client/client.h"

struct contents {
	struct addrset loaded;
	struct entries added;
};

/* Where packets arrive. Under a VRF, a scope may name either; "" is a name that none has. */
struct ingress {
	char interface[IF_NAMESIZE], master[IF_NAMESIZE];
};

static inline bool applies_at(const struct policy *policy, const struct ingress *ingress)
{
	return policy_applies_to(policy, ingress->interface) ||
	       policy_applies_to(policy, ingress->master);
}

static inline size_t count_ranges(const struct addrset *set)
{
	return set->count[IPV4] + set->count[IPV6];
}

/* A range_fn that adds to the addrset @set. */
int collect_range(const struct range *range, void *set);

/* Describes a list that is not there as its first use would make it. */
int describe_list(struct client *client, const char *name, struct list_info *list, bool *is_new);

/* The caller frees @contents, after a failure too. */
int fetch_contents(struct client *client, const char *list, const struct range *window,
		   struct contents *contents);
void contents_free(struct contents *contents);
/* Adds the addresses of both parts to @set. */
void contents_unite(struct addrset *set, const struct contents *contents);

/* Adds to @set what the @lists with @action hold at @ingress, but for the list @except. */
int fetch_by_action(struct client *client, const struct lists *lists, const char *except,
		    enum bloomnf_action action, const struct ingress *ingress,
		    const struct range *window, struct addrset *set);

/* Returns 1 if @list drops some of @window on some interface, 0 if not, or an error. */
int list_drops_within(struct client *client, const struct lists *lists,
		      const struct list_info *list, const struct range *window);

#endif
