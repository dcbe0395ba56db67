/* SPDX-License-Identifier: GPL-2.0 */
/* What ipset's text, JSON and XML have in common. */
#ifndef BLOOMNF_IMPORT_IPSET_H
#define BLOOMNF_IMPORT_IPSET_H

#include "import/formats/firewall/firewall.h"

/* Reads a set's type. Returns whether its members begin with an address. */
bool ipset_type(struct set *set, struct span type);
/* Reads one option of a set's header. */
void ipset_option(struct set *set, struct span name, struct span value);

struct ipset_member {
	struct span element; /* "192.0.2.1,tcp:80" */
	bool nomatch, has_timeout;
};

void ipset_add(struct firewall *firewall, struct set *set, const struct ipset_member *member);

/* For scripts, which mix these with iptables. */
bool is_ipset_statement(struct span line);
/* @listed is the set whose members "ipset list" is giving, or NULL. */
bool read_ipset_listing(struct firewall *firewall, struct span line, struct set **listed);
bool read_ipset_command(struct firewall *firewall, struct span command);

#endif
