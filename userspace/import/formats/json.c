// SPDX-License-Identifier: GPL-2.0
/* JSON and JSON Lines: every string that is wholly an entry, wherever it stands. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "import/format.h"
#include "import/lex/fold.h"
#include "import/lex/heading.h"
#include "import/lex/keyword.h"

#define STRING_MAX 160

/* What the latest key of an object says about its value. */
enum role { ORDINARY, CHOSEN, IGNORED, ALLOWED, ACTION, DISABLED, ERROR, STATUS };

/* The keys of one object that gave addresses of one family. */
struct givers {
	bool any;
	uint64_t count, latest;
	char names[128];
};

struct level {
	enum role role;
	uint64_t nr_keys;
	struct givers givers[NR_FAMILIES];
	bool allows;
	struct mark start;

	/* One entry may be spread over the members of an object. */
	struct span key; /* in @key_text */
	char key_text[32];
	unsigned int nr_entries;
	struct range entry, first, last;
	bool has_first, has_last;
	char mask[sizeof("255.255.255.255")];
};

struct json {
	struct parser *parser;
	yajl_handle yajl;
	struct level levels[MAX_JSON_DEPTH + 1];
	unsigned int depth;
	uint64_t nr_documents;
	struct givers joined; /* of the first object that has several */
	bool failed; /* a document says so of itself */
	const char *counted; /* line ends before this are in parser->line */
	size_t silence; /* bytes since the last token */
};

static bool is_space(char c)
{
	return is_blank(c) || c == '\n' || c == '\r';
}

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

static void count_lines(struct json *json, const char *until)
{
	for (; json->counted < until; json->counted++)
		json->parser->line += json->counted[0] == '\n' ||
				      (json->counted[0] == '\r' && json->counted[1] != '\n');
}

static void locate(struct json *json)
{
	struct stream *stream = json->parser->stream;
	size_t consumed = yajl_get_bytes_consumed(json->yajl);

	count_lines(json, consumed < stream_unread(stream) ? stream->pos + consumed : stream->end);
}

static bool is_under(const struct json *json, enum role role)
{
	for (unsigned int i = 1; i <= json->depth; i++)
		if (json->levels[i].role == role)
			return true;
	return false;
}

static bool is_wanted(const struct json *json)
{
	return !is_under(json, IGNORED) &&
	       (!json->parser->options->column || is_under(json, CHOSEN));
}

/* Notes that the latest key, or an array's element, gave an address. A range counts once. */
static void credit_key(struct level *level, enum family family)
{
	struct givers *givers = &level->givers[family];
	size_t len = strlen(givers->names);

	givers->any = true;
	if (!span_len(level->key) || givers->latest == level->nr_keys ||
	    heading_of(level->key) == HEADS_LAST)
		return;
	givers->latest = level->nr_keys;
	snprintf(givers->names + len, sizeof(givers->names) - len, "%s\"%.*s\"", len ? ", " : "",
		 SPAN_ARGS(level->key));
	givers->count++;
}

/* One key for each family is an ordinary list; more may be a source and its victim. */
static void pass_credit_up(struct json *json, const struct level *closed)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		if (closed->givers[family].count > 1 && !json->joined.count)
			json->joined = closed->givers[family];
		if (closed->givers[family].any)
			credit_key(&json->levels[json->depth], family);
	}
}

static bool keep_mask(struct level *level, struct span text)
{
	if (!resembles_mask(text) || heading_of(level->key) != HEADS_MASK)
		return false;
	snprintf(level->mask, sizeof(level->mask), "%.*s", SPAN_ARGS(text));
	return true;
}

static void keep_entry(struct level *level, const struct range *entry)
{
	enum heading heading = heading_of(level->key);

	credit_key(level, entry->family);
	level->nr_entries++;
	level->entry = *entry;
	if (heading == HEADS_FIRST) {
		level->first = *entry;
		level->has_first = true;
	} else if (heading == HEADS_LAST) {
		level->last = *entry;
		level->has_last = true;
	}
}

/* The ends cannot be taken back without whatever else the object holds. */
static void skip_reversed(struct json *json, const struct level *level)
{
	char text[RANGE_TEXT_SIZE];

	range_format(&level->first, text);
	parser_rewind(json->parser, &level->start);
	parser_skip(json->parser, span_of(text), "the range ends before it starts");
}

static void join_members(struct json *json, const struct level *level)
{
	struct range range = { level->first.family, level->first.first, level->last.last };

	if (level->has_first && level->has_last) {
		if (level->last.family == range.family && u128_cmp(range.first, range.last) <= 0)
			parser_join(json->parser, &range, 2);
		else
			skip_reversed(json, level);
	} else if (level->nr_entries == 1 && level->mask[0] &&
		   entry_from_mask(&level->entry, span_of(level->mask), &range)) {
		parser_join(json->parser, &range, 1);
	}
}

/* MISP writes ADDRESS|PORT. */
static struct span cut_port(struct span text)
{
	struct span port = text, address = span_cut(&port, '|');

