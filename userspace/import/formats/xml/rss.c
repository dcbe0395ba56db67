// SPDX-License-Identifier: GPL-2.0
/* RSS and Atom feeds that have an address in the title or the description of each item. */
#include "import/parser/format.h"
#include "import/formats/xml/xml.h"

struct item {
	bool is_open;
	char in_title[RANGE_TEXT_SIZE], in_description[RANGE_TEXT_SIZE];
};

static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	return span_in(xml_root(preview), "rss feed rdf:RDF");
}

static void start(struct parser *parser __always_unused, void *state, struct span name,
		  const char **attributes __always_unused)
{
	if (span_in(name, "item entry"))
		*(struct item *)state = (struct item){ .is_open = true };
}

static void keep_entry(struct span text, char entry[RANGE_TEXT_SIZE])
{
	struct words words;
	struct word word;

	if (!begins_with_entry(text) && count_entries(text) != 1)
		return;
	words_start(&words, text);
	while (words_next(&words, &word) && !is_value(&word))
		;
	word.text.end -= word.kind == WORD_ENTRY && span_has(span_of(".!?"), span_last(word.text));
	span_copy(word.text, entry, RANGE_TEXT_SIZE);
}

static void end(struct parser *parser, void *state, struct span name, struct span text)
{
	struct item *item = state;
	struct word word;

	if (!item->is_open)
		return;
	if (span_is(name, "title"))
		keep_entry(text, item->in_title);
	else if (span_in(name, "description summary"))
		keep_entry(text, item->in_description);
	if (!span_in(name, "item entry"))
		return;
	item->is_open = false;
	parser->text = span_of(*item->in_title ? item->in_title : item->in_description);
	if (entry_whole(parser->text, &word))
		parser_take(parser, &word);
	else
		parser_skip(parser, name, "no single address in its title or description");
}

static void read_rss(struct parser *parser, const struct preview *preview __always_unused)
{
	xml_read(parser, &(struct xml_handlers){ start, end }, &(struct item){ 0 });
}

const struct format rss_format = {
	.name = "rss",
	.detect = detect,
	.read = read_rss,
};
