// SPDX-License-Identifier: GPL-2.0
/* What holds addresses and yet is no list of them: web pages, error messages, hosts files. */
#include <inttypes.h>

#include "import/format.h"
#include "lib/state/state.h"

static bool is_tag_char(char c)
{
	return is_letter(c) || is_digit(c);
}

static bool begins_with_tag(struct span line)
{
	struct span name;

	if (span_at(line, 0) != '<')
		return false;
	name.p = line.p + 1 + (span_at(line, 1) == '/');
	name.end = skip_while(span_from(line, name.p), is_tag_char);
	return span_starts(line, "<!doctype html") ||
	       span_in(name,
		       "html head body title meta link script style center div span p pre br hr h1 h2 h3 table tr td ul li a b font form img iframe error "
		       "section article main header footer nav code textarea");
}

int refuse_markup(struct parser *parser, struct span line)
{
	/* A page may be one line that begins with a comment, a declaration or a word. */
	if (begins_with_tag(line) ||
	    (span_at(line, 0) == '<' && span_contains_any(line, "<html <body <error>")) ||
	    (span_last(line) == '>' && !span_has(line, '#') &&
	     span_contains_any(line, "</html> </body> <br> <br/>")))
		return refuse(
			parser->origin,
			"it is an HTML or XML page, not an address list; check the URL, which must be that of the raw file");
	return 0;
}

bool is_complaint(struct span text)
{
	static const char *const phrases[] = {
		"your ip",	  "your address",  "rate limit",    "too many requests",
		"api key",	  "api_key",	   "apikey",	    "quota exceeded",
		"limit exceeded", "limit reached", "invalid token", "invalid key",
	};

	for (size_t i = 0; i < ARRAY_SIZE(phrases); i++)
		if (span_contains(text, phrases[i]))
			return true;
	return false;
}

/* A server's complaint may name the address that asked, which is the user's own. */
static bool only_complains(const struct preview *preview)
{
	unsigned int entries = 0;
	bool complains = false;

	for (size_t i = 0; i < preview->nr_lines && entries <= 2; i++) {
		struct span line = preview->lines[i].text;

		if (begins_with_entry(line))
			return false;
		entries += count_entries(line);
		/* What is quoted or follows an entry's end is a note. */
		for (const char *sign = "#;=\""; *sign; sign++)
			line.end = span_find(line, *sign);
		complains |= is_complaint(line);
	}
	return complains && entries <= 2;
}

static bool is_failed_response(struct span line)
{
	return span_starts(span_cut_word(&line), "HTTP/") &&
	       span_number(span_cut_word(&line)) >= 400;
}

/* An object, or one of its members. RFC 7464 puts a record separator first. */
static bool is_json_fragment(struct span line)
{
	line.p += span_at(line, 0) == '\x1e';
	line.p += span_at(line, 0) == '[';
	line = span_trim(span_from(line, line.p + (span_at(line, 0) == '{')));
	if (span_at(line, 0) != '"')
		return false;
	line.p = span_find(span_from(line, line.p + 1), '"');
	return span_starts(line, "\":");
}

static int refuse_complaint(struct parser *parser, const struct preview *preview)
{
	if (preview->nr_lines &&
	    (is_failed_response(preview->lines[0].text) || only_complains(preview)))
		return refuse(
			parser->origin,
			"it is an error message (\"%.*s\"), not an address list; check the URL and any key or quota",
			SPAN_ARGS(preview->lines[0].text));
	return 0;
}

static int refuse_stray_json(struct parser *parser, const struct preview *preview)
{
	for (size_t i = 0; i < preview->nr_lines && !begins_with_entry(preview->lines[i].text); i++)
		if (is_json_fragment(preview->lines[i].text))
			return refuse(
				parser->origin,
				"line %" PRIu64
				" is JSON, but the file does not begin as JSON does; remove what stands before the document, or download it again",
				preview->lines[i].number);
	return 0;
}

/* A page begins where the list should; further down it may be a note or a name. */
static int refuse_page(struct parser *parser, const struct preview *preview)
{
	for (size_t i = 0; i < preview->nr_lines && i <= MAX_TITLES; i++) {
		struct span line = preview->lines[i].text;

		if ((!has_entry(line) || *line.p == '<') && refuse_markup(parser, line))
			return -1;
		if (has_entry(line))
			break;
	}
	return 0;
}

int refuse_impostor(struct parser *parser, const struct preview *preview)
{
	const struct format *format = parser->format;
	bool guessed = !parser->options->format;

	if (preview->nr_lines && span_starts(preview->lines[0].text, STATE_MAGIC))
		return refuse(
			parser->origin,
			"it is a saved state, which holds every list, allow lists too; use 'bloomnfctl restore'");
	if (!format->is_structured && refuse_page(parser, preview))
		return -1;
	if (guessed && format == &text_format && refuse_complaint(parser, preview))
		return -1;
	if (guessed && (format == &text_format || format == &table_format))
		return refuse_stray_json(parser, preview);
	return 0;
}

static bool is_sink(struct span address)
{
	return span_in(address, "0.0.0.0 127.0.0.1 :: ::1 ::0");
}

/* The same in a zone file, or in Unbound's quotes: NAME A 0.0.0.0 */
static bool is_sink_record(struct span line)
{
	struct span type;

	line.end -= span_last(line) == '"';
	if (!span_has(span_of("01:"), span_last(line)))
		return false;
	do {
		type = span_cut_word(&line);
	} while (span_len(type) && !span_in(type, "A AAAA"));
	return is_sink(span_trim(line));
}

bool is_sink_line(struct span line)
{
	struct span name;

	if (!is_sink(span_cut_word(&line)))
		return is_sink_record(line);
	name = span_cut_word(&line);
	return !is_comment(name) && span_has_alnum(name) && !begins_with_entry(name);
}
