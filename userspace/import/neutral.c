// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "import/format.h"
#include "import/lex/heading.h"
#include "import/lex/signs.h"
#include "import/neutral.h"

/* A row of a table of mixed indicators, whose first rows showed no address. */
static bool is_typed_row(struct span line)
{
	struct words words;
	struct word word;

	if (!span_has(line, ',') && !span_has(line, '\t'))
		return false;
	words_start(&words, line);
	while (words_next_text(&words, &word))
		if (is_other_type(word.text))
			return true;
	return false;
}

static uint64_t find_titles(const struct preview *preview)
{
	unsigned int leading = 0, others = 0;

	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;

		if (begins_with_entry(line))
			leading += count_entries(line);
		else
			others += count_entries(line);
	}
	if (!leading && !others && preview->nr_lines > 1 && is_typed_row(preview->lines[1].text))
		return preview->lines[0].number;
	/* One title with a version in it must not outweigh a list of one entry. */
	if (leading > others || (leading == 1 && others == 1))
		return preview_titles(preview, begins_with_entry);
	return others > 1 ? preview_titles(preview, has_entry) : 0;
}

static struct span peek(struct words words)
{
	struct word word;

	return words_next_text(&words, &word) ? word.text : span_of("");
}

static bool shows_lengths(const struct preview *preview)
{
	struct lengths lengths = { 0 };
	struct words words;
	struct word word;

	for (size_t i = 0; i < preview->nr_lines; i++) {
		words_start(&words, preview->lines[i].text);
		while (words_next(&words, &word))
			if (word.kind == WORD_ENTRY && span_number(peek(words)) >= 0)
				lengths_count(&lengths, word, peek(words));
	}
	return lengths_fit(&lengths);
}

void neutral_start(struct neutral *neutral, struct parser *parser, const struct preview *preview)
{
	*neutral = (struct neutral){
		.parser = parser,
		.titles = find_titles(preview),
		.has_lengths = shows_lengths(preview),
	};
}

static void refuse_line(struct parser *parser, const struct quote *quote, const char *doubt)
{
	refuse(parser->origin,
	       "line %" PRIu64
	       " (\"%s\") %s; put the addresses that you mean in a plain list, or give --format any to list every address in the file, allowed ones too",
	       quote->number, quote->text, doubt);
}

static void refuse_sign(struct parser *parser)
{
	struct quote quote = { 0 };

	parser_quote(parser, &quote);
	refuse_line(parser, &quote, "seems to allow or ignore addresses, or to name a destination");
}

static void refuse_allow_section(const struct neutral *neutral)
{
	refuse(neutral->parser->origin,
	       "line %" PRIu64
	       " (\"%s\") begins a section of allowed addresses, beside others; put each section in a file of its own",
	       neutral->allow_heading.number, neutral->allow_heading.text);
}

/* Of "--- Allowed IPs ---" and the like. */
static enum verdict heading_line_verdict(struct span line)
{
	for (const char *p = line.p; p < line.end; p++)
		if (is_digit(*p) || *p == '.')
			return VERDICT_NONE;
	return heading_verdict(line) ?:
		       span_len(line) <= 32 &&
			       span_contains_any(line, "deny denied block black ban") ?
		       VERDICT_DENY :
		       VERDICT_NONE;
}

/* "[allow]" or "Whitelist:" over the only section is a title: the list is loaded as such. */
static void mind_heading(struct neutral *neutral, struct span line)
{
	struct parser *parser = neutral->parser;
	bool is_title = span_last(line) == (*line.p == '[' ? ']' : ':');
	bool opens = span_has(span_of("{[(=\""), span_last(line)) ||
		     (*line.p == '<' && span_at(line, 1) != '/' && !span_has(line, '/'));
	enum verdict verdict = neutral->in_configuration ? VERDICT_NONE :
							   heading_line_verdict(line);

	if (!is_title && !opens && !verdict)
		return;
	if (verdict <= VERDICT_DENY && !has_sign(line)) {
		neutral->has_other_sections |= neutral->allow_heading.number &&
					       neutral->entry_lines > neutral->entry_lines_above;
		return;
	}
	if (!neutral->allow_heading.number)
		neutral->entry_lines_above = neutral->entry_lines;
	parser_quote(parser, &neutral->allow_heading);
	neutral->has_other_sections |= opens || parser->nr_read;
}

/* Section markers, tags and rulers. */
static bool is_structure(struct span line)
{
	char first = span_at(line, 0), last = span_last(line);

	/* A download that was cut may end in zeros. */
	if (span_has(line, '\0'))
		return false;
	return !span_has_alnum(line) || first == '<' || first == '!' || last == '{' ||
	       (first == '[' && last == ']') || span_starts(line, "end-") ||
	       span_in(line, "end exit");
}

