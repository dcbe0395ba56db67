// SPDX-License-Identifier: GPL-2.0
/* MISP's attributes: those of an address type, unless they are not meant for detection. */
#include "import/format.h"
#include "import/json/record.h"
#include "import/lex/heading.h"

static bool read_object(struct parser *parser, const struct json_record *record)
{
	struct span type = json_field(record->object, "type"),
		    value = json_field(record->object, "value");

	if (!span_len(type) || !span_len(value) ||
	    !(json_has(record->object, "to_ids") || span_is(span_of(record->key), "Attribute")))
		return false;
	if (!is_address_type(type)) {
		parser->left_out[LEFT_OTHER_TYPES]++;
		return true;
	}
	if (span_is(type, "domain|ip"))
		span_cut(&value, '|');
	if (!json_take_text(record, value))
		json_take(record, &(struct word){ .text = value });
	return true;
}

const struct format misp_format = {
	.name = "misp",
	.read_object = read_object,
};
