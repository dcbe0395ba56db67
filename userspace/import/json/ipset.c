// SPDX-License-Identifier: GPL-2.0
/* What "ipset list -o json" prints: sets, each with a header and members. */
#include "import/format.h"
#include "import/json/record.h"
#include "import/languages/ipset.h"

static bool is_set(struct json_object *object)
{
	struct span type = json_field(object, "type");

	return json_has(object, "name") &&
	       (span_starts(type, "hash:") || span_starts(type, "bitmap:") ||
		span_starts(type, "list:"));
}

static void read_header(struct named *set, struct json_object *header)
{
	set->holds[IPV4] = !set->holds[IPV6];
	json_object_object_foreach(header, key, value)
		ipset_option(set, span_of(key), json_text(value));
}

static void read_member(struct parser *parser, struct named *set, const struct json_record *record)
{
	struct json_object *object = record->object;
	struct ipset_member member = {
		.element = json_field(object, "elem"),
		.nomatch = json_has(object, "nomatch") &&
			   !span_is(json_field(object, "nomatch"), "false"),
		.has_timeout = span_number(json_field(object, "timeout")) > 0,
	};
	struct word word;

	entry_scan(member.element, &word);
	json_point_at(record, &word);
	ipset_add(parser, set, &member);
}

static bool read_object(struct parser *parser, const struct json_record *record)
{
	bool is_header = span_is(span_of(record->key), "header");
	const struct json_record *owner = record->up->object || !record->up->up ? record->up :
										  record->up->up;
	struct named *set;

	if (!(is_header || json_has(record->object, "elem")) || !is_set(owner->object))
		return false;
	if (parser->where)
		refuse(parser->origin, "--where is not for ipset's sets; pick one with --set NAME");
	if (!ipset_holds_addresses(json_field(owner->object, "type")))
		return true;
	set = named_set(parser, "", json_field(owner->object, "name"));
	if (is_header)
		read_header(set, record->object);
	else
		read_member(parser, set, record);
	return true;
}

const struct format ipset_json_format = {
	.name = "ipset-json",
	.read_object = read_object,
};
