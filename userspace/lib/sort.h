/* SPDX-License-Identifier: GPL-2.0 */
/* Radix sorts by first address: linear time, whatever the input. */
#ifndef BLOOMNF_SORT_H
#define BLOOMNF_SORT_H

#include "lib/addrset.h"

/* Borrows as much memory again. */
void sort_ipv4(struct range4 *ranges, size_t count);
/* Works in place, as these are four times the size. */
void sort_ipv6(struct range6 *ranges, size_t count);

#endif
