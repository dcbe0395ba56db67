/* SPDX-License-Identifier: GPL-2.0 */
/* Goes through several lists at once, in runs of addresses that the same lists hold. */
#ifndef BLOOMNF_SWEEP_H
#define BLOOMNF_SWEEP_H

#include "change/fetch.h"

/* Some of the holders, by their indexes. */
struct members {
	uint64_t bits[(MAX_HOLDERS + 63) / 64];
};

/* The first member from @index on, or MAX_HOLDERS. */
size_t next_member(const struct members *members, size_t index);

typedef int run_fn(const struct range *run, const struct members *members, void *arg);

/* Walks all of @window, also what nobody holds. */
int sweep(const struct holders *holders, const struct range *window, run_fn *fn, void *arg);

#endif
