// SPDX-License-Identifier: GPL-2.0
/* firewalld's zones and policies: rich rules, and the sources of a zone that drops. */
#include "import/formats/languages/firewalld.h"
#include "import/formats/xml/xml.h"

struct zone {
	struct firewall firewall;
	struct chain *chain;
	char target[16], priority[16];
	struct rule rule;
	bool in_rule, in_log;
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return span_in(xml_root(preview), "zone policy");
}

static void read_source(struct parser *parser, struct rule *rule, const char **attributes)
{
	bool negated = span_in(xml_attribute(attributes, "invert"), "true yes");
	struct span set = xml_attribute(attributes, "ipset");

	parser->text = xml_attribute(attributes, "address");
	if (span_len(set))
		rule_source_set(rule, firewall_set(rule->firewall, "", set), negated);
	else
		rule_sources(rule, span_len(parser->text) ? parser->text : span_of("mac"), negated);
}

static void start(struct parser *parser, void *state, struct span name, const char **attributes)
{
	struct zone *zone = state;

	zone->in_log |= span_in(name, "log nflog audit");
	if (zone->in_rule && span_is(name, "source")) {
		read_source(parser, &zone->rule, attributes);
	} else if (zone->in_rule && !zone->in_log) {
		firewalld_element(&zone->rule, name);
	} else if (span_in(name, "zone policy")) {
		span_copy(xml_attribute(attributes, "target"), zone->target, sizeof(zone->target));
	} else if (span_is(name, "rule") && !zone->in_rule) {
		span_copy(xml_attribute(attributes, "priority"), zone->priority,
			  sizeof(zone->priority));
		zone->rule = rule_start(&zone->firewall, zone->chain, ACTION_NONE);
		zone->in_rule = true;
	} else if (span_is(name, "source")) {
		zone->rule = firewalld_binding(&zone->firewall, zone->chain, span_of(zone->target));
		read_source(parser, &zone->rule, attributes);
		rule_end(&zone->rule);
	} else if (span_in(name, "service port protocol")) {
		parser->text = name;
		firewalld_open(&zone->firewall, zone->chain);
	}
}

static void end(struct parser *parser, void *state, struct span name,
		struct span text __always_unused)
{
	struct zone *zone = state;

	zone->in_log &= !span_in(name, "log nflog audit");
	if (zone->in_rule && span_is(name, "rule")) {
		parser->text = span_of("</rule>");
		firewalld_end_rule(&zone->rule, span_of(zone->priority));
		zone->in_rule = false;
	}
}

static void read_zone(struct parser *parser, const struct preview *preview __always_unused)
{
	struct zone zone = { .firewall.parser = parser };

	zone.chain = firewall_new_chain(&zone.firewall);
	xml_read(parser, &(struct xml_handlers){ start, end }, &zone);
	if (zone.in_rule)
		rule_end(&zone.rule);
	firewall_conclude(&zone.firewall);
}

const struct format firewalld_xml_format = {
	.name = "firewalld-xml",
	.detect = detect,
	.read = read_zone,
};
