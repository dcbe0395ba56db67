// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "import/detect/detect.h"
#include "import/formats/formats.h"

#define DECLARE(name) extern const struct format name##_format;
#define POINT_TO(name) &name##_format,

DOCUMENT_FORMATS(DECLARE)
LANGUAGES(DECLARE)
GENERAL_FORMATS(DECLARE)

static const struct format *const documents[] = { DOCUMENT_FORMATS(POINT_TO) NULL };
static const struct format *const languages[] = { LANGUAGES(POINT_TO) NULL };
static const struct format *const general[] = { GENERAL_FORMATS(POINT_TO) NULL };

const struct format *const formats[] = { DOCUMENT_FORMATS(POINT_TO) LANGUAGES(POINT_TO)
						 GENERAL_FORMATS(POINT_TO) NULL };

const struct format *find_format(const char *name)
{
	char known[512];
	size_t len = 0;

	for (size_t i = 0; formats[i]; i++) {
		if (!strcmp(name, formats[i]->name))
			return formats[i];
		if (len < sizeof(known))
			len += snprintf(known + len, sizeof(known) - len, " %s", formats[i]->name);
	}
	notice("unknown format \"%s\"; --format takes one of:%s", name, known);
	return NULL;
}

const struct format *detect_binary(const struct stream *stream)
{
	for (size_t i = 0; documents[i]; i++)
		if (documents[i]->has_magic && documents[i]->has_magic(stream))
			return documents[i];
	return NULL;
}

static const struct format *first_that_fits(const struct format *const *candidates,
					    const struct parser *parser,
					    const struct preview *preview)
{
	for (const struct format *format; (format = *candidates); candidates++) {
		if ((parser->options->column && !format->takes_column) ||
		    (parser->format && format->parent != parser->format))
			continue;
		if (format->detect ?
			    format->detect(parser, preview) :
			    format->is_record && preview_mostly(preview, format->is_record))
			return format;
	}
	return NULL;
}

static const struct format *likeliest_language(const struct preview *preview)
{
	const struct format *best = NULL;
	size_t most = 0;

	for (size_t i = 0; languages[i]; i++) {
		size_t count = preview_count(preview, languages[i]->is_statement);

		if (count > most) {
			best = languages[i];
			most = count;
		}
	}
	return best;
}

/* A note in a list or a table may happen to look like a statement. One that begins with an entry,
 * as their lines do, counts half.
 */
static bool prevails(const struct format *language, const struct preview *preview)
{
	long lead = 0;

	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;

		if (language->is_statement(line))
			lead += begins_with_entry(line) ? 1 : 2;
		else if (has_entry(line) && !(language->has_lists && begins_with_entry(line)))
			lead -= 2;
	}
	return lead >= 0;
}

const struct format *detect_format(const struct parser *parser, const struct preview *preview)
{
	const struct format *format = first_that_fits(documents, parser, preview) ?: parser->format;
	const struct format *language;

	if (format)
		return format;
	language = parser->options->column ? NULL : likeliest_language(preview);
	if (language && prevails(language, preview))
		return language;
	format = first_that_fits(general, parser, preview) ?: language;
	/* Nothing but comments is an empty list, whatever the options are for. */
	return format || preview->nr_lines ? format : &list_format;
}

const char *grammar_of(struct span line)
{
	if (is_markup(line))
		return "HTML";
	if (!has_entry(line))
		return NULL;
	if (is_json_fragment(line))
		return "JSON";
	for (size_t i = 0; languages[i]; i++)
		if (languages[i]->is_statement(line))
			return languages[i]->name;
	return NULL;
}