	return span_number(port) >= 0 ? address : text;
}

/* Returns whether @text was taken as a value. */
static bool read_string(struct json *json, struct span text)
{
	struct parser *parser = json->parser;
	size_t len = span_len(text);
	char copy[STRING_MAX];
	struct word word;

	if (len > sizeof(copy))
		return false;
	for (size_t i = 0; i < len; i++)
		copy[i] = (char)(is_space(text.p[i]) ? ' ' : text.p[i]);
	if (!entry_whole(cut_port(fold(copy, len)), &word) || !is_wanted(json))
		return false;
	if (is_under(json, ALLOWED)) {
		parser->opposites++;
		return false;
	}
	locate(json);
	/* The whole document may be one line, so each value counts as one. */
	parser->tally.last_skipped_line = 0;
	parser_take(parser, &word);
	if (word.kind == WORD_ENTRY && !word.wildcard)
		keep_entry(&json->levels[json->depth], &word.range);
	return true;
}

/* What a string or a boolean says about the object that it is in. */
static void read_flag(struct json *json, struct span text)
{
	struct level *level = &json->levels[json->depth];

	if (level->role == ACTION)
		level->allows |= keyword_of(text) == KEY_ALLOW;
	else if (level->role == DISABLED)
		level->allows |= span_in(text, "true yes");
	else if (level->role == STATUS)
		json->failed |= span_in(text, "false error fail failed");
}

/* Every token passes here. Callbacks return 0 to stop yajl. */
static int saw_token(struct json *json, bool substantial, struct span text)
{
	json->silence = 0;
	if (!substantial || json->levels[1].role != ERROR)
		return 1;
	refuse(json->parser->origin,
	       "it is a JSON error message (\"%.*s\"), not an address list; check the URL and any key or quota",
	       SPAN_ARGS(text));
	return 0;
}

static int on_null(void *json)
{
	return saw_token(json, false, span_of(""));
}

static int on_boolean(void *json, int value)
{
	struct span text = span_of(value ? "true" : "false");

	read_flag(json, text);
	return saw_token(json, value, text);
}

static int on_number(void *arg, const char *digits, size_t len)
{
	struct span text = { digits, digits + len };
	struct json *json = arg;

	keep_mask(&json->levels[json->depth], text);
	return saw_token(json, span_number(text) != 0, text);
}

static int on_string(void *arg, const unsigned char *string, size_t len)
{
	struct span text = { (const char *)string, (const char *)string + len };
	struct json *json = arg;

	read_flag(json, text);
	if (!keep_mask(&json->levels[json->depth], text))
		read_string(json, text);
	return saw_token(json, len, text);
}

static enum role role_of(const struct json *json, struct span key)
{
	const char *column = json->parser->options->column;

	if (json->depth == 1 && span_in(key, "error errors"))
		return ERROR;
	if (json->depth == 1 && span_in(key, "success status"))
		return STATUS;
	if (column && span_is(key, column))
		return CHOSEN;
	if (span_in(key, "comment comments version"))
		return IGNORED;
	if (heads_allowed(key))
		return ALLOWED;
	if (span_is(key, "disabled"))
		return DISABLED;
	return span_is(key, "action") ? ACTION : ORDINARY;
}

static int on_key(void *arg, const unsigned char *string, size_t len)
{
	struct span key = { (const char *)string, (const char *)string + len };
	struct json *json = arg;
	struct level *level = &json->levels[json->depth];
	size_t kept = len <= sizeof(level->key_text) ? len : 0;

	/* It has its own ways to write prefixes and ranges, and may hold an allow list. */
	if (json->depth == 1 && span_is(key, "nftables")) {
		refuse(json->parser->origin, "it is nftables' JSON; list the set without -j");
		return 0;
	}
	level->role = role_of(json, key);
	level->nr_keys++;
	/* A key that is an address names no field. */
	level->key = span_of("");
	if (!read_string(json, key)) {
		memcpy(level->key_text, string, kept);
		level->key = (struct span){ level->key_text, level->key_text + kept };
	}
	return saw_token(json, false, key);
}

static int on_open(void *arg)
{
	struct json *json = arg;

	if (json->depth == MAX_JSON_DEPTH) {
		refuse(json->parser->origin,
		       "the JSON is nested deeper than the limit of %d levels; check the download",
		       MAX_JSON_DEPTH);
		return 0;
	}
	json->nr_documents += !json->depth;
	json->levels[++json->depth] = (struct level){ .start = parser_mark(json->parser) };
	return on_null(json);
}

static int on_close(void *arg)
{
	struct json *json = arg;
	const struct level *level = &json->levels[json->depth--];

	join_members(json, level);
	if (level->allows)
		parser_retract(json->parser, &level->start);
	else
		pass_credit_up(json, level);
	json->levels[json->depth + 1].role = ORDINARY;
	return on_null(json);
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_open,
	.yajl_map_key = on_key,
	.yajl_end_map = on_close,
	.yajl_start_array = on_open,
	.yajl_end_array = on_close,
};

