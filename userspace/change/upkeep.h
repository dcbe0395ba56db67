/* SPDX-License-Identifier: GPL-2.0 */
/* Changes that list no other address. A @dry_run only says what it would do. */
#ifndef BLOOMNF_UPKEEP_H
#define BLOOMNF_UPKEEP_H

#include "lib/client/client.h"

/* Under the lock-out guard, because a ban may have relied on the revert. */
int confirm_list(struct client *client, const char *list, bool dry_run, bool force);
/* Without a @list: all counters. */
int zero_counters(struct client *client, const char *list, bool dry_run);
/* A target of 0 keeps the present one. */
int rebuild_filter(struct client *client, uint32_t fp_target_ppm, bool dry_run);

#endif
