// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "import/select/where.h"

/* Enough for every country. */
#define MAX_SHOWN 280
#define SHOWN_SIZE 40

/* The first distinct texts, sorted. */
struct sample {
	char texts[MAX_SHOWN][SHOWN_SIZE];
	size_t count;
	bool more;
};

struct value {
	struct span text;
	bool occurs;
};

struct condition {
	struct span column;
	const char *synonyms;
	bool is_asn, takes_all;
	char comparison; /* '<' or '>' for a bound, or 0 */
	double bound;
	char misfit[SHOWN_SIZE]; /* a value that only begins as a number does */
	struct value *values; /* sorted */
	size_t nr_values, nr_missing;
	struct sample others;
};

struct where {
	struct condition conditions[MAX_CONDITIONS];
	unsigned int count, occurring;
	struct sample columns;
};

static int compare_texts(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

static void sample_add(struct sample *sample, struct span text)
{
	char copy[SHOWN_SIZE];

	if (sample->more || !span_len(text))
		return;
	span_copy(text, copy, sizeof(copy));
	if (bsearch(copy, sample->texts, sample->count, SHOWN_SIZE, compare_texts))
		return;
	sample->more = sample->count == MAX_SHOWN;
	if (sample->more)
		return;
	memcpy(sample->texts[sample->count++], copy, SHOWN_SIZE);
	qsort(sample->texts, sample->count, SHOWN_SIZE, compare_texts);
}

static const char *sample_format(const struct sample *sample, char *text, size_t size)
{
	size_t len = 0, i;

	for (i = 0; i < sample->count && len + SHOWN_SIZE + 16 < size; i++)
		len += sprintf(text + len, "%s%s", i ? ", " : "", sample->texts[i]);
	sprintf(text + len, "%s",
		!i				  ? "none" :
		sample->more || i < sample->count ? " and more" :
						    "");
	return text;
}

static int compare_values(const void *left, const void *right)
{
	struct span a = ((const struct value *)left)->text, b = ((const struct value *)right)->text;

	if (span_len(a) != span_len(b))
		return span_len(a) < span_len(b) ? -1 : 1;
	return span_len(a) ? strncasecmp(a.p, b.p, span_len(a)) : 0;
}

static struct span normalise(const struct condition *condition, struct span value)
{
	if (condition->is_asn && span_starts(value, "AS") && is_digit(span_at(value, 2)))
		value.p += 2;
	return value;
}

static struct value *find_value(const struct condition *condition, struct span text)
{
	const struct value key = { normalise(condition, text), false };

	return bsearch(&key, condition->values, condition->nr_values, sizeof(struct value),
		       compare_values);
}

/* A percentage is a number too. */
static bool parse_number(struct span text, double *number)
{
	char copy[SHOWN_SIZE], *end;

	span_copy(text, copy, sizeof(copy));
	*number = strtod(copy, &end);
	return end > copy && !is_letter(*copy) && !end[*end == '%'];
}

static int fail_syntax(const char *text)
{
	return fail(
		"--where '%s': write COLUMN=VALUE, COLUMN=VALUE,VALUE for either, COLUMN>=NUMBER or COLUMN<=NUMBER",
		text);
}

static int parse_condition(struct condition *condition, const char *text)
{
	struct span rest = span_of(text);

	condition->column = span_cut(&rest, '=');
	if (span_has(span_of("<>!"), span_last(condition->column))) {
		condition->comparison = *--condition->column.end;
		condition->column = span_trim(condition->column);
	}
	condition->takes_all = span_is(span_trim(rest), "*");
	condition->is_asn = span_is(condition->column, "asn");
	condition->synonyms = "";
	if (condition->is_asn)
		condition->synonyms = "as as_number asnumber autonomous_system_number";
	else if (span_is(condition->column, "country"))
		condition->synonyms = "cc country_code countrycode country_iso_code";
	if (!span_len(condition->column) || condition->comparison == '!' ||
	    (condition->comparison && !parse_number(span_trim(rest), &condition->bound)))
		return fail_syntax(text);
	if (condition->comparison || condition->takes_all)
		return 0;

	condition->values = xcalloc(span_len(rest) + 1, sizeof(*condition->values));
	do {
		struct span value = span_cut(&rest, ',');

		if (!span_len(value))
			return fail_syntax(text);
		if (find_value(condition, value))
			continue;
		condition->values[condition->nr_values++].text = normalise(condition, value);
		qsort(condition->values, condition->nr_values, sizeof(struct value),
		      compare_values);
	} while (span_len(rest));
	condition->nr_missing = condition->nr_values;
	return 0;
}

struct where *where_new(const char *const conditions[MAX_CONDITIONS])
{
	struct where *where = xcalloc(1, sizeof(*where));

	for (; where->count < MAX_CONDITIONS && conditions[where->count]; where->count++) {
		if (parse_condition(&where->conditions[where->count], conditions[where->count])) {
			where_free(where);
			return NULL;
		}
	}
	return where;
}

void where_free(struct where *where)
{
	for (unsigned int i = 0; where && i < MAX_CONDITIONS; i++)
		free(where->conditions[i].values);
	free(where);
}

unsigned int where_all(const struct where *where)
{
	return where ? (1U << where->count) - 1 : 0;
}

struct span where_name(const struct where *where, unsigned int index)
{
	return where->conditions[index].column;
}

unsigned int where_column(struct where *where, struct span heading)
{
	unsigned int about = 0;

	for (unsigned int i = 0; i < where->count; i++)
		if (span_equal(heading, where->conditions[i].column) ||
		    span_in(heading, where->conditions[i].synonyms))
			about |= 1U << i;
	where->occurring |= about;
	if (where->occurring != where_all(where))
		sample_add(&where->columns, heading);
	return about;
}

unsigned int where_number(struct where *where, unsigned int number)
{
	unsigned int about = 0;

	for (unsigned int i = 0; i < where->count; i++)
		about |= (span_number(where->conditions[i].column) == number) << i;
	where->occurring |= about;
	return about;
}

static bool is_wanted(struct condition *condition, struct span text)
{
	struct value *value = find_value(condition, text);

	if (!value)
		return false;
	condition->nr_missing -= !value->occurs;
	value->occurs = true;
	return true;
}

static bool is_within_bound(struct condition *condition, struct span text)
{
	double number;

	if (parse_number(text, &number))
		return condition->comparison == '<' ? number <= condition->bound :
						      number >= condition->bound;
	if (is_digit(span_at(text, 0)) && !*condition->misfit)
		span_copy(text, condition->misfit, sizeof(condition->misfit));
	return false;
}

static bool is_separator(char c)
{
	return span_has(span_of(",;|[]\"'"), c);
}

static bool is_not_separator(char c)
{
	return !is_separator(c);
}

/* A cell may hold several values. */
static bool meets(struct condition *condition, struct span text)
{
	bool met;

	if (condition->takes_all || condition->comparison)
		return condition->takes_all || is_within_bound(condition, text);
	met = is_wanted(condition, text);
	for (; (text.p = skip_while(text, is_separator)) < text.end;
	     text.p = skip_while(text, is_not_separator)) {
		struct span part =
			span_trim((struct span){ text.p, skip_while(text, is_not_separator) });

		if (condition->nr_missing)
			sample_add(&condition->others, part);
		met |= is_wanted(condition, part);
	}
	return met;
}

unsigned int where_test(struct where *where, unsigned int conditions, struct span value)
{
	unsigned int met = 0;

	for (unsigned int i = 0; conditions >> i; i++)
		if (conditions >> i & 1 && meets(&where->conditions[i], value))
			met |= 1U << i;
	return met;
}

unsigned int where_field(struct where *where, const char *column, struct span value)
{
	return where ? where_test(where, where_column(where, span_of(column)), value) : 0;
}

int where_check(const struct where *where, bool values)
{
	char list[1280];

	for (unsigned int i = 0; i < where->count; i++) {
		const struct condition *condition = &where->conditions[i];

		if (!(where->occurring >> i & 1) && (values || where->columns.count))
			return fail("--where: there is no column \"%.*s\"; the columns are: %s",
				    SPAN_ARGS(condition->column),
				    sample_format(&where->columns, list, sizeof(list)));
		if (*condition->misfit)
			return fail(
				"--where: %.*s is \"%s\" in places, which is no plain number such as 1234.5; correct it, or name the values",
				SPAN_ARGS(condition->column), condition->misfit);
		for (size_t j = 0; values && j < condition->nr_values; j++)
			if (!condition->values[j].occurs)
				return fail("--where: %.*s is never \"%.*s\"; its values are: %s",
					    SPAN_ARGS(condition->column),
					    SPAN_ARGS(condition->values[j].text),
					    sample_format(&condition->others, list, sizeof(list)));
	}
	return 0;
}
