// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/list.h"
#include "lib/util.h"

const char *list_name_check(const char *name)
{
	if (!isalnum((unsigned char)*name))
		return "a list's name starts with a letter or a digit";
	if (strlen(name) > BLOOMNF_MAX_NAME_LEN)
		return "a list's name has at most 63 characters";
	for (; *name; name++)
		if (!isalnum((unsigned char)*name) && !strchr("_.-", *name))
			return "a list's name has only letters, digits, '_', '.' and '-'";
	return NULL;
}

const char *comment_check(const char *comment)
{
	return strlen(comment) > BLOOMNF_MAX_COMMENT_LEN ? "a comment has at most 255 bytes" : NULL;
}

struct comment {
	struct comment *next;
	char text[];
};

int entries_comment(struct entries *entries, size_t first, const char *comment)
{
	if (!comment || !*comment)
		return 0;
	if (!entries->comments || strcmp(entries->comments->text, comment) != 0) {
		size_t size = strlen(comment) + 1;
		struct comment *copy = malloc(sizeof(*copy) + size);

		if (!copy)
			return -ENOMEM;
		memcpy(copy->text, comment, size);
		copy->next = entries->comments;
		entries->comments = copy;
	}
	for (size_t i = first; i < entries->count; i++)
		entries->at[i].comment = entries->comments->text;
	return 0;
}

int entries_append(struct entries *entries, const struct entry *entry)
{
	if (entries->count == entries->capacity) {
		size_t capacity = entries->capacity * 2 + 16;
		struct entry *at = reallocarray(entries->at, capacity, sizeof(*at));

		if (!at)
			return -ENOMEM;
		entries->at = at;
		entries->capacity = capacity;
	}
	entries->at[entries->count] = *entry;
	entries->at[entries->count++].comment = NULL;
	return entries_comment(entries, entries->count - 1, entry->comment);
}

struct cover {
	struct entries *entries;
	uint64_t timeout_ms;
};

static int append_prefix(const struct range *prefix, void *arg)
{
	struct cover *cover = arg;

	return entries_append(cover->entries, &(struct entry){ .prefix = *prefix,
							       .timeout_ms = cover->timeout_ms });
}

int entries_add(struct entries *entries, const struct range *range, uint64_t timeout_ms)
{
	return range_cover(range, append_prefix, &(struct cover){ entries, timeout_ms });
}

size_t entries_age(struct entries *entries, uint64_t ms)
{
	size_t before = entries->count;

	entries->count = 0;
	for (size_t i = 0; i < before; i++) {
		struct entry entry = entries->at[i];

		if (entry.timeout_ms <= ms)
			continue;
		if (entry.timeout_ms != FOREVER)
			entry.timeout_ms -= ms;
		entries->at[entries->count++] = entry;
	}
	return before - entries->count;
}

void entries_free(struct entries *entries)
{
	while (entries->comments) {
		struct comment *next = entries->comments->next;

		free(entries->comments);
		entries->comments = next;
	}
	free(entries->at);
	*entries = (struct entries){ 0 };
}

void contents_free(struct contents *contents)
{
	addrset_free(&contents->loaded);
	entries_free(&contents->added);
}

bool decimal_parse(const char *text, uint64_t max, uint64_t *value)
{
	*value = 0;
	do {
		if (!isdigit((unsigned char)*text) || __builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *text - '0', value))
			return false;
	} while (*++text);
	return *value <= max;
}
