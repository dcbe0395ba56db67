// SPDX-License-Identifier: GPL-2.0
/* STIX 2 indicators, whose patterns name addresses. */
#include "import/format.h"
#include "import/json/record.h"
#include "import/names.h"

/* Takes a comparison's left side, then its quoted value, off @pattern. */
static bool cut_comparison(struct span *pattern, struct span *left, struct span *value)
{
	*left = span_cut(pattern, '\'');
	value->p = pattern->p;
	while (span_len(*pattern) && *pattern->p != '\'')
		pattern->p += 1 + (*pattern->p == '\\' && span_len(*pattern) > 1);
	value->end = pattern->p;
	pattern->p += span_len(*pattern) > 0;
	return span_len(*left) || span_len(*value);
}

static void read_pattern(struct parser *parser, const struct json_record *record,
			 struct span pattern)
{
	bool of_address = false, negated = false, any = false;
	struct span left, value;

	while (cut_comparison(&pattern, &left, &value)) {
		/* The further values of "IN ('a', 'b')" have no left side of their own. */
		if (!span_is(left, ",")) {
			of_address = span_contains_any(left,
						       "-addr:value _ref.value _refs[*].value");
			negated = span_contains_any(left, "!= <> LIKE MATCHES") ||
				  span_contains(left, " NOT ");
		}
		if (of_address && negated)
			parser_pass_over(parser, value);
		else if (of_address)
			any |= json_take_text(record, value);
	}
	parser->left_out[LEFT_OTHER_TYPES] += !any;
	parser->has_rules |= any;
}

/* Beside indicators, it may be a victim as well as a culprit. */
static bool read_observable(struct parser *parser, const struct json_record *record)
{
	struct named *observables = named_set(parser, "", span_of("observables"));
	struct word word;

	if (!entry_whole(json_field(record->object, "value"), &word))
		return false;
	observables->is_bare_list = true;
	json_point_at(record, &word);
	set_take(parser, observables, &word);
	return true;
}

static bool read_object(struct parser *parser, const struct json_record *record)
{
	struct json_object *object = record->object;
	struct span language = json_field(object, "pattern_type");
	struct json_object *types = json_object_object_get(object, "indicator_types") ?:
					    json_object_object_get(object, "labels");
	struct mark start = parser_mark(parser);

	if (span_in(json_field(object, "type"), "ipv4-addr ipv6-addr") && !parser->where)
		return read_observable(parser, record);
	if (!span_len(language) &&
	    !span_contains_any(json_field(object, "pattern"), ":value .value :hashes"))
		return false;
	if (span_len(language) && !span_is(language, "stix"))
		parser->left_out[LEFT_OTHER_TYPES]++;
	else
		read_pattern(parser, record, json_field(object, "pattern"));
	if (types && span_contains(span_of(json_object_get_string(types)), "\"benign\""))
		parser_retract(parser, &start, LEFT_UNBLOCKED);
	return true;
}

const struct format stix_format = {
	.name = "stix",
	.read_object = read_object,
};
