// SPDX-License-Identifier: GPL-2.0
/* What "ipset list -o xml" prints, and firewalld's files of sets. */
#include "import/format.h"
#include "import/languages/ipset.h"
#include "import/xml/xml.h"

struct listing {
	struct named *set;
	bool holds_addresses;
	struct ipset_member member;
	char element[128];
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return span_in(xml_root(preview), "ipsets ipset");
}

static void start(struct parser *parser, void *state, struct span name, const char **attributes)
{
	struct listing *listing = state;

	if (span_is(name, "ipset")) {
		listing->set = named_set(parser, "", xml_attribute(attributes, "name"));
		listing->holds_addresses = ipset_holds_addresses(xml_attribute(attributes, "type"));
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
		listing->holds_addresses = ipset_holds_addresses(text);
	if (!listing->holds_addresses)
		return;
	if (span_is(name, "elem")) {
		span_copy(text, listing->element, sizeof(listing->element));
		member->element = span_of(listing->element);
	} else if (span_is(name, "member")) {
		parser->text = member->element;
		ipset_add(parser, listing->set, member);
	} else if (span_is(name, "entry")) {
		ipset_add(parser, listing->set, &(struct ipset_member){ .element = text });
	}
	member->nomatch |= span_is(name, "nomatch");
	member->has_timeout |= span_is(name, "timeout") && span_number(text) > 0;
	ipset_option(listing->set, name, text);
}

static void read_sets(struct parser *parser, const struct preview *preview __always_unused)
{
	xml_read(parser, &(struct xml_handlers){ start, end }, &(struct listing){ 0 });
}

const struct format ipset_xml_format = {
	.name = "ipset-xml",
	.is_structured = true,
	.detect = detect,
	.read = read_sets,
};
