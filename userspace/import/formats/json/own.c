// SPDX-License-Identifier: GPL-2.0
/* The members of a record that are one entry each. Several often describe one entry together. */
#include "import/formats/json/walk.h"

#define MAX_OWN_ENTRIES 8

struct member {
	const char *key;
	struct heading heading;
	struct word word;
	char text[JSON_STRING_MAX];
	bool is_void;
};

struct members {
	struct member at[MAX_OWN_ENTRIES];
	unsigned int count;
};

/* "--column low-high" names the ends of a range. */
static struct heading member_heading(const struct json_node *node, const char *key)
{
	struct span last = span_of(json_parser(node)->options->column ?: "");
	struct span first = span_cut(&last, '-');
	struct heading heading = heading_of(span_of(key));

	if (span_len(last) && (span_is(first, key) || span_is(last, key)))
		heading.role = span_is(first, key) ? HEADS_FIRST : HEADS_LAST;
	return heading;
}

bool json_is_own(const struct json_node *node, const char *key, struct json_object *value,
		 char copy[JSON_STRING_MAX], struct word *word)
{
	struct heading heading;

	if (!json_object_is_type(value, json_type_string) || json_scan(span_of(key), copy, word) ||
	    !json_scan(json_text(value), copy, word))
		return false;
	if (!node->is_chosen)
		return json_is_chosen(node, key);
	heading = heading_of(span_of(key));
	return node->in_record && heading.role != HEADS_NOTE && !heading.flag;
}

static bool is_mask(const struct member *member)
{
	return member->heading.role == HEADS_MASK && !span_has(member->word.text, '/') &&
	       (resembles_mask(member->word.text) || span_contains(span_of(member->key), "mask"));
}

static void take(struct json_node *node, const struct member *member)
{
	json_claim(node, member->key, json_take(node, &member->word), false);
}

static void collect(struct json_node *node, struct members *members)
{
	json_object_object_foreach(node->object, key, value) {
		struct member *member = &members->at[members->count];

		if (!json_is_own(node, key, value, member->text, &member->word))
			continue;
		member->key = key;
		member->heading = member_heading(node, key);
		member->is_void = false;
		if (is_mask(member))
			continue;
		if (member->word.kind != WORD_ENTRY || members->count == MAX_OWN_ENTRIES - 1)
			take(node, member);
		else
			members->count++;
	}
}

static struct member *find(struct members *members, enum role role)
{
	for (unsigned int i = 0; i < members->count; i++)
		if (members->at[i].heading.role == role)
			return &members->at[i];
	return NULL;
}

static void join_ends(struct members *members)
{
	struct member *first = find(members, HEADS_FIRST), *last = find(members, HEADS_LAST);

	if (!first || !last)
		return;
	entry_from_ends(first->word.text, last->word.text, &first->word);
	last->is_void = true;
}

static void apply_mask(const struct json_node *node, struct members *members)
{
	struct span mask = span_of(""), length = mask;
	bool is_packet = false;

	json_object_object_foreach(node->object, key, value) {
		enum role role = heading_of(span_of(key)).role;

		is_packet |= role == HEADS_PROTOCOL;
		if (role == HEADS_MASK && mask_length(json_text(value)) >= 0)
			mask = json_text(value);
		else if (role == HEADS_LENGTH)
			length = json_text(value);
	}
	for (unsigned int i = 0; i < members->count; i++)
		if (span_len(mask) && members->count == 1)
			record_apply_mask(json_parser(node), &members->at[i].word, mask);
		else
			entry_apply_mask(&members->at[i].word,
					 span_len(mask) || is_packet ? mask : length);
}

static bool holds(const struct range *outer, const struct range *inner)
{
	return outer->family == inner->family && u128_cmp(outer->first, inner->first) <= 0 &&
	       u128_cmp(outer->last, inner->last) >= 0;
}

/* The same range again, or a network's own first or last address. */
static bool restates(const struct range *part, const struct range *whole)
{
	return !range_cmp(part, whole) ||
	       (holds(whole, part) && !u128_cmp(part->first, part->last) &&
		(!u128_cmp(part->first, whole->first) || !u128_cmp(part->last, whole->last)));
}

static void void_restatements(struct members *members)
{
	for (struct member *a = members->at; a < members->at + members->count; a++)
		for (struct member *b = members->at; b < members->at + members->count; b++)
			a->is_void |= a != b && !b->is_void && b->word.kind == WORD_ENTRY &&
				      restates(&a->word.range, &b->word.range);
}

/* As the allocation around a prefix does, or the route to a host. */
static bool surrounds_entry(const struct json_node *node, const struct members *members,
			    const struct member *outer)
{
	for (const struct member *inner = members->at; inner < members->at + members->count;
	     inner++)
		if (inner != outer && !inner->is_void && inner->heading.is_plain &&
		    holds(&outer->word.range, &inner->word.range))
			return true;
	return node->entry && holds(&outer->word.range, node->entry);
}

void json_read_own_entries(struct json_node *node)
{
	const struct range *entry = node->entry;
	struct members members;

	members.count = 0;
	collect(node, &members);
	if (!members.count)
		return;
	join_ends(&members);
	apply_mask(node, &members);
	void_restatements(&members);
	for (const struct member *member = members.at; member < members.at + members.count;
	     member++) {
		bool is_entry = member->word.kind == WORD_ENTRY;

		if (member->is_void)
			continue;
		if (is_entry && surrounds_entry(node, &members, member)) {
			json_parser(node)->left_out[LEFT_SURROUNDING] +=
				!node->entry || range_cmp(node->entry, &member->word.range);
			continue;
		}
		take(node, member);
		if (is_entry) {
			node->own_entry = member->word.range;
			entry = &node->own_entry;
		}
	}
	node->entry = entry;
}