/* What people and Python write most often, of which yajl's message says little. */
static const char *common_mistake(const struct json *json)
{
	const struct stream *stream = json->parser->stream;
	size_t at = yajl_get_bytes_consumed(json->yajl);
	char last;

	if (!at || at > stream_unread(stream))
		return NULL;
	last = stream->pos[--at];
	if (last == '\'')
		return "strings need double quotes";
	if (span_starts((struct span){ stream->pos + at, stream->end }, "NaN") ||
	    span_starts((struct span){ stream->pos + at, stream->end }, "Infinity"))
		return "NaN and Infinity are not JSON";
	while (at && is_space(stream->pos[at - 1]))
		at--;
	if (at && stream->pos[at - 1] == ',' && (last == '}' || last == ']'))
		return "a comma follows the last value";
	return NULL;
}

static int refuse_broken(struct json *json)
{
	unsigned char *error = yajl_get_error(json->yajl, 0, NULL, 0);
	const char *text = common_mistake(json) ?: (char *)error ?: "";

	locate(json);
	refuse(json->parser->origin,
	       "the JSON is broken on line %" PRIu64 " (%.*s); correct it, or download it again",
	       json->parser->line, (int)strcspn(text, "\n"), text);
	yajl_free_error(json->yajl, error);
	return -1;
}

static int start_yajl(struct json *json)
{
	if (json->yajl)
		yajl_free(json->yajl);
	json->yajl = yajl_alloc(&callbacks, NULL, json);
	if (!json->yajl)
		return refuse(json->parser->origin, "out of memory");
	yajl_config(json->yajl, yajl_allow_multiple_values, 1);
	yajl_config(json->yajl, yajl_allow_comments, 1);
	yajl_config(json->yajl, yajl_dont_validate_strings, 1);
	return 0;
}

/* Between documents there may be what joining and pasting files leaves: a
 * comment, a Markdown fence, a byte-order mark, or the end of a DOS file.
 */
static int pass_between_documents(struct json *json)
{
	size_t consumed = yajl_get_bytes_consumed(json->yajl);
	struct parser *parser = json->parser;
	struct stream *stream = parser->stream;
	struct span line;

	if (json->depth || parser->origin->refused || !consumed ||
	    consumed > stream_unread(stream) ||
	    !span_has(span_of("#`\x1a\xef"), stream->pos[consumed - 1]))
		return refuse_broken(json);
	stream->pos += consumed - 1;
	count_lines(json, stream->pos);
	if (stream_has_magic(stream, "\xef\xbb\xbf", 3))
		stream->pos += 3;
	else if (parser_line(parser, &line) && !is_comment(span_trim(line)))
		return refuse(parser->origin, "the JSON is broken on line %" PRIu64 "; correct it",
			      parser->line - 1);
	/* There is no way on after an error, and a new parser wants a document. */
	if (start_yajl(json) || yajl_parse(json->yajl, (const unsigned char *)"null ", 5))
		return -1;
	return stream_unread(stream) ? 0 : parser_refill(parser);
}

static int read_buffer(struct json *json)
{
	struct stream *stream = json->parser->stream;

	json->counted = stream->pos;
	json->silence += stream_unread(stream);
	if (yajl_parse(json->yajl, (unsigned char *)stream->pos, stream_unread(stream))) {
		json->silence = 0;
		return pass_between_documents(json);
	}
	/* yajl holds a whole token in memory. */
	if (json->silence > (size_t)MAX_JSON_TOKEN_MIB << 20)
		return refuse(json->parser->origin,
			      "a JSON value is longer than the limit of %d MiB; check the download",
			      MAX_JSON_TOKEN_MIB);
	count_lines(json, stream->end);
	stream->pos = stream->end;
	return parser_refill(json->parser);
}

static void read_json(struct parser *parser, const struct preview *preview __always_unused)
{
	struct json json = { .parser = parser };

	if (start_yajl(&json))
		return;
	parser->line++;
	while (stream_unread(parser->stream) && !read_buffer(&json))
		;
	json.counted = parser->stream->end;
	if (!parser->origin->refused && (yajl_complete_parse(json.yajl) || json.depth))
		refuse(parser->origin, "the JSON document is truncated; download it again");
	/* In JSON Lines, such a status is that of one record. */
	if (json.failed && json.nr_documents == 1)
		refuse(parser->origin,
		       "it is a JSON error message, not an address list; check the URL and any key or quota");
	if (json.joined.count && !parser->options->column && !parser->origin->refused)
		notice("%s: joined the addresses under several keys (%s); --column KEY picks one",
		       parser->origin->name, json.joined.names);
	if (json.yajl)
		yajl_free(json.yajl);
}

const struct format json_format = {
	.name = "json",
	.takes_column = true,
	.detect = detect,
	.read = read_json,
};
