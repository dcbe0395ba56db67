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
	return (span_len(span) ? memchr(span.p, c, span_len(span)) : NULL) ?: span.end;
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

bool span_equal(struct span a, struct span b)
{
	return span_len(a) == span_len(b) && (!span_len(a) || !strncasecmp(a.p, b.p, span_len(a)));
}

bool span_is(struct span span, const char *string)
{
	return span_equal(span, span_of(string));
}

bool span_starts(struct span span, const char *string)
{
	if (*string && (span_at(span, 0) | 0x20) != (*string | 0x20))
		return false;
	return span_len(span) >= strlen(string) && !strncasecmp(span.p, string, strlen(string));
}

static bool contains(struct span span, struct span part)
{
	for (; span_len(span) >= span_len(part); span.p++)
		if ((*span.p | 0x20) == (*part.p | 0x20) &&
		    span_equal((struct span){ span.p, span.p + span_len(part) }, part))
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
	int first = span_at(span, 0) | 0x20;

	while (*list) {
		struct span word = next_in_list(&list);

		if ((*word.p | 0x20) == first && span_equal(span, word))
			return true;
	}
	return false;
}

bool span_contains_any(struct span span, const char *list)
{
	while (*list)
		if (contains(span, next_in_list(&list)))
			return true;
	return false;
}

bool span_is_upper_case(struct span span)
{
	for (; span.p < span.end; span.p++)
		if (*span.p >= 'a' && *span.p <= 'z')
			return false;
	return true;
}

void span_copy(struct span span, char *to, size_t size)
{
	size_t len = span_len(span) < size ? span_len(span) : size - 1;

	if (len)
		memcpy(to, span.p, len);
	to[len] = '\0';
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

struct span span_first_word(struct span span)
{
	return span_cut_word(&span);
}
