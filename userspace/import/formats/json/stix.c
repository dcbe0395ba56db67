// SPDX-License-Identifier: GPL-2.0
/* STIX 2 indicators, whose patterns name addresses. */
#include "import/formats/json/read.h"

/* Beside indicators, an observable may be a victim as well as a culprit. */
struct stix {
	struct bag observables;
	bool has_indicators;
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return json_shows(
		preview,
		"\"spec_version\" \"pattern_type\" -addr:value \"ipv4-addr-- \"ipv6-addr--");
}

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

static void read_pattern(const struct json_node *node, struct span pattern, bool is_benign)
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
		if (of_address && (negated || is_benign))
			parser_pass_over(json_parser(node), value);
		else if (of_address)
			json_take_text(node, value);
		any |= of_address;
	}
	json_parser(node)->left_out[LEFT_OTHER_TYPES] += !any;
}

static void read_observable(const struct json_node *node, struct stix *stix)
{
	struct parser *parser = json_parser(node);

	swap(parser->listed, stix->observables);
	json_take_text(node, json_field(node->object, "value"));
	swap(parser->listed, stix->observables);
}

static bool read_object(const struct json_node *node, void *state)
{
	struct json_object *object = node->object;
	struct span language = json_field(object, "pattern_type");
	struct json_object *types = json_object_object_get(object, "indicator_types") ?:
					    json_object_object_get(object, "labels");
	struct stix *stix = state;

	if (span_in(json_field(object, "type"), "ipv4-addr ipv6-addr")) {
		read_observable(node, stix);
		return true;
	}
	if (!json_has(object, "pattern"))
		return false;
	stix->has_indicators = true;
	if (span_len(language) && !span_is(language, "stix"))
		json_parser(node)->left_out[LEFT_OTHER_TYPES]++;
	else
		read_pattern(node, json_field(object, "pattern"),
			     types && span_contains(span_of(json_object_get_string(types)),
						    "\"benign\""));
	return true;
}

static void read_stix(struct parser *parser, const struct preview *preview __always_unused)
{
	struct stix stix = { 0 };

	json_read(parser, read_object, &stix);
	if (stix.has_indicators)
		parser->left_out[LEFT_UNBLOCKED] += stix.observables.count;
	else
		bag_move(&parser->listed, &stix.observables);
	bag_free(&stix.observables);
}

const struct format stix_format = {
	.name = "stix",
	.parent = &json_format,
	.takes_where = true,
	.detect = detect,
	.read = read_stix,
};
