/* SPDX-License-Identifier: GPL-2.0 */
/* The worker that frees expired entries, and rebuilds a full or stale prefilter. */
#ifndef _BLOOMNF_GC_H
#define _BLOOMNF_GC_H

#include "core/pernet.h"

int bloomnf_gc_init(void);
void bloomnf_gc_exit(void);
void bloomnf_gc_work(struct work_struct *work);
void bloomnf_gc_schedule(struct bloomnf_pernet *pernet);

#endif /* _BLOOMNF_GC_H */
