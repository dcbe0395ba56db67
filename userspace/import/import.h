/* SPDX-License-Identifier: GPL-2.0 */
/* Reads an address list as it was downloaded or saved. */
#ifndef BLOOMNF_IMPORT_H
#define BLOOMNF_IMPORT_H

#include "lib/addrset.h"

/* Zeroed, the content decides everything. */
struct read_options {
	const char *format;
	const char *column; /* a heading, a number from 1, or FIRST-LAST of two numbers */
	const char *set;
	bool strict;
	bool progress; /* standard error is a terminal */
};

struct read_totals {
	uint64_t entries;
	uint64_t skipped;
};

/* Adds the entries of @path ("-" is standard input) to @set, which is left to
 * be normalised, and its counts to @totals. Skipped values are reported.
 * Returns 0, or -1 after saying why the file is refused.
 */
int read_list(const char *path, const struct read_options *options, struct addrset *set,
	      struct read_totals *totals);

/* The names that --format takes, from index 0 until NULL. */
const char *read_format_name(size_t index);

#endif
