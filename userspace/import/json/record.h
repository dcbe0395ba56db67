/* SPDX-License-Identifier: GPL-2.0 */
/* What the objects and arrays of a JSON document say. Each is a record. */
#ifndef BLOOMNF_JSON_RECORD_H
#define BLOOMNF_JSON_RECORD_H

#include "import/json/source.h"

#define JSON_KEY_SIZE 40
/* Of the members of one object, so many can describe one entry together. */
#define MAX_OWN_ENTRIES 8

/* Of the whole file. */
struct json_walk {
	struct json_source source;
	bool has_column, has_unchosen; /* the key of --column, and addresses outside it */
	/* The first key that gave an address, the first such that names a destination or
	 * the like, and the first two that gave different ones in one object.
	 */
	char ordinary[JSON_KEY_SIZE], other_party[JSON_KEY_SIZE], joined[2][JSON_KEY_SIZE];
};

struct json_record {
	struct json_walk *walk;
	const struct json_record *up; /* NULL above the document */
	const char *key; /* the nearest above it */
	/* An object's members; of a large one, those read last. NULL in an array. */
	struct json_object *object;
	unsigned int depth;

	bool is_chosen; /* by --column, if that is given */
	bool is_ignored;
	const char *other_party; /* the key above it that names one, or NULL */
	unsigned int met; /* the conditions of --where, here or above */
	enum verdict verdict;
	struct mark start;
	uint64_t unpicked_before;

	struct range own[MAX_OWN_ENTRIES]; /* what its members list directly */
	unsigned int nr_own;
};

/* Reads a tree that stands in @up, under @key or in an array. */
void json_read_value(const struct json_record *up, const char *key, struct json_object *value);

/* The same in steps, for what is too large for a tree. */
void json_enter(struct json_record *record, const struct json_record *up, const char *key);
void json_read_members(struct json_record *record, struct json_object *object);
void json_leave(struct json_record *record);

/* The text of a string, a number or a boolean; otherwise nothing. */
struct span json_text(struct json_object *value);
struct span json_field(struct json_object *object, const char *key);
bool json_has(struct json_object *object, const char *key);

/* Adds @word unless --where leaves the record out. */
void json_take(const struct json_record *record, const struct word *word);
/* The same for a string that is wholly an entry. Returns whether it is. */
bool json_take_text(const struct json_record *record, struct span text);
/* Points the parser's messages at @text, if any can follow. */
void json_point_at(const struct json_record *record, const struct word *word);

/* Reads the strings among the record's members; the others are left. */
void json_read_own_entries(struct json_record *record);
/* @copy holds the text of @word. */
#define JSON_STRING_MAX 160
bool json_scan(struct span text, char copy[JSON_STRING_MAX], struct word *word);
/* Whether the value under @key has a meaning that the record's own entries lack. */
bool json_key_stands_apart(const struct json_record *record, const char *key);

#endif
