/* SPDX-License-Identifier: GPL-2.0 */
/* Borrowed text without a terminator. Comparisons ignore ASCII case. */
#ifndef BLOOMNF_SPAN_H
#define BLOOMNF_SPAN_H

#include <stdbool.h>
#include <stddef.h>

struct span {
	const char *p, *end;
};

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SPAN_ARGS(span) (int)(span_len(span) < 64 ? span_len(span) : 64), (span).p

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_hex(char c)
{
	return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_space(char c)
{
	return is_blank(c) || c == '\n' || c == '\r';
}

static inline size_t span_len(struct span span)
{
	return span.end - span.p;
}

/* Gives '\0' past the end. */
static inline char span_at(struct span span, size_t index)
{
	return (char)(index < span_len(span) ? span.p[index] : '\0');
}

static inline char span_last(struct span span)
{
	return span_at(span, span_len(span) - 1);
}

static inline struct span span_from(struct span span, const char *p)
{
	return (struct span){ p, span.end };
}

static inline const char *skip_while(struct span span, bool (*test)(char c))
{
	while (span.p < span.end && test(*span.p))
		span.p++;
	return span.p;
}

struct span span_of(const char *string);
struct span span_trim(struct span span);
/* Returns the first @c, or the end. */
const char *span_find(struct span span, char c);
bool span_has(struct span span, char c);
bool span_has_alnum(struct span span);
bool span_equal(struct span a, struct span b);
bool span_is(struct span span, const char *string);
bool span_starts(struct span span, const char *string);
bool span_contains(struct span span, const char *string);
/* In these two, single spaces part the words of @list. */
bool span_in(struct span span, const char *list);
bool span_contains_any(struct span span, const char *list);
bool span_is_upper_case(struct span span);
/* Copies what fits, and a terminator. */
void span_copy(struct span span, char *to, size_t size);
/* Returns -1 unless @span is one to eighteen digits. */
long long span_number(struct span span);

/* These take the next field off @rest, and trim it. */
struct span span_cut(struct span *rest, char delimiter);
struct span span_cut_word(struct span *rest);
struct span span_first_word(struct span span);

#endif
