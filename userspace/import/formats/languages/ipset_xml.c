// SPDX-License-Identifier: GPL-2.0
/* What "ipset list -o xml" prints, and firewalld's files of sets. */
#include "import/formats/languages/ipset.h"
#include "import/formats/xml/xml.h"

struct listing {
	struct firewall firewall;
	struct set *set;
	bool holds_addresses;
	struct ipset_member member;
	char element[128];
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return span_in(xml_root(preview), "ipsets ipset");
}

static void start(struct parser *parser __always_unused, void *state, struct span name,
		  const char **attributes)
{
	struct listing *listing = state;

	if (span_is(name, "ipset")) {
		listing->set = firewall_set(&listing->firewall, "",
					    xml_attribute(attributes, "name"));
		listing->holds_addresses = ipset_type(listing->set,
						      xml_attribute(attributes, "type"));
	} else if (span_is(name, "member")) {
		listing->member = (struct ipset_member){ .element = span_of("") };
	} else if (span_is(name, "header") && listing->holds_addresses) {
		listing->set->holds[IPV4] = true;
	}
}

static void end(struct parser *parser, void *state, struct span name, struct span text)
{
	struct listing *listing = state;
	struct ipset_member *member = &listing->member;

	if (listing->set && span_is(name, "type"))
		listing->holds_addresses = ipset_type(listing->set, text);
	if (!listing->holds_addresses)
		return;
	if (span_is(name, "elem")) {
		span_copy(text, listing->element, sizeof(listing->element));
		member->element = span_of(listing->element);
	} else if (span_is(name, "member")) {
		parser->text = member->element;
		ipset_add(&listing->firewall, listing->set, member);
	} else if (span_is(name, "entry")) {
		ipset_add(&listing->firewall, listing->set,
			  &(struct ipset_member){ .element = text });
	}
	member->nomatch |= span_is(name, "nomatch");
	member->has_timeout |= span_is(name, "timeout") && span_number(text) > 0;
	ipset_option(listing->set, name, text);
}

static void read_sets(struct parser *parser, const struct preview *preview __always_unused)
{
	struct listing listing = { .firewall.parser = parser };

	xml_read(parser, &(struct xml_handlers){ start, end }, &listing);
	firewall_conclude(&listing.firewall);
}

const struct format ipset_xml_format = {
	.name = "ipset-xml",
	.takes_set = true,
	.detect = detect,
	.read = read_sets,
};
