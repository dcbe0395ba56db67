// SPDX-License-Identifier: GPL-2.0
/* firewalld's zones and policies: rich rules, and the sources of a zone that drops. */
#include "import/format.h"
#include "import/rule.h"
#include "import/xml/xml.h"

struct zone {
	enum verdict target;
	struct rule rule;
	bool in_rule, in_action;
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return span_in(xml_root(preview), "zone policy");
}

static void read_source(struct parser *parser, struct zone *zone, const char **attributes)
{
	if (!zone->in_rule) {
		zone->rule = rule_start(parser);
		zone->rule.verdict = zone->target;
	}
	parser->text = xml_attribute(attributes, "address");
	rule_sources(&zone->rule, parser->text,
		     span_in(xml_attribute(attributes, "invert"), "true yes"));
	if (!zone->in_rule)
		rule_end(&zone->rule);
}

static void start(struct parser *parser, void *state, struct span name, const char **attributes)
{
	struct zone *zone = state;

	if (span_in(name, "zone policy")) {
		zone->target = span_contains_any(xml_attribute(attributes, "target"),
						 "DROP REJECT") ?
				       VERDICT_DENY :
				       VERDICT_OTHER;
	} else if (span_is(name, "rule")) {
		zone->rule = rule_start(parser);
		zone->in_rule = true;
	} else if (span_is(name, "source")) {
		read_source(parser, zone, attributes);
	} else if (span_in(name, "accept drop reject")) {
		zone->rule.verdict = verdict_of(name);
		zone->in_action = true;
	} else {
		if (zone->in_rule)
			rule_other_addresses(&zone->rule, xml_attribute(attributes, "address"));
		zone->rule.has_ports |= span_in(name, "port service");
		zone->rule.conditional |= zone->in_action && span_is(name, "limit");
	}
}

static void end(struct parser *parser __always_unused, void *state, struct span name,
		struct span text __always_unused)
{
	struct zone *zone = state;

	zone->in_action &= !span_in(name, "accept drop reject");
	if (zone->in_rule && span_is(name, "rule")) {
		rule_end(&zone->rule);
		zone->in_rule = false;
	}
}

static void read_zone(struct parser *parser, const struct preview *preview __always_unused)
{
	xml_read(parser, &(struct xml_handlers){ start, end }, &(struct zone){ 0 });
}

const struct format firewalld_xml_format = {
	.name = "firewalld-xml",
	.is_structured = true,
	.detect = detect,
	.read = read_zone,
};
