// SPDX-License-Identifier: GPL-2.0
/* What "ipset save" and "ipset list" write, and scripts of ipset commands. */
#include "import/format.h"
#include "import/languages/ipset.h"

/* "ipset list" names a set once, above its members. */
struct listing {
	struct named *set;
	bool is_typed, holds_addresses;
};

bool ipset_holds_addresses(struct span type)
{
	return span_contains_any(type, ":ip :net iphash nethash");
}

/* An empty set counts: the one beside it may be the allow list. */
void ipset_option(struct named *set, struct span name, struct span value)
{
	if (span_in(name, "family --family")) {
		set->holds[IPV6] = span_in(value, "inet6 ipv6");
		set->holds[IPV4] = !set->holds[IPV6];
	} else if (span_in(name, "netmask bitmask --netmask")) {
		set->netmask = mask_length(value);
	}
}

void ipset_add(struct parser *parser, struct named *set, const struct ipset_member *member)
{
	uint64_t count = set->entries.count;
	struct span rest = member->element;
	struct word word;

	/* Sets of ports, MAC addresses or other sets have members that are no addresses. */
	if (!entry_whole(span_cut(&rest, ','), &word) && !is_host_name(word.text))
		return;
	word.negated = member->nomatch;
	if (set->netmask < 0)
		parser_skip(parser, member->element, "the set's bitmask makes no prefix of it");
	else
		set_take(parser, set, &word);
	if (set->entries.count > count) {
		parser->left_out[LEFT_TIMEOUTS] += member->has_timeout;
		parser->left_out[LEFT_PORTS] += span_len(rest) > 0;
	}
}

static struct span cut_operand(struct span *rest)
{
	struct span word;

	while (cut_argument(rest, &word) && span_in(word, "-exist --exist -! -q -quiet"))
		;
	return word;
}

static void read_header(struct named *set, struct span options)
{
	struct span name, previous = span_of("");

	set->holds[IPV4] = !set->holds[IPV6];
	for (; cut_argument(&options, &name); previous = name)
		ipset_option(set, span_is(name, "-6") ? span_of("family") : previous,
			     span_is(name, "-6") ? span_of("inet6") : name);
}

/* A comment ends at the next quote: ipset knows no backslash. */
static void read_member(struct parser *parser, struct named *set, struct span rest)
{
	struct ipset_member member = { .element = cut_operand(&rest) };
	struct span option, value;

	while (cut_argument(&rest, &option)) {
		member.nomatch |= span_is(option, "nomatch");
		if (span_in(option, "comment timeout") && cut_argument(&rest, &value))
			member.has_timeout |= span_is(option, "timeout") && span_number(value);
	}
	ipset_add(parser, set, &member);
}

static bool read_listing(struct parser *parser, struct listing *listing, struct span line)
{
	struct span rest = line, key = span_cut_word(&rest);

	rest = span_trim(rest);
	if (span_is(key, "Name:") && !has_entry(rest)) {
		*listing = (struct listing){ .set = named_set(parser, "", rest) };
		parser->in_block = false;
		return parser->language == &ipset_format;
	}
	if (!listing->set)
		return false;
	if (span_is(key, "Type:") && span_contains_any(rest, "hash: bitmap: list:")) {
		listing->is_typed = true;
		listing->holds_addresses = ipset_holds_addresses(rest);
		parser->in_block = true;
	} else if (!listing->is_typed) {
		return false;
	} else if (listing->holds_addresses && span_is(key, "Header:")) {
		read_header(listing->set, rest);
	} else if (listing->holds_addresses && begins_with_entry(key)) {
		read_member(parser, listing->set, line);
	} else if (has_entry(line) || *line.p == '-') {
		parser->in_block = false;
		listing->set = NULL;
		return false;
	}
	return true;
}

static bool read_command(struct parser *parser, struct span rest)
{
	bool is_command = cut_command(&rest, "ipset $IPSET ${IPSET}");
	bool known = is_command || parser->language == &ipset_format;
	struct span verb = cut_operand(&rest), name = cut_operand(&rest), options = rest;
	struct span operand = cut_operand(&options);
	struct word word;

	/* In "add 192.0.2.1 192.0.2.3", no set is named. */
	if (!is_command && (begins_with_entry(name) || !span_has_alnum(name)))
		return false;
	if (span_in(verb, "create -N --create n") &&
	    span_contains_any(operand, "hash bitmap: list:set")) {
		if (ipset_holds_addresses(operand))
			read_header(named_set(parser, "", name), options);
	} else if (span_in(verb, "add -A --add") &&
		   (begins_with_entry(operand) ||
		    (known && span_at(operand, 0) != '-' && !span_has(rest, '{') &&
		     !span_has(name, '=') && !has_entry(rest)))) {
		read_member(parser, named_set(parser, "", name), rest);
	} else if (known && span_in(verb, "del -D --del") &&
		   entry_whole(span_cut(&operand, ','), &word)) {
		set_delete(parser, named_set(parser, "", name), &word);
	} else if (known && span_in(verb, "swap rename -W -E") && span_len(operand)) {
		set_swap(named_set(parser, "", name), named_set(parser, "", operand));
		if (span_in(verb, "rename -E"))
			set_destroy(parser, named_set(parser, "", name));
	} else if (known && span_in(verb, "destroy -X") && span_len(name)) {
		set_destroy(parser, named_set(parser, "", name));
	} else if (known && span_in(verb, "flush -F") && span_len(name)) {
		set_flush(parser, named_set(parser, "", name));
	} else if (is_command || (known && span_is(verb, "test"))) {
		parser_pass_over(parser, rest);
	} else {
		return false;
	}
	return true;
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	return read_listing(parser, state, line) || read_command(parser, line);
}

const struct format ipset_format = {
	.name = "ipset",
	.read_statement = read_statement,
	.state_size = sizeof(struct listing),
};
