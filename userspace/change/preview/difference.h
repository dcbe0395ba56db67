/* SPDX-License-Identifier: GPL-2.0 */
/* What a change would do to a list as it is now. */
#ifndef BLOOMNF_DIFFERENCE_H
#define BLOOMNF_DIFFERENCE_H

#include "change/change.h"
#include "lib/state/state.h"

/* A zeroed one is none. The caller frees it, after a failure too. */
struct difference {
	char list[LIST_NAME_SIZE];
	bool created, destroyed;
	struct bloomnf_policy before, policy;
	struct addrset added, removed; /* of the loaded part */
	struct entries new_entries, gone_entries;
	struct entries renewed; /* get another expiry or comment */
};

int difference_of_change(struct client *client, const struct change *change,
			 struct difference *difference);
/* If @saved, which is @age_ms old, took the place of its namesake. */
int difference_of_restore(struct client *client, const struct saved_list *saved, uint64_t age_ms,
			  struct difference *difference);
bool difference_has_new_policy(const struct difference *difference);
bool difference_is_none(const struct difference *difference);
void difference_free(struct difference *difference);

#endif
