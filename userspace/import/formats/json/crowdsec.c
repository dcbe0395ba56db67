// SPDX-License-Identifier: GPL-2.0
/* CrowdSec's decisions, alone or in the alerts that led to them. */
#include "import/formats/json/read.h"

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return json_shows(preview, "\"scope\"") &&
	       json_shows(preview, "\"duration\" \"decisions\"");
}

static bool read_decision(const struct json_node *node, void *state __always_unused)
{
	struct span type = json_field(node->object, "type");
	struct span duration = json_field(node->object, "duration");
	uint64_t *left_out = json_parser(node)->left_out;

	if (!json_has(node->object, "scope") || !span_len(duration))
		return false;
	if (!span_in(json_field(node->object, "scope"), "ip range"))
		left_out[LEFT_OTHER_TYPES]++;
	else if (*duration.p == '-')
		left_out[LEFT_EXPIRED]++;
	else if (span_len(type) && !span_is(type, "ban") && !json_parser(node)->where)
		left_out[LEFT_UNBLOCKED]++;
	else
		json_take_text(node, json_field(node->object, "value"));
	return true;
}

static void read_crowdsec(struct parser *parser, const struct preview *preview __always_unused)
{
	json_read(parser, read_decision, NULL);
}

const struct format crowdsec_format = {
	.name = "crowdsec",
	.parent = &json_format,
	.takes_where = true,
	.detect = detect,
	.read = read_crowdsec,
};
