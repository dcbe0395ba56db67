/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses that add, del and query are given. Unlike a feed's, all must be valid. */
#ifndef BLOOMNF_ARGUMENTS_H
#define BLOOMNF_ARGUMENTS_H

#include "bloomnfctl/options.h"

/* Walks the addresses, prefixes and ranges that the arguments name, and those on
 * standard input for a "-". Returns 0, or -1 after saying which one is wrong.
 */
int walk_arguments(const struct options *options, range_fn fn, void *arg);
/* Gives them as prefixes, with the timeout and the comment of the options. */
int read_entries(const struct options *options, struct entries *entries);

#endif
