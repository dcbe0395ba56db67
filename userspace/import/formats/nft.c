// SPDX-License-Identifier: GPL-2.0
/* nftables: the elements of sets, and the sources of rules that drop. */
#include <stdio.h>

#include "import/format.h"

enum place { OUTSIDE, IN_SET, IN_ELEMENTS };

/* Up to the end of a line or a semicolon, but past any inside a rule's braces. */
struct nft_statement {
	struct mark start;
	unsigned int nr_words, braces;
	bool opens_set, opens_elements, deletes;
	bool is_rule, in_source, drops, accepts;
};

struct nft {
	struct parser *parser;
	enum place place, around_elements;
	unsigned int depth;
	struct nft_statement statement;

	char name[SET_NAME_SIZE]; /* of the set */
	enum family family; /* as declared, else NR_FAMILIES */

	struct mark element;
	unsigned int nr_parts; /* of the element */
};

static bool is_family(struct span word)
{
	return span_in(word, "ip ip6 inet bridge netdev");
}

static bool is_nft(struct span line)
{
	struct span first = span_cut_word(&line), second;

	if (span_is(first, "nft"))
		first = span_cut_word(&line);
	second = span_cut_word(&line);
	if (span_in(first, "add create"))
		return span_in(second, "element set table") && span_has(line, '{');
	if (span_is(first, "table"))
		return is_family(second) || (is_letter(span_at(second, 0)) && span_has(line, '{'));
	if (span_is(first, "set"))
		return span_at(span_trim(line), 0) == '{';
	return (span_is(first, "define") && span_has(line, '{')) ||
	       (span_is(first, "elements") && span_is(second, "="));
}

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	for (size_t i = 0; i < preview->nr_lines && !begins_with_entry(preview->lines[i].text); i++)
		if (is_nft(preview->lines[i].text))
			return true;
	return false;
}

static void end_statement(struct nft *nft)
{
	const struct nft_statement *statement = &nft->statement;

	if (statement->is_rule && (!statement->drops || statement->accepts || statement->deletes))
		parser_retract(nft->parser, &statement->start);
	nft->statement = (struct nft_statement){ .start = parser_mark(nft->parser) };
}

static void start_element(struct nft *nft)
{
	nft->element = parser_mark(nft->parser);
	nft->nr_parts = 0;
}

static void read_element(struct nft *nft, const struct word *word)
{
	struct parser *parser = nft->parser;
	bool taken = parser->tally.entries != nft->element.tally.entries;
	enum family family = word->range.family;

	if (word->kind == WORD_MALFORMED)
		family = span_has(word->text, ':') ? IPV6 : IPV4;
	if (!nft->nr_parts++ && is_value(word)) {
		if (nft->statement.deletes)
			parser->opposites++;
		else if (parser_wants_set(parser, span_of(nft->name), family))
			parser_take(parser, word);
	} else if (taken && span_is(word->text, "timeout")) {
		parser->timeouts++;
	} else if (taken && nft->nr_parts == 2 && span_is(word->text, ".")) {
		parser->ports++;
	} else if (taken && span_in(word->text, "accept return")) {
		parser_retract(parser, &nft->element);
	}
}

static void read_rule_word(struct nft *nft, const struct word *word)
{
	struct nft_statement *statement = &nft->statement;

	if (is_value(word)) {
		if (statement->in_source && !word->negated && !nft->parser->options->set)
			parser_take(nft->parser, word);
		return;
	}
	statement->in_source = span_is(word->text, "saddr");
	statement->is_rule |= statement->in_source;
	statement->drops |= span_in(word->text, "drop reject");
	statement->accepts |= span_in(word->text, "accept return");
}

static void read_declaration_word(struct nft *nft, const struct word *word)
{
	if (span_is(word->text, "elements"))
		nft->statement.opens_elements = true;
	else if (span_is(word->text, "ipv4_addr") || span_is(word->text, "ipv6_addr"))
		nft->family = word->text.p[3] == '4' ? IPV4 : IPV6;
	/* It is filled from a "define", which has been counted as the set. */
	else if (span_at(word->text, 0) == '$')
		nft->family = NR_FAMILIES;
}

static void read_word(struct nft *nft, const struct word *word)
{
	struct nft_statement *statement = &nft->statement;
	struct span text = word->text;
	bool leads = !statement->nr_words;

	if (statement->opens_set || statement->opens_elements)
		snprintf(nft->name, sizeof(nft->name), "%.*s", SPAN_ARGS(text));
	else if (leads && span_in(text, "delete destroy"))
		statement->deletes = true;
	else if (leads && span_in(text, "set map"))
		statement->opens_set = true;
	else if (leads && span_in(text, "define redefine element elements"))
		statement->opens_elements = true;
	else if (!leads || !span_in(text, "nft add create"))
		statement->nr_words++;
	if (!word->quoted || is_value(word))
		read_rule_word(nft, word);
}

static void open_brace(struct nft *nft)
{
	nft->depth++;
	if (nft->statement.opens_elements) {
		nft->around_elements = nft->place == IN_SET ? IN_SET : OUTSIDE;
		nft->place = IN_ELEMENTS;
		start_element(nft);
	} else if (nft->statement.opens_set) {
		nft->place = IN_SET;
		nft->family = NR_FAMILIES;
		end_statement(nft);
	} else if (nft->statement.nr_words && (nft->statement.is_rule || nft->depth > 2)) {
		nft->statement.braces++;
	} else {
		end_statement(nft);
	}
}

static void close_brace(struct nft *nft)
{
	nft->depth -= nft->depth > 0;
	if (nft->statement.braces) {
		nft->statement.braces--;
		return;
	}
	/* An empty set counts: the one beside it may be the allow list. */
	if (nft->place == IN_SET && nft->family != NR_FAMILIES)
		parser_wants_set(nft->parser, span_of(nft->name), nft->family);
	nft->place = nft->place == IN_ELEMENTS ? nft->around_elements : OUTSIDE;
	end_statement(nft);
}

static void read_mark(struct nft *nft, char mark)
{
	if (mark == '{')
		open_brace(nft);
	else if (mark == '}')
		close_brace(nft);
	else if (mark == ',' && nft->place == IN_ELEMENTS)
		start_element(nft);
	else if (mark == ';' && nft->place != IN_ELEMENTS)
		end_statement(nft);
}

static void read_line(struct nft *nft, struct span line)
{
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word)) {
		if (word.kind == WORD_MARK)
			read_mark(nft, *word.text.p);
		else if (nft->place == IN_ELEMENTS)
			read_element(nft, &word);
		else if (nft->place == IN_SET)
			read_declaration_word(nft, &word);
		else
			read_word(nft, &word);
	}
	if (nft->place == IN_ELEMENTS)
		start_element(nft);
	else if (!nft->statement.braces && span_last(span_trim(line)) != '\\')
		end_statement(nft);
}

static void read_nft(struct parser *parser, const struct preview *preview __always_unused)
{
	struct nft nft = { .parser = parser, .name = "elements" };
	struct span line;

	end_statement(&nft);
	while (parser_line(parser, &line))
		read_line(&nft, line);
	end_statement(&nft);
	if (nft.depth)
		refuse(parser->origin,
		       "the nftables file is truncated: a brace is never closed; download it again");
}

const struct format nft_format = {
	.name = "nft",
	.takes_set = true,
	.detect = detect,
	.read = read_nft,
};
