// SPDX-License-Identifier: GPL-2.0
/* JSON and JSON Lines: the documents of a file, and what is too large for one tree. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "import/format.h"
#include "import/json/record.h"

/* What a document says of itself. */
struct outcome {
	bool failed, complains;
	char message[80];
};

static bool is_not_space(char c)
{
	return !is_space(c);
}

/* "[2001:db8::1]:80", "[section]" and "{ 192.0.2.1 }" are text. */
static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	struct span text = span_from(preview->raw, skip_while(preview->raw, is_space)), value;
	char opening = span_at(text, 0);

	if (opening != '{' && opening != '[')
		return false;
	text.p = skip_while(span_from(text, text.p + 1), is_space);
	if (!span_len(text) || span_has(span_of("\"'{[]}/"), *text.p))
		return true;
	value = (struct span){ text.p, skip_while(text, is_not_space) };
	if (opening == '{')
		return !begins_with_entry(value) && !preview_mostly(preview, p2p_format.is_record);
	if (!span_has(value, ','))
		return false;
	value = span_cut(&value, ',');
	return span_number(value) >= 0 || span_in(value, "null true false");
}

/* It has its own ways to write prefixes and ranges, and may hold an allow list. */
static void refuse_nftables(struct parser *parser)
{
	refuse(parser->origin, "it is nftables' JSON; list the set without -j");
}

static void refuse_error(struct parser *parser, struct span message)
{
	refuse(parser->origin,
	       "it is a JSON error message (\"%.*s\"), not an address list; check the URL and any key or quota",
	       SPAN_ARGS(message));
}

static bool is_substantial(struct json_object *value)
{
	if (json_object_is_type(value, json_type_object))
		return json_object_object_length(value);
	if (json_object_is_type(value, json_type_array))
		return json_object_array_length(value);
	return json_object_get_boolean(value);
}

static void read_outcome(struct parser *parser, struct json_object *object, struct outcome *outcome)
{
	json_object_object_foreach(object, key, value) {
		struct span name = span_of(key), text = json_text(value);

		if (span_is(name, "nftables") && json_object_is_type(value, json_type_array))
			refuse_nftables(parser);
		if (span_in(name, "error errors") && is_substantial(value))
			refuse_error(parser, span_of(json_object_get_string(value)));
		outcome->failed |= span_in(name, "success status ok") &&
				   span_in(text, "false error fail failed");
		if (span_in(name, "message msg detail reason error_message")) {
			outcome->complains |= is_complaint(text) && !span_is(name, "reason");
			span_copy(text, outcome->message, sizeof(outcome->message));
		}
	}
}

/* Passes the comma behind a member. Returns false behind the last. */
static bool has_more(struct json_source *source, char closer, bool is_first)
{
	if (!is_first && json_peek(source) == ',')
		json_advance(source, 1);
	else if (!is_first && json_peek(source) != closer)
		json_refuse_broken(source, "a comma is missing");
	if (json_peek(source) == EOF)
		json_refuse_broken(source, "");
	if (json_peek(source) != closer)
		return json_peek(source) != EOF;
	json_advance(source, 1);
	return false;
}

/* Returns NULL after a refusal. */
static struct json_object *read_key(struct json_source *source)
{
	struct json_object *key = NULL;
	int quote = json_peek(source);

	if (quote != '"' && quote != '\'')
		json_refuse_broken(source, "a key needs quotes");
	else if (json_parse(source, &key) && json_peek(source) != ':')
		json_refuse_broken(source, "a colon is missing");
	else if (key)
		json_advance(source, 1);
	if (json_peek(source) != EOF)
		return key;
	json_refuse_broken(source, "");
	json_object_put(key);
	return NULL;
}

/* The small members of a large object, which are read some at a time. */
struct batch {
	struct json_record *record;
	struct outcome *outcome;
	struct json_object *members;
	uint64_t offset;
};

/* The members stay the record's until the next batch, for what lies inside it. */
static void flush(struct batch *batch)
{
	struct json_record *record = batch->record;
	struct json_source *source = &record->walk->source;

	if (batch->members) {
		source->text = span_of("");
		json_object_put(record->object);
		if (batch->outcome)
			read_outcome(source->parser, batch->members, batch->outcome);
		json_read_members(record, batch->members);
	}
	batch->members = NULL;
	batch->offset = source->offset;
}

