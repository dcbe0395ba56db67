// SPDX-License-Identifier: GPL-2.0
/* What "ipset save" and "ipset list" write, and ipset's commands. */
#include "import/formats/languages/ipset.h"

#define PROGRAMS "ipset $IPSET ${IPSET}"

bool ipset_type(struct set *set, struct span type)
{
	/* A range in such a set is its single addresses. */
	set->members.deletions_cut = !span_contains(type, "net");
	return span_contains_any(type, ":ip :net iphash nethash");
}

/* An empty set counts: the one beside it may be the allow list. */
void ipset_option(struct set *set, struct span name, struct span value)
{
	if (span_in(name, "family --family")) {
		set->holds[IPV6] = span_in(value, "inet6 ipv6");
		set->holds[IPV4] = !set->holds[IPV6];
	} else if (span_in(name, "netmask bitmask --netmask")) {
		set->netmask = mask_length(value);
	}
}

void ipset_add(struct firewall *firewall, struct set *set, const struct ipset_member *member)
{
	struct parser *parser = firewall->parser;
	struct span rest = member->element;
	struct word word;

	/* Sets of ports, MAC addresses or other sets have members that are no addresses. */
	if (!entry_whole(span_cut(&rest, ','), &word) && !is_host_name(word.text) &&
	    span_at(word.text, 0) != '$')
		return;
	word.negated = member->nomatch;
	if (set->netmask < 0)
		parser_skip(parser, member->element, "the set's bitmask makes no prefix of it");
	else
		set_add(firewall, set, &word);
	parser->left_out[LEFT_TIMEOUTS] += member->has_timeout;
	if (span_len(rest))
		parser_quote(parser, &set->narrowing);
}

static struct span cut_operand(struct span *rest)
{
	struct span word;

	while (cut_argument(rest, &word) && span_in(word, "-exist --exist -! -q -quiet"))
		;
	return word;
}

static void read_header(struct set *set, struct span options)
{
	struct span name, previous = span_of("");

	set->holds[IPV4] = !set->holds[IPV6];
	for (; cut_argument(&options, &name); previous = name)
		ipset_option(set, span_is(name, "-6") ? span_of("family") : previous,
			     span_is(name, "-6") ? span_of("inet6") : name);
}

/* A comment ends at the next quote: ipset knows no backslash. */
static void read_member(struct firewall *firewall, struct set *set, struct span rest)
{
	struct ipset_member member = { .element = cut_operand(&rest) };
	struct span option, value;

	while (cut_argument(&rest, &option)) {
		member.nomatch |= span_is(option, "nomatch");
		if (span_in(option, "comment timeout") && cut_argument(&rest, &value))
			member.has_timeout |= span_is(option, "timeout") && span_number(value);
	}
	ipset_add(firewall, set, &member);
}

static bool is_type(struct span word)
{
	return span_starts(word, "hash:") || span_starts(word, "bitmap:") ||
	       span_in(word, "list:set iphash nethash");
}

bool is_ipset_statement(struct span line)
{
	struct span verb, name;

	if (cut_command(&line, PROGRAMS))
		return true;
	verb = cut_operand(&line);
	name = cut_operand(&line);
	if (span_is(verb, "Type:"))
		return is_type(name);
	if (span_in(verb, "create -N"))
		return is_type(cut_operand(&line));
	/* In "add 192.0.2.1 192.0.2.3", no set is named. */
	return span_in(verb, "add del") && !span_has(name, '=') && !begins_with_entry(name) &&
	       begins_with_entry(cut_operand(&line));
}

bool read_ipset_listing(struct firewall *firewall, struct span line, struct set **listed)
{
	struct span rest = line, key = span_cut_word(&rest);

	rest = span_trim(rest);
	if (span_is(key, "Name:"))
		*listed = firewall_set(firewall, "", rest);
	else if (*listed && span_is(key, "Type:"))
		(*listed)->is_variable = !ipset_type(*listed, rest);
	else if (*listed && span_is(key, "Header:"))
		read_header(*listed, rest);
	else if (*listed && begins_with_entry(key))
		read_member(firewall, *listed, line);
	else
		return false;
	return true;
}

static void swap_members(struct set *a, struct set *b)
{
	swap(a->members, b->members);
	swap(a->narrowing, b->narrowing);
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		a->holds[family] |= b->holds[family];
		b->holds[family] = a->holds[family];
	}
}

/* The case of a one-letter option is its meaning. */
static bool is_verb(struct span word, const char *letter, const char *names)
{
	return (span_is(word, letter) && span_is_upper_case(word)) || span_in(word, names);
}

bool read_ipset_command(struct firewall *firewall, struct span command)
{
	bool is_run = cut_command(&command, PROGRAMS);
	struct span verb = cut_operand(&command), name = cut_operand(&command), options = command;
	struct span operand = cut_operand(&options);
	struct word word;
	struct set *set;

	if (is_run && !span_len(name) && span_in(verb, "flush destroy -F -X"))
		firewall_destroy_sets(firewall, "");
	if (span_in(verb, "test list save restore")) {
		parser_pass_over(firewall->parser, command);
		return true;
	}
	if (!span_in(verb, "create add del swap rename destroy flush -N -A -D -W -E -X -F") ||
	    !span_len(name) || span_has(name, '=') || begins_with_entry(name) ||
	    (!is_run && (span_at(operand, 0) == '-' || span_has(command, '{') ||
			 (*verb.p == '-' && !is_type(operand) && !begins_with_entry(operand)))))
		return false;

	set = firewall_set(firewall, "", name);
	if (is_verb(verb, "-N", "create") && ipset_type(set, operand))
		read_header(set, options);
	else if (is_verb(verb, "-A", "add") && (begins_with_entry(operand) || !has_entry(command)))
		read_member(firewall, set, command);
	else if (is_verb(verb, "-D", "del") && entry_whole(span_cut(&operand, ','), &word))
		set_delete(firewall, set, &word);
	else if (is_verb(verb, "-W", "swap") || is_verb(verb, "-E", "rename"))
		swap_members(set, firewall_set(firewall, "", operand));
	else if (is_verb(verb, "-F", "flush"))
		set_flush(firewall, set);
	else if (has_entry(command))
		return false;
	if (is_verb(verb, "-X", "destroy") || is_verb(verb, "-E", "rename"))
		set_destroy(firewall, set);
	return true;
}
