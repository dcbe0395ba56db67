/* SPDX-License-Identifier: GPL-2.0 */
/* Going through the objects and arrays of a JSON document, to the collection of its entries. */
#ifndef BLOOMNF_JSON_WALK_H
#define BLOOMNF_JSON_WALK_H

#include "import/formats/json/source.h"
#include "import/parser/record.h"

#define JSON_KEY_SIZE 40
/* Of a string that is one entry. */
#define JSON_STRING_MAX 160

struct json_node;
/* Reads an object of a known kind of document. Returns false if it only holds others. */
typedef bool json_dialect_fn(const struct json_node *node, void *state);

/* Of the whole file. */
struct json_walk {
	struct json_source source;
	json_dialect_fn *dialect; /* if there is one, nothing else lists anything */
	void *state;
	struct verdicts verdicts;
	uint64_t nr_taken; /* addresses, listed or not */
	uint64_t nr_objects, nr_failures; /* at the top */
	bool has_collection, has_column;
	char stray_key[JSON_KEY_SIZE]; /* the first with an address that is no entry */
	struct lengths lengths; /* in rows such as ["192.0.2.0", 24] */
};

/* The member of an object that gave the addresses of one family. */
struct json_claim {
	char key[JSON_KEY_SIZE];
	bool is_made, is_plain_collection;
};

/* A value, and what those around it say of it. */
struct json_node {
	struct json_walk *walk;
	const struct json_node *up; /* NULL above the document */
	const char *key; /* the nearest above it */
	unsigned int depth;
	bool is_chosen; /* by --column, if that is given */
	bool is_element; /* of an array, or a line of JSON Lines */
	bool in_record; /* in such an element; any other address is metadata */
	bool is_described; /* its key is the entry, and it lists nothing more */
	struct record record;
	const struct range *entry; /* of the record around it */
	uint64_t taken_before;
	unsigned int families; /* a bit for each that it has given */

	/* An object's members; of a large one, those read last. */
	struct json_object *object;
	struct json_claim claims[NR_FAMILIES];
	struct range own_entry;

	/* An array's elements that gave addresses, and the others. */
	uint64_t nr_giving, nr_empty;
};

/* Reads a tree that stands in @up, under @key or else as an element. */
void json_read_value(struct json_node *up, const char *key, struct json_object *value);
/* The same in steps, for what is too large for a tree. */
void json_enter(struct json_node *node, const struct json_node *up, const char *key, bool is_array);
void json_read_members(struct json_node *node, struct json_object *object);
void json_leave(struct json_node *node, struct json_node *up, const char *key);

/* Notes that the member @key of @node gave addresses, and refuses a second that does. */
void json_claim(struct json_node *node, const char *key, unsigned int families, bool is_collection);
/* Whether --column, if given, picks the member @key. */
bool json_is_chosen(const struct json_node *node, const char *key);
/* Reads the members of a record that are one entry each; see own.c. */
void json_read_own_entries(struct json_node *node);
/* Whether the member is one for that. @copy holds the text of @word. */
bool json_is_own(const struct json_node *node, const char *key, struct json_object *value,
		 char copy[JSON_STRING_MAX], struct word *word);
/* Applies --where and the verdicts among the members of an object; see fields.c. */
void json_read_fields(struct json_node *node);

/* The rest is in value.c. */

static inline struct parser *json_parser(const struct json_node *node)
{
	return node->walk->source.parser;
}

bool json_is_container(struct json_object *value);
/* The text of a string, a number or a boolean; otherwise nothing. */
struct span json_text(struct json_object *value);
struct span json_field(struct json_object *object, const char *key);
bool json_has(struct json_object *object, const char *key);
/* Whether @text is wholly one entry. @copy holds the text of @word. */
bool json_scan(struct span text, char copy[JSON_STRING_MAX], struct word *word);
/* Points the parser's messages at @word, if any can follow. */
void json_point_at(const struct json_node *node, const struct word *word);
/* These take one entry, or a string of entries and nothing else, as the record says. They
 * return a bit for each family that it has, and one more for a malformed value.
 */
unsigned int json_take(const struct json_node *node, const struct word *word);
unsigned int json_take_text(const struct json_node *node, struct span text);

#endif
