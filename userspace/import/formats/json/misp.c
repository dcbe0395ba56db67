// SPDX-License-Identifier: GPL-2.0
/* MISP's attributes: those of an address type, unless they are not meant for detection. */
#include "import/formats/json/read.h"

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return json_shows(preview, "\"to_ids\" \"Orgc\"") ||
	       (json_shows(preview, "\"Attribute\"") && json_shows(preview, "\"ip-src \"ip-dst"));
}

static bool read_attribute(const struct json_node *node, void *state __always_unused)
{
	struct span type = json_field(node->object, "type"),
		    value = json_field(node->object, "value");

	if (!span_len(type) || !span_len(value) ||
	    !(json_has(node->object, "to_ids") || span_is(span_of(node->key), "Attribute")))
		return false;
	if (span_is(type, "domain|ip"))
		span_cut(&value, '|');
	if (!is_address_type(type))
		json_parser(node)->left_out[LEFT_OTHER_TYPES]++;
	else if (!json_take_text(node, value))
		json_take(node, &(struct word){ .text = value });
	return true;
}

static void read_misp(struct parser *parser, const struct preview *preview __always_unused)
{
	json_read(parser, read_attribute, NULL);
}

const struct format misp_format = {
	.name = "misp",
	.parent = &json_format,
	.takes_where = true,
	.detect = detect,
	.read = read_misp,
};
