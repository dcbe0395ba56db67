// SPDX-License-Identifier: GPL-2.0
/* What holds addresses and yet is no list of them: web pages, error messages, hosts files. */
#include <inttypes.h>

#include "import/format.h"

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

/* A server's complaint may name the address that asked, which is the user's own. */
static bool is_complaint(const struct preview *preview)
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
		complains |= span_contains(line, "your ip") ||
			     span_contains(line, "your address") ||
			     span_contains(line, "rate limit") ||
			     span_contains(line, "too many requests");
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

int refuse_complaint(struct parser *parser, const struct preview *preview)
{
	if (preview->nr_lines &&
	    (is_failed_response(preview->lines[0].text) || is_complaint(preview)))
		return refuse(
			parser->origin,
			"it is an error message (\"%.*s\"), not an address list; check the URL and any key or quota",
			SPAN_ARGS(preview->lines[0].text));
	return 0;
}

int refuse_stray_json(struct parser *parser, const struct preview *preview)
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
