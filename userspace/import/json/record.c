// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "import/format.h"
#include "import/json/record.h"
#include "import/lex/fold.h"
#include "import/lex/heading.h"
#include "import/where.h"

#define PATH_SIZE 128

static struct parser *parser_of(const struct json_record *record)
{
	return record->walk->source.parser;
}

static bool is_container(struct json_object *value)
{
	return json_object_is_type(value, json_type_object) ||
	       json_object_is_type(value, json_type_array);
}

struct span json_text(struct json_object *value)
{
	const char *text = value && !is_container(value) ? json_object_get_string(value) : "";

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

bool json_scan(struct span text, char copy[JSON_STRING_MAX], struct word *word)
{
	struct span port = text, address = span_cut(&port, '|');
	size_t len = span_len(span_number(port) >= 0 ? address : text);

	if (len > JSON_STRING_MAX ||
	    (!span_has(text, '.') && !span_has(text, ':') && !span_has(text, '[')))
		return false;
	for (size_t i = 0; i < len; i++)
		copy[i] = (char)(text.p[i] == '\n' || text.p[i] == '\r' ? ' ' : text.p[i]);
	return entry_whole(fold(copy, len), word);
}

void json_point_at(const struct json_record *record, const struct word *word)
{
	struct parser *parser = parser_of(record);
	bool sought = word->kind == WORD_ENTRY && parser_seeks(parser, &word->range);

	if (sought || (word->kind != WORD_ENTRY && parser->skipped < NR_REPORTS) ||
	    (word->host_bits && !parser->vast_prefixes && range_is_vast(&word->range)))
		json_locate(&record->walk->source, word->text);
	parser->text = word->text;
	if (sought && record->object && json_object_object_length(record->object) <= 32)
		parser->text =
			span_of(json_object_to_json_string_ext(record->object,
							       JSON_C_TO_STRING_NOSLASHESCAPE));
	/* The whole document may be one line, so each value counts as one. */
	parser->last_skipped_line = 0;
}

void json_take(const struct json_record *record, const struct word *word)
{
	struct parser *parser = parser_of(record);
	struct json_walk *walk = record->walk;
	char *key = record->other_party ? walk->other_party : walk->ordinary;

	if (record->met != where_all(parser->where)) {
		parser->left_out[LEFT_UNPICKED]++;
		return;
	}
	if (!*key && word->kind == WORD_ENTRY && record->verdict <= VERDICT_DENY)
		snprintf(key, JSON_KEY_SIZE, "%s", record->other_party ?: record->key);
	json_point_at(record, word);
	parser_take(parser, word);
}

bool json_take_text(const struct json_record *record, struct span text)
{
	char copy[JSON_STRING_MAX];
	struct word word;

	if (!json_scan(text, copy, &word))
		return false;
	json_take(record, &word);
	return true;
}

static bool is_note(struct span key)
{
	return span_in(key, "comment comments description remark remarks") ||
	       span_contains(key, "version");
}

bool json_key_stands_apart(const struct json_record *record, const char *key)
{
	struct span name = span_of(key);

	return !record->is_chosen || is_note(name) || heading_verdict(name) ||
	       heading_of(name) == HEADS_OTHER_PARTY;
}

void json_enter(struct json_record *record, const struct json_record *up, const char *key)
{
	struct parser *parser = parser_of(up);
	const char *column = parser->options->column;

	*record = (struct json_record){
		.walk = up->walk,
		.up = up,
		.key = key ?: up->key,
		.depth = up->depth + 1,
		.is_chosen = up->is_chosen,
		.is_ignored = up->is_ignored,
		.other_party = up->other_party,
		.met = up->met,
		.start = parser_mark(parser),
		.unpicked_before = parser->left_out[LEFT_UNPICKED],
	};
	if (!key)
		return;
	if (column && span_is(span_of(key), column)) {
		record->is_chosen = true;
		record->walk->has_column = true;
		return;
	}
	record->is_ignored |= is_note(span_of(key));
	record->verdict = heading_verdict(span_of(key));
	if (!column && heading_of(span_of(key)) == HEADS_OTHER_PARTY)
		record->other_party = key;
}

void json_leave(struct json_record *record)
{
	/* One ban of an address may end while another goes on. */
	parser_judge(parser_of(record), &record->start,
		     record->verdict == VERDICT_DELETE ? VERDICT_OTHER : record->verdict);
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_SIZE bounds it. */
static void test_fields(struct where *where, struct json_object *object, char *path, size_t len,
			unsigned int *tested, unsigned int *met)
{
	json_object_object_foreach(object, key, value) {
		size_t end = len +
			     snprintf(path + len, PATH_SIZE - len, "%s%s", len ? "." : "", key);
		bool is_array = json_object_is_type(value, json_type_array);
		size_t count = is_array ? json_object_array_length(value) : 1;
		unsigned int about;

		if (end >= PATH_SIZE || end == len)
			continue;
		if (json_object_is_type(value, json_type_object)) {
			test_fields(where, value, path, end, tested, met);
			continue;
		}
		about = where_column(where, span_of(path));
		*tested |= about;
		for (size_t i = 0; about && i < count; i++)
			*met |= where_test(where, about,
					   json_text(is_array ?
							     json_object_array_get_idx(value, i) :
							     value));
	}
}

/* The field nearest to an address decides. */
static void apply_where(struct json_record *record)
{
	struct parser *parser = parser_of(record);
	unsigned int tested = 0, met = 0;
	char path[PATH_SIZE];

	test_fields(parser->where, record->object, path, 0, &tested, &met);
	if (met & ~record->met && parser->left_out[LEFT_UNPICKED] > record->unpicked_before)
		refuse(parser->origin,
		       "in an object of over %zu KiB, the field for --where has to stand before the addresses; pick them with jq",
		       JSON_TREE_MAX >> 10);
	if (tested & ~met)
		parser_retract(parser, &record->start, LEFT_UNPICKED);
	record->met = (record->met & ~tested) | met;
}

static void read_verdicts(struct json_record *record)
{
	struct where *where = parser_of(record)->where;

	json_object_object_foreach(record->object, key, value) {
		struct span text = json_text(value), name = span_of(key);
		enum verdict verdict;

		if (!verdict_of(text) && !span_in(text, "true false yes no 0 1"))
			continue;
		/* Who picks records by this field means them. */
		if (where && where_column(where, name))
			continue;
		verdict = field_verdict(heading_of(name), heading_verdict(name), text);
		if (verdict > record->verdict)
			record->verdict = verdict;
	}
}

static bool read_dialect(struct json_record *record)
{
	struct parser *parser = parser_of(record);

	for (size_t i = 0; formats[i] && !parser->options->column; i++)
		if (formats[i]->read_object && formats[i]->read_object(parser, record))
			return true;
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds these two. */
void json_read_members(struct json_record *record, struct json_object *object)
{
	record->object = object;
	if (record->is_ignored)
		return;
	if (parser_of(record)->where)
		apply_where(record);
	read_verdicts(record);
	if (read_dialect(record))
		return;
	json_read_own_entries(record);
	json_object_object_foreach(object, key, value) {
		char copy[JSON_STRING_MAX];
		struct word word;

		if (is_container(value) || json_scan(span_of(key), copy, &word) ||
		    (json_scan(json_text(value), copy, &word) &&
		     json_key_stands_apart(record, key)))
			json_read_value(record, key, value);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void json_read_value(const struct json_record *up, const char *key, struct json_object *value)
{
	struct json_record record;
	char copy[JSON_STRING_MAX];
	struct word word;
	bool key_is_entry = key && json_scan(span_of(key), copy, &word);

	json_enter(&record, up, key_is_entry ? NULL : key);
	if (is_container(value) && record.depth > MAX_DEPTH) {
		json_refuse_depth(&record.walk->source);
	} else if (json_object_is_type(value, json_type_object)) {
		json_read_members(&record, value);
	} else if (json_object_is_type(value, json_type_array)) {
		for (size_t i = 0; i < json_object_array_length(value); i++)
			json_read_value(&record, NULL, json_object_array_get_idx(value, i));
	} else if (!record.is_chosen) {
		char text[JSON_STRING_MAX];

		record.walk->has_unchosen |= json_scan(json_text(value), text, &(struct word){ 0 });
	} else if (!record.is_ignored && !json_take_text(&record, json_text(value)) &&
		   key_is_entry) {
		record.verdict = json_object_is_type(value, json_type_boolean) &&
						 !json_object_get_boolean(value) ?
					 VERDICT_OTHER :
					 verdict_of(json_text(value));
	}
	/* The value describes it. */
	if (key_is_entry && up->is_chosen && !up->is_ignored)
		json_take(&record, &word);
	json_leave(&record);
}
