/* SPDX-License-Identifier: GPL-2.0 */
/* Reads an address list as it was downloaded or saved. */
#ifndef BLOOMNF_IMPORT_H
#define BLOOMNF_IMPORT_H

#include "lib/addrset.h"

#define MAX_CONDITIONS 8
#define MAX_SETS 16

/* Zeroed, the content decides everything. */
struct read_options {
	const char *format;
	const char *column; /* a heading, a number from 1, or FIRST-LAST of two numbers */
	const char *set[MAX_SETS];
	const char *where[MAX_CONDITIONS]; /* each COLUMN=VALUE[,VALUE]; all have to hold */
	bool ignore_conditions; /* also list sources that are denied only on a port or the like */
	bool strict;
	bool allow_empty; /* a sound list need not have entries */
	bool progress; /* standard error is a terminal */

	/* Is told of each entry that lists part of @sought, and of its line or record.
	 * Without @sought it is told of all, and their texts are held in memory.
	 */
	void (*found)(void *context, const struct range *range, const char *document, uint64_t line,
		      const char *text, size_t len);
	const struct range *sought;
	void *context;
};

struct read_totals {
	uint64_t entries;
	uint64_t skipped;
};

/* Adds the entries of @paths ("-" is standard input) to @set, which is left to
 * be normalised, and their counts to @totals. Skipped values are reported.
 * Returns 0, or -1 after saying why a file is refused.
 */
int read_lists(const char *const *paths, size_t count, const struct read_options *options,
	       struct addrset *set, struct read_totals *totals);

static inline int read_list(const char *path, const struct read_options *options,
			    struct addrset *set, struct read_totals *totals)
{
	return read_lists(&path, 1, options, set, totals);
}

/* Calls @fn for each entry of standard input, which is a plain list, as its line arrives.
 * Returns 0, or -1 if @fn does or after saying which line is no entry.
 */
int read_typed(range_fn fn, void *arg);

/* The names that --format takes, from index 0 until NULL. */
const char *read_format_name(size_t index);

#endif