static void add_member(struct batch *batch, const char *key, struct json_object *value)
{
	if (json_has(batch->members, key) ||
	    batch->record->walk->source.offset - batch->offset > JSON_TREE_MAX)
		flush(batch);
	batch->members = batch->members ?: json_object_new_object();
	or_exit(batch->members && !json_object_object_add(batch->members, key, value) ? 0 :
											-ENOMEM);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static void read_large(const struct json_record *up, const char *key, struct outcome *outcome);
static void read_next(const struct json_record *up, struct outcome *outcome);

static void read_large_object(struct json_record *record, struct outcome *outcome)
{
	struct json_source *source = &record->walk->source;
	struct batch batch = { record, outcome, NULL, source->offset };
	struct json_object *key, *value;

	for (bool is_first = true; has_more(source, '}', is_first) && (key = read_key(source));
	     is_first = false) {
		const char *name = json_object_get_string(key);

		if (json_parse(source, &value)) {
			add_member(&batch, name, value);
		} else {
			flush(&batch);
			if (outcome && span_is(span_of(name), "nftables"))
				refuse_nftables(source->parser);
			read_large(record, name, NULL);
		}
		json_object_put(key);
	}
	flush(&batch);
	json_object_put(record->object);
}

static void read_large(const struct json_record *up, const char *key, struct outcome *outcome)
{
	struct json_source *source = &up->walk->source;
	int opener = json_peek(source);
	struct json_record record;

	if (opener == EOF)
		return;
	json_enter(&record, up, key);
	json_advance(source, 1);
	if (record.depth > MAX_DEPTH)
		json_refuse_depth(source);
	else if (opener == '{')
		read_large_object(&record, outcome);
	else
		for (bool is_first = true; has_more(source, ']', is_first); is_first = false)
			read_next(&record, NULL);
	if (key && !record.is_ignored && up->is_chosen)
		json_take_text(&record, span_of(key));
	json_leave(&record);
}

static void read_next(const struct json_record *up, struct outcome *outcome)
{
	struct json_source *source = &up->walk->source;
	struct json_object *value;

	if (!json_parse(source, &value)) {
		read_large(up, NULL, outcome);
		return;
	}
	if (outcome && json_object_is_type(value, json_type_object))
		read_outcome(source->parser, value, outcome);
	json_read_value(up, NULL, value);
	json_object_put(value);
}
/* NOLINTEND(misc-no-recursion) */

/* Between documents there may be what joining and pasting files leaves: a
 * comment, a Markdown fence, a byte-order mark, or the end of a DOS file.
 */
static bool find_document(struct json_source *source)
{
	struct parser *parser = source->parser;
	struct span line;
	int next;

	while ((next = json_peek(source)) != EOF) {
		if (next == '{' || next == '[')
			return true;
		if (stream_has_magic(parser->stream, "\xef\xbb\xbf", 3)) {
			json_advance(source, 3);
		} else if (next == '\x1a' || next == '\x1e') {
			json_advance(source, 1);
		} else if (!parser_line(parser, &line) || is_comment(span_trim(line))) {
			source->line++;
		} else {
			refuse(parser->origin,
			       "the JSON is broken on line %" PRIu64
			       ", which is no object or array; correct it",
			       source->line);
		}
	}
	return false;
}

static void check_keys(struct parser *parser, const struct json_walk *walk)
{
	if (walk->has_unchosen && !walk->has_column)
		refuse(parser->origin,
		       "it has no key \"%s\", but addresses under others; check --column",
		       parser->options->column);
	if (*walk->other_party && *walk->ordinary)
		refuse(parser->origin,
		       "it has addresses under several keys (\"%s\", \"%s\"), and one names a destination or a bystander; pick one with --column KEY",
		       walk->ordinary, walk->other_party);
	if (*walk->joined[0] && !parser->origin->refused && !parser->options->column)
		notice("%s: joined the addresses under several keys (\"%s\", \"%s\"); --column KEY picks one",
		       parser->origin->name, walk->joined[0], walk->joined[1]);
}

static void read_json(struct parser *parser, const struct preview *preview __always_unused)
{
	struct json_walk walk = { .source = { .parser = parser,
					      .tokener = json_tokener_new_ex(MAX_DEPTH + 1),
					      .line = parser->line + 1 } };
	const struct json_record top = { .walk = &walk,
					 .key = "",
					 .is_chosen = !parser->options->column };
	struct outcome outcome = { 0 };
	uint64_t documents = 0;

	or_exit(walk.source.tokener ? 0 : -ENOMEM);
	for (; find_document(&walk.source); documents++)
		read_next(&top, &outcome);
	json_tokener_free(walk.source.tokener);
	/* In JSON Lines, such a status is that of one record. A complaint may name the caller. */
	if (documents == 1 && (outcome.failed || (outcome.complains && parser->nr_read <= 2)))
		refuse_error(parser, span_of(*outcome.message ? outcome.message : "failed"));
	check_keys(parser, &walk);
}

const struct format json_format = {
	.name = "json",
	.takes_column = true,
	.takes_where = true,
	.is_structured = true,
	.detect = detect,
	.read = read_json,
};
