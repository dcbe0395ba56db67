// SPDX-License-Identifier: GPL-2.0
/* Strings of a JSON document, as entries. */
#include <stdlib.h>

#include "import/formats/json/walk.h"
#include "import/lex/fold.h"

bool json_is_container(struct json_object *value)
{
	return json_object_is_type(value, json_type_object) ||
	       json_object_is_type(value, json_type_array);
}

struct span json_text(struct json_object *value)
{
	const char *text = value && !json_is_container(value) ? json_object_get_string(value) : "";

	if (json_object_is_type(value, json_type_string))
		return (struct span){ text, text + json_object_get_string_len(value) };
	return span_of(text);
}

struct span json_field(struct json_object *object, const char *key)
{
	return json_text(json_object_object_get(object, key));
}

bool json_has(struct json_object *object, const char *key)
{
	return json_object_object_get_ex(object, key, NULL);
}

static bool may_hold_entry(struct span text)
{
	return span_has(text, '.') || span_has(text, ':') || span_has(text, '[');
}

static struct span copy_as_line(struct span text, char *copy)
{
	for (size_t i = 0; i < span_len(text); i++)
		copy[i] = (char)(is_space(text.p[i]) ? ' ' : text.p[i]);
	return fold(copy, span_len(text));
}

bool json_scan(struct span text, char copy[JSON_STRING_MAX], struct word *word)
{
	struct span port = text, address = span_cut(&port, '|');

	if (span_number(port) >= 0)
		text = address;
	return span_len(text) <= JSON_STRING_MAX && may_hold_entry(text) &&
	       entry_whole(copy_as_line(text, copy), word);
}

void json_point_at(const struct json_node *node, const struct word *word)
{
	struct parser *parser = json_parser(node);
	bool sought = word->kind == WORD_ENTRY && parser_seeks(parser, &word->range);

	if (sought || (word->kind != WORD_ENTRY && parser->skipped < NR_REPORTS) ||
	    is_doubtful_prefix(word))
		json_locate(&node->walk->source, word->text);
	parser->text = word->text;
	if (sought && node->object && json_object_object_length(node->object) <= 32)
		parser->text =
			span_of(json_object_to_json_string_ext(node->object,
							       JSON_C_TO_STRING_NOSLASHESCAPE));
	/* The whole document may be one line, so each value counts as one. */
	parser->last_skipped_line = 0;
}

unsigned int json_take(const struct json_node *node, const struct word *word)
{
	node->walk->nr_taken++;
	json_point_at(node, word);
	record_take(json_parser(node), &node->walk->verdicts, &node->record, word);
	return 1U << (word->kind == WORD_ENTRY ? word->range.family : NR_FAMILIES);
}

unsigned int json_take_text(const struct json_node *node, struct span text)
{
	char single[JSON_STRING_MAX], *copy;
	unsigned int families = 0;
	struct entry_line line;
	struct word word;

	if (json_scan(text, single, &word))
		return json_take(node, &word);
	if (!may_hold_entry(text))
		return 0;
	copy = xreallocarray(NULL, span_len(text), 1);
	if (entry_line_start(&line, copy_as_line(text, copy)) && !line.has_note)
		while (entry_line_next(&line, &word))
			families |= json_take(node, &word);
	json_parser(node)->text = span_of("");
	free(copy);
	return families;
}
