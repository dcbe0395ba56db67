/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts a JSON text into values that json-c parses. A tree takes many times the memory of
 * its text, so a large object or array is left to be read member by member.
 */
#ifndef BLOOMNF_JSON_SOURCE_H
#define BLOOMNF_JSON_SOURCE_H

#include <json-c/json.h>

#include "import/parser/parser.h"

/* The most text that becomes one tree. */
#define JSON_TREE_MAX ((size_t)128 << 10)

struct json_source {
	struct parser *parser;
	struct json_tokener *tokener;
	uint64_t line, offset; /* of the stream's position */
	/* The text of the latest tree, until the stream moves on, and a place in it. */
	struct span text;
	const char *cursor;
	uint64_t cursor_line;
};

/* Returns the next character that is no space or comment, or EOF, also after a refusal. */
int json_peek(struct json_source *source);
void json_advance(struct json_source *source, size_t len);
/* Parses the value that json_peek() has found. Returns false after a refusal, or if it is
 * an object or an array that has to be read by its members. The caller owns @value.
 */
bool json_parse(struct json_source *source, struct json_object **value);
void json_refuse_broken(struct json_source *source, const char *why);
void json_refuse_depth(struct json_source *source);
/* Points parser->line at @string in the latest tree. */
void json_locate(struct json_source *source, struct span string);

#endif
