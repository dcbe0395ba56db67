// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <expat.h>
#include <inttypes.h>
#include <string.h>

#include "import/lex/fold.h"
#include "import/formats/xml/xml.h"

#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#endif

struct xml {
	struct parser *parser;
	XML_Parser expat;
	const struct xml_handlers *handlers;
	void *state;
	uint64_t lines_above;
	unsigned int depth;
	size_t silence; /* bytes since the last event, which expat holds */
	size_t len;
	char text[1024];
};

static bool is_name_char(char c)
{
	return is_letter(c) || is_digit(c) || c == ':' || c == '-' || c == '_';
}

struct span xml_root(const struct preview *preview)
{
	struct span text = preview->raw;

	for (text.p = skip_while(text, is_space);
	     span_starts(text, "<?") || span_starts(text, "<!");
	     text.p = skip_while(text, is_space))
		pass_block_comment(&text, block_comment_closer(text) ?: ">");
	if (span_at(text, 0) != '<')
		return span_of("");
	text.p++;
	return (struct span){ text.p, skip_while(text, is_name_char) };
}

struct span xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (!strcmp(*attributes, name))
			return span_of(attributes[1]);
	return span_of("");
}

static void on_tag(struct xml *xml)
{
	xml->parser->line = xml->lines_above + XML_GetCurrentLineNumber64(xml->expat);
	xml->parser->last_skipped_line = 0;
	xml->parser->text = span_trim(fold(xml->text, xml->len));
	xml->silence = 0;
	xml->len = 0;
}

static void on_start(void *arg, const char *name, const char **attributes)
{
	struct xml *xml = arg;

	on_tag(xml);
	if (++xml->depth > MAX_DEPTH)
		refuse(xml->parser->origin,
		       "the XML is nested deeper than the limit of %d levels; check the download",
		       MAX_DEPTH);
	xml->handlers->start(xml->parser, xml->state, span_of(name), attributes);
	if (xml->parser->origin->refused)
		XML_StopParser(xml->expat, XML_FALSE);
}

static void on_end(void *arg, const char *name)
{
	struct xml *xml = arg;

	on_tag(xml);
	xml->depth--;
	xml->handlers->end(xml->parser, xml->state, span_of(name), xml->parser->text);
}

/* The rest of a long text is dropped; it is no entry anyway. */
static void on_text(void *arg, const char *text, int len)
{
	struct xml *xml = arg;

	for (int i = 0; i < len && xml->len < sizeof(xml->text); i++)
		if (xml->len || !is_space(text[i]))
			xml->text[xml->len++] = (char)(is_space(text[i]) ? ' ' : text[i]);
	xml->silence = 0;
}

static void feed(struct xml *xml, struct stream *stream)
{
	xml->silence += stream_unread(stream);
	if (XML_Parse(xml->expat, stream->pos, (int)stream_unread(stream), stream->ended) !=
	    XML_STATUS_OK)
		refuse(stream->origin,
		       "the XML is broken or truncated on line %" PRIu64
		       " (%s); correct it, or download it again",
		       xml->lines_above + XML_GetCurrentLineNumber64(xml->expat),
		       XML_ErrorString(XML_GetErrorCode(xml->expat)));
	if (xml->silence > (size_t)MAX_XML_TOKEN_MIB << 20)
		refuse(stream->origin,
		       "an XML tag is longer than the limit of %d MiB; check the download",
		       MAX_XML_TOKEN_MIB);
	stream->pos = stream->end;
}

void xml_read(struct parser *parser, const struct xml_handlers *handlers, void *state)
{
	struct xml xml = {
		.parser = parser, .handlers = handlers, .state = state, .lines_above = parser->line
	};
	struct stream *stream = parser->stream;

	/* Wide text is decoded already, whatever it declares, and this encoding takes any byte. */
	xml.expat = XML_ParserCreate("ISO-8859-1");
	or_exit(xml.expat ? 0 : -ENOMEM);
	/* Then "&nbsp;" is no error. Without a handler for it, no DTD is ever fetched. */
	XML_UseForeignDTD(xml.expat, XML_TRUE);
	XML_SetUserData(xml.expat, &xml);
	XML_SetElementHandler(xml.expat, on_start, on_end);
	XML_SetCharacterDataHandler(xml.expat, on_text);
	while (is_blank(*stream->pos))
		stream->pos++;
	do
		feed(&xml, stream);
	while (!stream->ended && !parser_refill(parser));
	XML_ParserFree(xml.expat);
}
