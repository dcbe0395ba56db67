/* SPDX-License-Identifier: GPL-2.0 */
/* The memory cap, which all namespaces share. */
#ifndef _BLOOMNF_QUOTA_H
#define _BLOOMNF_QUOTA_H

#include "state/snapshot.h"

/**
 * DOC: The memory cap
 *
 * The cap limits what lists take once a change is done, and refuses only a change
 * that adds to that. The copies that a change makes on the way do not count, so
 * whatever frees memory or unblocks an address works at the cap.
 *
 * An added entry counts at a fixed price, whatever the state of the table. So the
 * same lists cost the same when they are restored.
 *
 * Allow lists take memory from the others, but not the reverse: by themselves they
 * may fill the cap once more.
 *
 * Automatic bans have a sixteenth more to themselves, and take nothing else.
 */

/**
 * struct bloomnf_quota - a namespace's share, under the lock in quota.c
 * @used: by the published snapshot
 * @staged: by loads under way, but not of allow lists
 * @staged_allow: by those of allow lists
 *
 * Loads may be about to replace all of @used, so the larger of the two is charged.
 */
struct bloomnf_quota {
	u64 used;
	u64 staged;
	u64 staged_allow;
};

/* These read a snapshot or a clone, which a mutex must keep. */
void bloomnf_quota_update(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot);
s64 bloomnf_quota_left(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot,
		       bool for_allow_list);
u64 bloomnf_quota_spare(struct bloomnf_quota *quota, const struct bloomnf_snapshot *snapshot);
bool bloomnf_quota_fits_autoban(const struct bloomnf_snapshot *snapshot);
int bloomnf_quota_keep_restorable(const struct bloomnf_snapshot *now,
				  const struct bloomnf_snapshot *next);

int bloomnf_quota_stage(struct bloomnf_quota *quota, bool for_allow_list, s64 bytes);
void bloomnf_explain_shortage(int err, struct netlink_ext_ack *extack);

#endif /* _BLOOMNF_QUOTA_H */
