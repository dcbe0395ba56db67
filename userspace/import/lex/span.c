// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/lex/span.h"

struct span span_of(const char *string)
{
	return (struct span){ string, string + strlen(string) };
}

struct span span_trim(struct span span)
{
	span.p = skip_while(span, is_blank);
	while (span.p < span.end && is_blank(span.end[-1]))
		span.end--;
	return span;
}

const char *span_find(struct span span, char c)
{
	while (span.p < span.end && *span.p != c)
		span.p++;
	return span.p;
}

bool span_has(struct span span, char c)
{
	return span_find(span, c) < span.end;
}

bool span_has_alnum(struct span span)
{
	for (; span.p < span.end; span.p++)
		if (is_digit(*span.p) || is_letter(*span.p) || *span.p & 0x80)
			return true;
	return false;
}

static bool same_letter(char a, char b)
{
	return a == b || (is_letter(a) && (a ^ b) == 0x20);
}

bool span_equal(struct span a, struct span b)
{
	if (span_len(a) != span_len(b))
		return false;
	for (; a.p < a.end; a.p++, b.p++)
		if (!same_letter(*a.p, *b.p))
			return false;
	return true;
}

/* Returns the length of what @span and @string begin with alike. */
static size_t common_length(struct span span, const char *string)
{
	size_t i = 0;

	while (string[i] && same_letter(string[i], span_at(span, i)))
		i++;
	return i;
}

bool span_is(struct span span, const char *string)
{
	size_t len = common_length(span, string);

	return !string[len] && len == span_len(span);
}

bool span_starts(struct span span, const char *string)
{
	return !string[common_length(span, string)];
}

static bool contains(struct span span, struct span part)
{
	for (; span_len(span) >= span_len(part); span.p++)
		if (span_equal((struct span){ span.p, span.p + span_len(part) }, part))
			return true;
	return false;
}

bool span_contains(struct span span, const char *string)
{
	return contains(span, span_of(string));
}

static struct span next_in_list(const char **list)
{
	struct span word = { *list, *list };

	while (*word.end && *word.end != ' ')
		word.end++;
	*list = word.end + (*word.end == ' ');
	return word;
}

bool span_in(struct span span, const char *list)
{
	while (*list)
		if (span_equal(span, next_in_list(&list)))
			return true;
	return false;
}

bool span_contains_any(struct span span, const char *list)
{
	while (*list)
		if (contains(span, next_in_list(&list)))
			return true;
	return false;
}

long long span_number(struct span span)
{
	long long value = 0;

	if (!span_len(span) || span_len(span) > 18 || skip_while(span, is_digit) != span.end)
		return -1;
	for (; span.p < span.end; span.p++)
		value = value * 10 + (*span.p - '0');
	return value;
}

struct span span_cut(struct span *rest, char delimiter)
{
	struct span field = { rest->p, span_find(*rest, delimiter) };

	rest->p = field.end + (field.end < rest->end);
	return span_trim(field);
}

struct span span_cut_word(struct span *rest)
{
	const char *start = skip_while(*rest, is_blank);

	for (rest->p = start; rest->p < rest->end && !is_blank(*rest->p);)
		rest->p++;
	return (struct span){ start, rest->p };
}
