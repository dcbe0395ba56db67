/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that grows with the entries, under one cap for all namespaces. */
#ifndef _BLOOMNF_MEMORY_H
#define _BLOOMNF_MEMORY_H

#include <linux/gfp.h>
#include <linux/netlink.h>
#include <linux/types.h>

/* Better to refuse a list than to have a process killed to make room for it. Only
 * the page tables of vmalloc() ignore these flags.
 */
#define BLOOMNF_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* -ENOSPC is the cap, and -ENOMEM the system. */
int bloomnf_charge(size_t size);
void bloomnf_uncharge(size_t size);
bool bloomnf_can_spare(u64 size);
void bloomnf_explain_shortage(int err, struct netlink_ext_ack *extack);

/* Returns zeroed memory or an ERR_PTR(). */
void *bloomnf_alloc(u64 size);
void bloomnf_free(const void *ptr, size_t size);
size_t bloomnf_footprint(size_t size);

#endif /* _BLOOMNF_MEMORY_H */
