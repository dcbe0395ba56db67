// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <json-c/json_visit.h>
#include <stdio.h>
#include <string.h>

#include "import/formats/json/source.h"

static uint64_t count_lines(const char *p, const char *end)
{
	uint64_t count = 0;

	for (; p < end; p++)
		count += p[0] == '\n' || (p[0] == '\r' && p[1] != '\n');
	return count;
}

void json_advance(struct json_source *source, size_t len)
{
	struct stream *stream = source->parser->stream;

	source->line += count_lines(stream->pos, stream->pos + len);
	source->offset += len;
	stream->pos += len;
}

/* Keeps half the buffer ahead, so that a value which fits a tree is in it whole. */
static struct span look_ahead(struct json_source *source)
{
	struct stream *stream = source->parser->stream;

	if (stream_unread(stream) < stream->size / 2 && !stream->ended) {
		source->text = span_of("");
		parser_refill(source->parser);
	}
	return (struct span){ stream->pos, stream->origin->refused ? stream->pos : stream->end };
}

static void pass_comment(struct json_source *source, const char *closer)
{
	struct span text;

	json_advance(source, 2);
	while (span_len(text = look_ahead(source)) && !span_starts(text, closer))
		json_advance(source, 1);
	json_advance(source, span_len(text) ? strlen(closer) : 0);
}

int json_peek(struct json_source *source)
{
	struct span text;

	while (span_len(text = look_ahead(source))) {
		if (is_space(*text.p))
			json_advance(source, 1);
		else if (*text.p == '/' && (text.p[1] == '*' || text.p[1] == '/'))
			pass_comment(source, text.p[1] == '*' ? "*/" : "\n");
		else
			return (unsigned char)*text.p;
	}
	return EOF;
}

void json_refuse_broken(struct json_source *source, const char *why)
{
	struct stream *stream = source->parser->stream;

	if (!stream_unread(stream))
		refuse(stream->origin, "the JSON document is truncated; download it again");
	refuse(stream->origin,
	       "the JSON is broken on line %" PRIu64 " (%s); correct it, or download it again",
	       source->line, why);
}

void json_refuse_depth(struct json_source *source)
{
	refuse(source->parser->origin,
	       "the JSON is nested deeper than the limit of %d levels; check the download",
	       MAX_DEPTH);
}

static size_t count_colons(struct span text)
{
	size_t count = 0;
	char quote = 0;

	for (const char *p = text.p; p < text.end; p++) {
		if (quote && *p == '\\')
			p++;
		else if (quote ? *p == quote : *p == '"' || *p == '\'')
			quote ^= *p;
		else
			count += !quote && *p == ':';
	}
	return count;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is json-c's. */
static int count_member(struct json_object *value __always_unused, int flags,
			struct json_object *parent __always_unused, const char *key,
			size_t *index __always_unused, void *count)
{
	*(size_t *)count += key && !(flags & JSON_C_VISIT_SECOND);
	return JSON_C_VISIT_RETURN_CONTINUE;
}

/* Of a key that an object repeats, json-c keeps only the last value. */
static bool lost_members(struct json_object *tree, struct span text)
{
	size_t members = 0;

	json_c_visit(tree, 0, count_member, &members);
	return members != count_colons(text);
}

static enum json_tokener_error feed(struct json_source *source, struct json_object **value)
{
	struct span text = look_ahead(source);
	size_t len = span_len(text) < JSON_TREE_MAX ? span_len(text) : JSON_TREE_MAX;

	*value = json_tokener_parse_ex(source->tokener, text.p, (int)len);
	source->text = (struct span){ text.p,
				      text.p + json_tokener_get_parse_end(source->tokener) };
	source->cursor = text.p;
	source->cursor_line = source->line;
	return json_tokener_get_error(source->tokener);
}

/* A string may outgrow the buffer. */
static bool parse_scalar(struct json_source *source, struct json_object **value)
{
	uint64_t start = source->offset;
	enum json_tokener_error error;

	do {
		error = feed(source, value);
		json_advance(source, span_len(source->text));
		if (source->offset - start > (uint64_t)MAX_JSON_TOKEN_MIB << 20)
			refuse(source->parser->origin,
			       "a JSON value is longer than the limit of %d MiB; check the download",
			       MAX_JSON_TOKEN_MIB);
	} while (error == json_tokener_continue && span_len(look_ahead(source)));
	if (error != json_tokener_success)
		json_refuse_broken(source, json_tokener_error_desc(error));
	return error == json_tokener_success;
}

bool json_parse(struct json_source *source, struct json_object **value)
{
	char first = *source->parser->stream->pos;

	json_tokener_reset(source->tokener);
	if (first != '{' && first != '[')
		return parse_scalar(source, value);
	/* After an error too, reading by members finds its line and its cause. */
	if (feed(source, value) != json_tokener_success || lost_members(*value, source->text)) {
		json_object_put(*value);
		return false;
	}
	json_advance(source, span_len(source->text));
	return true;
}

void json_locate(struct json_source *source, struct span string)
{
	struct span text = source->text;
	const char *at = NULL;

	/* A slash may be escaped there. */
	string.end = span_find(string, '/');
	if (span_len(text))
		at = memmem(source->cursor, text.end - source->cursor, string.p, span_len(string)) ?:
			     memmem(text.p, span_len(text), string.p, span_len(string));
	if (!at) {
		source->parser->line = source->line;
		return;
	}
	source->cursor_line += count_lines(source->cursor, at) - count_lines(at, source->cursor);
	source->cursor = at;
	source->parser->line = source->cursor_line;
}
