/* SPDX-License-Identifier: GPL-2.0 */
/* Reads an address list as it was downloaded or saved. */
#ifndef BLOOMNF_IMPORT_H
#define BLOOMNF_IMPORT_H

#include "import/select/options.h"
#include "lib/addrset.h"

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
