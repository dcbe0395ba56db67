/* SPDX-License-Identifier: GPL-2.0 */
/* What a column's heading or a JSON key says about the values under it. */
#ifndef BLOOMNF_HEADING_H
#define BLOOMNF_HEADING_H

#include "import/lex/verdict.h"

enum heading {
	HEADS_OTHER,
	HEADS_FIRST, /* of a range */
	HEADS_LAST,
	HEADS_MASK, /* a netmask or a prefix length, for the address beside it */
	HEADS_LENGTH, /* the same, unless the record is about a packet */
	HEADS_PACKET, /* shows that it is */
	HEADS_VERDICT, /* "action" */
	HEADS_SWITCH, /* "enabled" */
	HEADS_OTHER_PARTY, /* "dest_ip", "gateway" */
};

enum heading heading_of(struct span text);
/* Of the addresses under "allowed_ips" or "deleted". It is never VERDICT_DENY. */
enum verdict heading_verdict(struct span text);
/* What @value says of its record, under a heading of which those two say this. */
enum verdict field_verdict(enum heading heading, enum verdict named, struct span value);

bool is_country_code(struct span text);

/* The values of a type field in a list of mixed indicators. */
bool is_address_type(struct span type);
bool is_other_type(struct span type);

#endif
