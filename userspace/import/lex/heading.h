/* SPDX-License-Identifier: GPL-2.0 */
/* What a column's heading or a JSON key says about the values under it. */
#ifndef BLOOMNF_HEADING_H
#define BLOOMNF_HEADING_H

#include "import/lex/span.h"

enum heading {
	HEADS_OTHER,
	HEADS_FIRST, /* of a range */
	HEADS_LAST,
	HEADS_MASK, /* a netmask or a prefix length, for the address beside it */
};

enum heading heading_of(struct span text);
/* "allowed_ips" or "ipWhitelist", but not "not_allowed". */
bool heads_allowed(struct span text);

#endif
