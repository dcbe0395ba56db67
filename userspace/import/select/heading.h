/* SPDX-License-Identifier: GPL-2.0 */
/* What a column's heading or a JSON key says about the values under it. */
#ifndef BLOOMNF_IMPORT_HEADING_H
#define BLOOMNF_IMPORT_HEADING_H

#include "import/lex/span.h"

/* What a record says of its address. Where it says several things, the later one here counts. */
enum verdict {
	VERDICT_NONE,
	VERDICT_UNKNOWN,
	VERDICT_DENY,
	VERDICT_EXPIRED,
	VERDICT_OTHER, /* neither blocks nor allows */
	VERDICT_ALLOW,
};

enum role {
	HEADS_OTHER,
	HEADS_NOTE, /* what looks like an address here is none */
	HEADS_FIRST, /* of a range */
	HEADS_LAST,
	HEADS_MASK, /* a netmask or a prefix length, for the address beside it */
	HEADS_LENGTH, /* the same, unless the record is about a packet */
	HEADS_PROTOCOL, /* shows that it is */
	HEADS_PORT,
	HEADS_DIRECTION,
	HEADS_ORDER, /* among rules */
	HEADS_RULES, /* a key of a cloud firewall or a network policy */
	/* The rest give a verdict. */
	HEADS_ACTION,
	HEADS_STATUS,
	HEADS_KIND, /* "type", unless none of its values is a verdict */
	HEADS_SWITCH, /* "enabled" */
	HEADS_FLAG, /* "whitelisted" */
	HEADS_EXPIRY,
};

struct heading {
	enum role role;
	enum verdict flag; /* of the addresses under it, or beside it if it is true */
	bool is_plain; /* it says no more than "addresses" or "blocked networks" */
};

struct heading heading_of(struct span text);
/* What @value says of its record. */
enum verdict field_verdict(struct heading heading, struct span value);
/* Of the plain English for what happens to an address; otherwise VERDICT_NONE. */
enum verdict verdict_of(struct span word);

bool is_country_code(struct span text);
/* The values of a type field in a list of mixed indicators. */
bool is_address_type(struct span type);
bool is_other_type(struct span type);

#endif
