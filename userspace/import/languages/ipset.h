/* SPDX-License-Identifier: GPL-2.0 */
/* What ipset's text, JSON and XML have in common. */
#ifndef BLOOMNF_IPSET_H
#define BLOOMNF_IPSET_H

#include "import/names.h"

/* Whether the members of a set of @type begin with an address. */
bool ipset_holds_addresses(struct span type);
/* Reads one option of a set's header. */
void ipset_option(struct named *set, struct span name, struct span value);

struct ipset_member {
	struct span element; /* "192.0.2.1,tcp:80" */
	bool nomatch, has_timeout;
};

void ipset_add(struct parser *parser, struct named *set, const struct ipset_member *member);

#endif
