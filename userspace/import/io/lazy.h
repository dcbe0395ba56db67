/* SPDX-License-Identifier: GPL-2.0 */
/* Libraries that are loaded on first use. The tool starts once for every ban,
 * and loading libarchive with all that it needs takes longer than the ban.
 */
#ifndef BLOOMNF_LAZY_H
#define BLOOMNF_LAZY_H

#include "import/io/stream.h"

/* Given a list FUNCTIONS(X), these make a structure of pointers and what fills it. */
#define LAZY_POINTER(name) __typeof__(name) *(name);
#define LAZY_SYMBOL(name) { #name, &lib.name },

struct lazy_symbol {
	const char *name;
	void *pointer;
};

int lazy_load(struct origin *origin, const char *soname, const struct lazy_symbol *symbols,
	      size_t count);

#endif
