/* SPDX-License-Identifier: GPL-2.0 */
/* The audit trail: what has changed, when and by whom. All of this needs the edit mutex. */
#ifndef _BLOOMNF_TRAIL_H
#define _BLOOMNF_TRAIL_H

#include <linux/sched.h>

#include "state/pernet.h"

/**
 * DOC: The audit trail
 *
 * Revisions tell what there is to save. The trail also tells what has been in force only
 * for a moment, or was never confirmed. It is kept from the first time that it is read,
 * and reading takes its records away.
 *
 * No change waits or fails for it. Once it is half full, it names only the list whose
 * entries change. If it is full or memory is short, it is given up until it is read
 * again. It then begins with a new random cursor, by which the reader sees the break.
 */

/**
 * struct bloomnf_record - one change to a list
 * @node: in &bloomnf_pernet.trail
 * @time: of the change, in boot time
 * @expiry: of the entry from then on; BLOOMNF_RESERVED if it has been deleted
 * @prefix: the entry's
 * @parts: the &enum bloomnf_list_part that have changed, or 0 if it is about that one entry
 * @login_uid: of the author's session; may be invalid
 * @author: a program, or one of the module's workers
 * @comment: the entry's; it follows @list
 * @list: its name
 */
struct bloomnf_record {
	struct list_head node;
	s64 time;
	s64 expiry;
	struct bloomnf_prefix prefix;
	u32 parts;
	kuid_t login_uid;
	char author[TASK_COMM_LEN];
	const char *comment;
	char list[];
};

void bloomnf_trail_entry(struct bloomnf_pernet *pernet, const struct bloomnf_entries *entries,
			 const struct bloomnf_entry *entry, s64 expiry);
void bloomnf_trail_batch(struct bloomnf_pernet *pernet, const struct bloomnf_entries *entries,
			 const struct bloomnf_batch *batch);
void bloomnf_trail_lists(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next);

u64 bloomnf_trail_open(struct bloomnf_pernet *pernet);
void bloomnf_trail_take(struct bloomnf_pernet *pernet,
			int (*take)(void *arg, const struct bloomnf_record *record), void *arg);
void bloomnf_trail_close(struct bloomnf_pernet *pernet);

#endif /* _BLOOMNF_TRAIL_H */
