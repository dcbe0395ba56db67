// SPDX-License-Identifier: GPL-2.0
/* What "ipset save" writes, and scripts of ipset commands. */
#include <stdio.h>

#include "import/format.h"
#include "import/statement.h"

struct command {
	struct span verb, set, argument, options;
};

struct ipset {
	struct parser *parser;
	/* In a set made with "netmask N", each member stands for its network. */
	long long netmask[NR_FAMILIES];
	/* "ipset list" names a set once, above its members. */
	char listed[SET_NAME_SIZE];
	bool lists_addresses;
};

static bool is_option(struct span word)
{
	return span_in(word, "-exist --exist -! -q -quiet");
}

static struct span cut_argument(struct span *rest)
{
	struct span word;

	do {
		word = span_cut_word(rest);
	} while (is_option(word));
	if (span_len(word) >= 2 && (*word.p == '"' || *word.p == '\'') &&
	    span_last(word) == *word.p)
		return (struct span){ word.p + 1, word.end - 1 };
	return word;
}

static struct command split(struct span line)
{
	struct command command;

	do {
		command.verb = cut_argument(&line);
	} while (span_in(command.verb, "sudo ipset /sbin/ipset /usr/sbin/ipset"));
	command.set = cut_argument(&line);
	command.argument = cut_argument(&line);
	command.options = line;
	return command;
}

static bool creates(const struct command *command)
{
	return span_in(command->verb, "create -N --create") &&
	       span_contains_any(command->argument, "hash bitmap: list:set");
}

static bool adds(const struct command *command)
{
	return span_in(command->verb, "add -A --add") && !span_has(command->set, '=') &&
	       (is_hex(span_at(command->argument, 0)) || span_at(command->argument, 0) == ':') &&
	       !span_has(command->argument, '=');
}

static bool is_addition(struct span line)
{
	struct command command = split(line);

	return adds(&command) && begins_with_entry(command.argument) &&
	       !begins_with_entry(command.set);
}

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;
		struct command command = split(line);

		if (creates(&command) ||
		    (span_starts(line, "Type: ") && span_contains_any(line, "hash: bitmap:")))
			return true;
	}
	return preview_mostly(preview, is_addition);
}

/* An empty set counts: the one beside it may be the allow list. */
static void declare(struct ipset *ipset, struct span name, struct span type, struct span options)
{
	enum family family = span_contains(options, "inet6") ? IPV6 : IPV4;

	if (span_contains_any(type, ":mac bitmap:port list:set") ||
	    !parser_wants_set(ipset->parser, name, family))
		return;
	while (span_len(options))
		if (span_is(span_cut_word(&options), "netmask"))
			ipset->netmask[family] = span_number(span_cut_word(&options));
}

static void apply_netmask(const struct ipset *ipset, struct range *range)
{
	long long len = ipset->netmask[range->family];

	if (len > 0 && len < range_prefix_len(range))
		*range = range_from_prefix(range->family, range->first, (unsigned int)len);
}

static void read_member(struct ipset *ipset, struct span set, struct span member,
			struct span options)
{
	struct parser *parser = ipset->parser;
	bool timeout = false;
	struct words words;
	struct word word;

	words_start(&words, options);
	while (words_next(&words, &word)) {
		if (span_is(word.text, "nomatch")) {
			parser->opposites++;
			return;
		}
		if (span_is(word.text, "timeout") && words_next(&words, &word))
			timeout = span_number(word.text) != 0;
	}

	/* Sets of ports, MAC addresses or other sets have members that are no addresses. */
	if (!entry_whole(span_cut(&member, ','), &word))
		return;
	if (!parser_wants_set(parser, set,
			      word.kind == WORD_ENTRY  ? word.range.family :
			      span_has(word.text, ':') ? IPV6 :
							 IPV4))
		return;
	parser->timeouts += timeout;
	parser->ports += span_len(member) > 0;
	if (word.kind == WORD_ENTRY)
		apply_netmask(ipset, &word.range);
	parser_take(parser, &word);
}

static bool read_listing(struct ipset *ipset, struct span line)
{
	struct span rest = line, key = span_cut_word(&rest);

	rest = span_trim(rest);
	if (span_is(key, "Name:"))
		snprintf(ipset->listed, sizeof(ipset->listed), "%.*s", SPAN_ARGS(rest));
	else if (!*ipset->listed)
		return false;
	else if (span_is(key, "Type:"))
		ipset->lists_addresses = span_contains_any(rest, ":ip :net");
	else if (span_is(key, "Header:") && ipset->lists_addresses)
		declare(ipset, span_of(ipset->listed), key, rest);
	else
		read_member(ipset, span_of(ipset->listed), key, rest);
	return true;
}

static void read_command(struct ipset *ipset, struct span line)
{
	const char *wanted = ipset->parser->options->set;
	struct command command = split(line);
	struct context context = { 0 };

	if (creates(&command))
		declare(ipset, command.set, command.argument, command.options);
	else if (adds(&command))
		read_member(ipset, command.set, command.argument, command.options);
	else if (span_in(command.verb, "del -D --del"))
		ipset->parser->opposites += (!wanted || span_is(command.set, wanted)) &&
					    begins_with_entry(command.argument);
	else if (!wanted && !span_in(command.verb, "test flush destroy swap rename -F -X -W"))
		read_statements(ipset->parser, &context, line);
}

static void read_ipset(struct parser *parser, const struct preview *preview __always_unused)
{
	struct ipset ipset = { .parser = parser };
	struct span line;

	while (parser_line(parser, &line)) {
		line = span_trim(line);
		if (!is_comment(line) && !read_listing(&ipset, line))
			read_command(&ipset, line);
	}
}

const struct format ipset_format = {
	.name = "ipset",
	.takes_set = true,
	.detect = detect,
	.read = read_ipset,
};
