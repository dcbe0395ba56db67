// SPDX-License-Identifier: GPL-2.0
/* What holds addresses and yet is no list of them, and how to say so. */
#include <string.h>

#include "import/detect/detect.h"
#include "lib/state/state.h"

static bool is_tag_char(char c)
{
	return is_letter(c) || is_digit(c);
}

bool is_markup(struct span line)
{
	struct span name = span_from(line, line.p + 1 + (span_at(line, 1) == '/'));

	/* A page may be one line that begins with a comment, a declaration or a word. */
	if (span_last(line) == '>' && !span_has(line, '#') &&
	    span_contains_any(line, "</html> </body> <br> <br/>"))
		return true;
	if (span_at(line, 0) != '<')
		return false;
	name.end = skip_while(name, is_tag_char);
	return span_starts(line, "<!doctype") || span_starts(line, "<?xml") ||
	       span_in(name, "html head body title meta link script style center div span p pre br "
			     "h1 h2 h3 table tr td ul li a b section article main code textarea");
}

/* An object, or one of its members. RFC 7464 puts a record separator first. */
bool is_json_fragment(struct span line)
{
	line.p += span_at(line, 0) == '\x1e';
	line.p += span_at(line, 0) == '[';
	line = span_trim(span_from(line, line.p + (span_at(line, 0) == '{')));
	if (span_at(line, 0) != '"')
		return false;
	line.p = span_find(span_from(line, line.p + 1), '"');
	return span_starts(line, "\":");
}

/* A line of a hosts file that sends a name nowhere. */
static bool is_sink_line(struct span line)
{
	struct span address = span_cut_word(&line), name = span_cut_word(&line);

	return span_in(address, "0.0.0.0 127.0.0.1 :: ::1 ::0") && !is_comment(name) &&
	       span_has_alnum(name) && !begins_with_entry(name);
}

static bool names_localhost(struct span line)
{
	return span_in(span_cut_word(&line), "127.0.0.1 ::1") &&
	       span_starts(span_trim(line), "localhost");
}

int refuse_impostor(struct parser *parser, const struct preview *preview)
{
	if (preview->nr_lines && span_starts(preview->lines[0].text, STATE_MAGIC))
		return refuse(
			parser->origin,
			"it is a saved state, which holds every list, allow lists too; use 'bloomnfctl restore'");
	if (!parser->format &&
	    (preview_mostly(preview, is_sink_line) || preview_count(preview, names_localhost)))
		return refuse(
			parser->origin,
			"it is a hosts file, which lists domains, not addresses; give it to a DNS blocker instead");
	return 0;
}

static bool is_url(struct span line)
{
	return span_contains(span_first_word(line), "://");
}

static bool is_integer_address(struct span line)
{
	line = span_first_word(line);
	return span_number(span_cut(&line, ',')) >> 24 > 0;
}

static bool is_domain(struct span line)
{
	return is_host_name(span_first_word(line));
}

static const char *known_kind(const struct preview *preview)
{
	if (preview_count(preview, is_markup) || *preview->lines[0].text.p == '<')
		return "it is an HTML or XML page, not an address list; check the URL, which must be that of the raw file, or give --format any to list every address in it";
	if (preview_count(preview, is_json_fragment))
		return "it holds JSON, but does not begin as JSON does; remove what stands before the document, or download it again";
	if (preview_mostly(preview, is_url))
		return "it is a list of URLs, and the host of a URL is no address to list; take the publisher's list of addresses";
	if (preview_mostly(preview, is_integer_address))
		return "it holds integers, which are read as addresses only in a country or AS database; write them as addresses";
	if (preview_mostly(preview, is_domain))
		return "it lists domains, not addresses; take the publisher's list of addresses";
	return NULL;
}

void refuse_unknown(struct parser *parser, const struct preview *preview)
{
	const struct preview_line *line = preview->lines, *end = line + preview->nr_lines;

	if (known_kind(preview)) {
		refuse(parser->origin, "%s", known_kind(preview));
		return;
	}
	while (line < end && (!has_entry(line->text) || begins_with_entry(line->text)))
		line++;
	if (line == end) {
		refuse(parser->origin,
		       "it begins with text that holds no address (\"%.*s\"), and may be an error message; check the file, or the URL and any key or quota",
		       SPAN_ARGS(preview->lines[0].text));
		return;
	}
	parser->line = line->number;
	parser->text = line->text;
	refuse_line(
		parser, NULL,
		"only mentions an address, as an error message, a log or an unknown configuration may; " LIST_THEM_OR_ANY);
}
