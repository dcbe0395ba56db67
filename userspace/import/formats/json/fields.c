// SPDX-License-Identifier: GPL-2.0
/* What the fields of an object say of the addresses in it: --where, and verdicts. */
#include <stdio.h>

#include "import/formats/json/walk.h"
#include "import/select/where.h"

#define PATH_SIZE 128

struct fields {
	struct json_node *node;
	struct where *where;
	unsigned int tested, met;
	char path[PATH_SIZE]; /* such as "geo.country" */
};

/* AWS writes an action as {"Block": {}}. */
static struct span verdict_text(struct json_object *value)
{
	if (json_object_is_type(value, json_type_object) && json_object_object_length(value) == 1) {
		json_object_object_foreach(value, key, inner)
			if (json_is_container(inner))
				return span_of(key);
	}
	return json_text(value);
}

static bool test_conditions(struct fields *fields, struct json_object *value)
{
	unsigned int about = fields->where ? where_column(fields->where, span_of(fields->path)) : 0;
	bool is_array = json_object_is_type(value, json_type_array);

	fields->tested |= about;
	if (about && !is_array)
		fields->met |= where_test(fields->where, about, verdict_text(value));
	for (size_t i = 0; about && is_array && i < json_object_array_length(value); i++)
		fields->met |= where_test(fields->where, about,
					  json_text(json_object_array_get_idx(value, i)));
	return about;
}

/* Beside a collection, counts and dates are about the document. Further down in a record, most
 * fields are about something else.
 */
static bool is_about_addresses(const struct json_node *node, struct heading heading,
			       struct json_object *value, bool is_nested)
{
	char copy[JSON_STRING_MAX];
	struct word word;

	if (is_nested)
		return node->in_record &&
		       (heading.role == HEADS_ACTION || heading.role == HEADS_STATUS);
	if (!node->in_record &&
	    (heading.role == HEADS_EXPIRY || is_digit(span_at(json_text(value), 0))))
		return false;
	return heading.role && !json_scan(json_text(value), copy, &word);
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_SIZE bounds it. */
static void read_object(struct fields *fields, struct json_object *object, size_t len)
{
	json_object_object_foreach(object, key, value) {
		struct heading heading = heading_of(span_of(key));
		bool is_object = json_object_is_type(value, json_type_object);
		size_t end;

		if (!heading.role && !is_object && !fields->where)
			continue;
		end = len +
		      snprintf(fields->path + len, PATH_SIZE - len, "%s%s", len ? "." : "", key);
		if (end >= PATH_SIZE || end == len)
			continue;
		/* Who picks records by a field means them, whatever it says. */
		if (!test_conditions(fields, value) &&
		    is_about_addresses(fields->node, heading, value, len))
			record_field(&fields->node->record, span_of(fields->path),
				     len && heading.role == HEADS_STATUS ?
					     (struct heading){ .role = HEADS_KIND } :
					     heading,
				     heading.role == HEADS_ACTION ? verdict_text(value) :
								    json_text(value));
		if (is_object)
			read_object(fields, value, end);
	}
}

void json_read_fields(struct json_node *node)
{
	struct fields fields = { .node = node, .where = json_parser(node)->where };
	enum verdict verdict = record_verdict(&node->record);
	unsigned int met = node->record.met;

	read_object(&fields, node->object, 0);
	/* The field nearest to an address decides. */
	node->record.met = (met & ~fields.tested) | fields.met;
	if (node->walk->nr_taken > node->taken_before &&
	    (node->record.met != met || record_verdict(&node->record) != verdict))
		refuse(json_parser(node)->origin,
		       "in an object of over %zu KiB, a field that picks or spares addresses has to stand before the addresses; pick them with jq",
		       JSON_TREE_MAX >> 10);
}
