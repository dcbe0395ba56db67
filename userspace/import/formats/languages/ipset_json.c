// SPDX-License-Identifier: GPL-2.0
/* What "ipset list -o json" prints: sets, each with a header and members. */
#include "import/formats/json/read.h"
#include "import/formats/languages/ipset.h"

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return json_shows(preview, "\"hash:ip \"hash:net \"bitmap:") &&
	       json_shows(preview, "\"header\" \"members\"");
}

static void read_header(struct set *set, struct json_object *header)
{
	set->holds[IPV4] = !set->holds[IPV6];
	json_object_object_foreach(header, key, value)
		ipset_option(set, span_of(key), json_text(value));
}

static void read_member(struct firewall *firewall, struct set *set, const struct json_node *node)
{
	struct json_object *object = node->object;
	struct ipset_member member = {
		.element = json_field(object, "elem"),
		.nomatch = json_has(object, "nomatch") &&
			   !span_is(json_field(object, "nomatch"), "false"),
		.has_timeout = span_number(json_field(object, "timeout")) > 0,
	};
	struct word word;

	entry_scan(member.element, &word);
	json_point_at(node, &word);
	ipset_add(firewall, set, &member);
}

static bool read_object(const struct json_node *node, void *firewall)
{
	bool is_header = span_is(span_of(node->key), "header");
	const struct json_node *owner = node->up->object || !node->up->up ? node->up : node->up->up;
	struct set *set;

	if (!(is_header || json_has(node->object, "elem")) || !json_has(owner->object, "name"))
		return false;
	set = firewall_set(firewall, "", json_field(owner->object, "name"));
	if (!ipset_type(set, json_field(owner->object, "type")))
		return true;
	if (is_header)
		read_header(set, node->object);
	else
		read_member(firewall, set, node);
	return true;
}

static void read_sets(struct parser *parser, const struct preview *preview __always_unused)
{
	struct firewall firewall = { .parser = parser };

	json_read(parser, read_object, &firewall);
	firewall_conclude(&firewall);
}

const struct format ipset_json_format = {
	.name = "ipset-json",
	.parent = &json_format,
	.takes_set = true,
	.detect = detect,
	.read = read_sets,
};
