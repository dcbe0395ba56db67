// SPDX-License-Identifier: GPL-2.0
/* CrowdSec's decisions, alone or in the alerts that led to them. */
#include "import/format.h"
#include "import/json/record.h"

static void read_decision(struct parser *parser, const struct json_record *record)
{
	struct json_object *decision = record->object;
	struct span type = json_field(decision, "type");
	struct mark start = parser_mark(parser);

	if (!span_in(json_field(decision, "scope"), "ip range")) {
		parser->left_out[LEFT_OTHER_TYPES]++;
		return;
	}
	json_take_text(record, json_field(decision, "value"));
	/* A negative duration is over. */
	if ((span_len(type) && !span_is(type, "ban")) ||
	    span_at(json_field(decision, "duration"), 0) == '-')
		parser_retract(parser, &start, LEFT_UNBLOCKED);
}

static bool read_object(struct parser *parser, const struct json_record *record)
{
	struct json_object *object = record->object;

	if (json_has(object, "scope") && json_has(object, "value") &&
	    json_has(object, "duration")) {
		read_decision(parser, record);
		return true;
	}
	/* The source and the events of an alert only describe it. */
	if (span_is(span_of(record->key), "source") && json_has(object, "scope")) {
		parser->left_out[LEFT_UNBLOCKED] += !json_object_object_get(record->up->object,
									    "decisions");
		return true;
	}
	return span_is(span_of(record->key), "meta") && json_has(object, "key") &&
	       json_has(object, "value");
}

const struct format crowdsec_format = {
	.name = "crowdsec",
	.read_object = read_object,
};
