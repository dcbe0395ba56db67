// SPDX-License-Identifier: GPL-2.0
/* What holds addresses and yet is no list of them: web pages and hosts files. */
#include "reader/format.h"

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
		       "html head body title meta link script style center div span p pre br hr h1 h2 h3 table tr td ul li a b font form img iframe error");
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

bool is_sink_line(struct span line)
{
	struct span name;

	if (!span_in(span_cut_word(&line), "0.0.0.0 127.0.0.1 :: ::1 ::0"))
		return false;
	name = span_cut_word(&line);
	return !is_comment(name) && span_has_alnum(name) && !begins_with_entry(name);
}