static void read_without_entry(struct neutral *neutral, struct span line)
{
	struct parser *parser = neutral->parser;
	struct span first = span_first_word(line);

	mind_heading(neutral, line);
	if (parser->line <= neutral->titles || neutral->in_configuration || is_structure(line))
		return;
	if (is_typed_row(line)) {
		parser->left_out[LEFT_OTHER_TYPES]++;
		return;
	}
	neutral->url_lines += span_contains(first, "://");
	neutral->integer_lines += span_number(span_cut(&first, ',')) >> 24 > 0;
	parser_skip(parser, line, "no address");
}

/* Takes "netmask=255.255.255.0" or a bare length off @words, if it belongs to @word. */
static void read_mask(const struct neutral *neutral, struct words *words, struct word *word)
{
	struct words ahead = *words;
	struct word next;

	if (!words_next_text(&ahead, &next))
		return;
	if (neutral->has_lengths && span_number(next.text) >= 0) {
		entry_apply_mask(word, next.text);
	} else if (!is_value(&next) && resembles_mask(peek(ahead)) &&
		   heading_of(next.text) == HEADS_MASK && words_next_text(&ahead, &next) &&
		   resembles_mask(next.text)) {
		entry_apply_mask(word, next.text);
		*words = ahead;
	}
}

/* "A to B" may be a range, or a source and its destination. */
static bool skip_range_in_words(struct parser *parser, struct words *words,
				const struct word *first)
{
	struct words ahead = *words;
	struct word word;

	if (!words_next(&ahead, &word) || !span_in(word.text, "to through thru until") ||
	    !words_next(&ahead, &word) || !is_value(&word))
		return false;
	parser->malformed++;
	parser_skip(parser, (struct span){ first->text.p, word.text.end },
		    "a range or a destination; write a range as FIRST-LAST");
	*words = ahead;
	return true;
}

static void take_entries(struct neutral *neutral, struct span line)
{
	struct parser *parser = neutral->parser;
	struct span first = span_of(""), previous = first;
	unsigned int distinct = 0;
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (is_value(&word) && !span_in(previous, "version ver rv") &&
		    !skip_range_in_words(parser, &words, &word)) {
			read_mask(neutral, &words, &word);
			word.negated |= span_is(previous, "!");
			parser_take(parser, &word);
			distinct += !span_equal(word.text, first);
			first = span_len(first) ? first : word.text;
		}
		previous = word.text;
	}
	neutral->pair_lines += distinct == 2 && !verdict_of(span_first_word(line));
}

static void read_with_entries(struct neutral *neutral, struct span line)
{
	struct parser *parser = neutral->parser;
	struct mark start = parser_mark(parser);
	enum verdict verdict = lone_verdict(line);

	if (verdict <= VERDICT_DENY && parser->line <= neutral->titles) {
		parser->left_out[LEFT_TITLED] += count_entries(line);
		return;
	}
	if (verdict <= VERDICT_DENY && has_sign(line)) {
		refuse_sign(parser);
		return;
	}
	take_entries(neutral, line);
	parser_judge(parser, &start, verdict);
	if (parser->listed.count == start.count)
		return;
	neutral->entry_lines++;
	if (!verdict && !begins_with_entry(line))
		parser_quote(parser, &neutral->loose);
}

void neutral_read(struct neutral *neutral, struct span line)
{
	neutral->lines++;
	neutral->sink_lines += is_sink_line(line);
	if (has_entry(line))
		read_with_entries(neutral, line);
	else
		read_without_entry(neutral, line);
}

void neutral_end(struct neutral *neutral, bool beside_statements)
{
	struct parser *parser = neutral->parser;

	if (neutral->sink_lines * 2 > neutral->lines)
		refuse(parser->origin,
		       "it is a hosts file, which lists domains, not addresses; give it to a DNS blocker instead");
	if (neutral->has_other_sections && neutral->entry_lines > neutral->entry_lines_above)
		refuse_allow_section(neutral);
	if (beside_statements && neutral->loose.number)
		refuse_line(parser, &neutral->loose,
			    "names an address outside the rules of this file");
	/* A few damaged lines do not make a long table a list. */
	if (neutral->pair_lines >= 2 && neutral->pair_lines * 10 > neutral->entry_lines * 9)
		refuse(parser->origin,
		       "its lines have two addresses each, which may be source and destination or the ends of a range; pick one with --column NUMBER, or make ranges of them with --column 1-2");
	if (neutral->url_lines * 2 > neutral->lines)
		parser->diagnosis =
			"it is a list of URLs, and the host of a URL is no address to list; take the publisher's list of addresses";
	else if (neutral->integer_lines * 2 > neutral->lines)
		parser->diagnosis =
			"it holds integers, which are read as addresses only in a country or AS database; write them as addresses";
}
