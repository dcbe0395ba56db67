/* SPDX-License-Identifier: GPL-2.0 */
/* The plain English for what happens to an address. */
#ifndef BLOOMNF_IMPORT_VERDICT_H
#define BLOOMNF_IMPORT_VERDICT_H

#include "import/lex/span.h"

enum verdict {
	VERDICT_NONE,
	VERDICT_DENY,
	VERDICT_OTHER, /* neither blocks nor allows */
	VERDICT_DELETE,
	VERDICT_ALLOW,
};

enum verdict verdict_of(struct span word);

#endif
