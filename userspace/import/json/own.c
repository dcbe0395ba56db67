// SPDX-License-Identifier: GPL-2.0
/* The entries among the members of one object, which often describe one entry together. */
#include <stdio.h>

#include "import/json/record.h"
#include "import/lex/heading.h"

struct member {
	const char *key;
	enum heading heading;
	struct word word;
	char text[JSON_STRING_MAX];
	bool is_void, is_joined;
};

struct members {
	struct member at[MAX_OWN_ENTRIES];
	unsigned int count;
};

static bool is_mask(struct span key, struct span value)
{
	return heading_of(key) == HEADS_MASK &&
	       (resembles_mask(value) || span_contains(key, "mask")) && !span_has(value, '/');
}

static void take(struct json_record *record, const struct member *member)
{
	const char *key = record->key;

	record->key = member->key;
	json_take(record, &member->word);
	record->key = key;
}

static void collect(struct json_record *record, struct members *members)
{
	struct member found;

	json_object_object_foreach(record->object, key, value) {
		struct member *member = members->count < MAX_OWN_ENTRIES ?
						&members->at[members->count] :
						&found;

		*member = (struct member){ .key = key };
		if (!json_object_is_type(value, json_type_string) ||
		    json_scan(span_of(key), member->text, &member->word) ||
		    !json_scan(json_text(value), member->text, &member->word) ||
		    json_key_stands_apart(record, key) || is_mask(span_of(key), json_text(value)))
			continue;
		member->heading = heading_of(span_of(key));
		if (member == &found || member->word.kind != WORD_ENTRY)
			take(record, member);
		else
			members->count++;
	}
}

static struct member *find(struct members *members, enum heading heading)
{
	for (unsigned int i = 0; i < members->count; i++)
		if (members->at[i].heading == heading)
			return &members->at[i];
	return NULL;
}

static void join_ends(struct members *members)
{
	struct member *first = find(members, HEADS_FIRST), *last = find(members, HEADS_LAST);

	if (!first || !last)
		return;
	entry_from_ends(first->word.text, last->word.text, &first->word);
	first->is_joined = true;
	last->is_void = true;
}

static void apply_mask(const struct json_record *record, struct members *members)
{
	struct span mask = span_of(""), length = mask;
	bool is_packet = false;

	json_object_object_foreach(record->object, key, value) {
		enum heading heading = heading_of(span_of(key));

		is_packet |= heading == HEADS_PACKET;
		if (heading == HEADS_MASK && mask_length(json_text(value)) >= 0)
			mask = json_text(value);
		else if (heading == HEADS_LENGTH)
			length = json_text(value);
	}
	for (unsigned int i = 0; i < members->count; i++)
		entry_apply_mask(&members->at[i].word, span_len(mask) || is_packet ? mask : length);
}

static bool surrounds(const struct range *outer, const struct range *inner)
{
	int low = u128_cmp(outer->first, inner->first), high = u128_cmp(outer->last, inner->last);

	return outer->family == inner->family && low <= 0 && high >= 0 && (low || high);
}

/* A network's own first and last address are no entries inside it. */
static bool is_edge(const struct range *outer, const struct range *inner)
{
	return !u128_cmp(inner->first, inner->last) &&
	       (!u128_cmp(inner->first, outer->first) || !u128_cmp(inner->last, outer->last));
}

/* As the allocation around a prefix does, or the route to a host. */
static bool surrounds_another(const struct json_record *record, const struct members *members,
			      const struct range *range)
{
	for (unsigned int i = 0; i < members->count; i++) {
		const struct member *other = &members->at[i];

		if (!other->is_void && !other->is_joined && surrounds(range, &other->word.range) &&
		    !is_edge(range, &other->word.range))
			return true;
	}
	for (record = record->up; record->object; record = record->up)
		for (unsigned int i = 0; i < record->nr_own; i++)
			if (surrounds(range, &record->own[i]))
				return true;
	return false;
}

static void note_joined(struct json_record *record, const struct member *a, const struct member *b)
{
	char(*joined)[JSON_KEY_SIZE] = record->walk->joined;

	if (*joined[0] || a->word.range.family != b->word.range.family ||
	    range_overlaps(&a->word.range, &b->word.range))
		return;
	snprintf(joined[0], JSON_KEY_SIZE, "%s", a->key);
	snprintf(joined[1], JSON_KEY_SIZE, "%s", b->key);
}

void json_read_own_entries(struct json_record *record)
{
	struct parser *parser = record->walk->source.parser;
	const struct member *previous = NULL;
	struct members members;

	members.count = 0;
	record->nr_own = 0;
	collect(record, &members);
	if (!members.count)
		return;
	join_ends(&members);
	apply_mask(record, &members);
	for (unsigned int i = 0; i < members.count; i++) {
		const struct member *member = &members.at[i];
		bool is_entry = member->word.kind == WORD_ENTRY;

		if (member->is_void)
			continue;
		if (is_entry && surrounds_another(record, &members, &member->word.range)) {
			parser->left_out[LEFT_SURROUNDING]++;
			continue;
		}
		take(record, member);
		if (!is_entry)
			continue;
		if (previous)
			note_joined(record, previous, member);
		previous = member;
		record->own[record->nr_own++] = member->word.range;
	}
}
