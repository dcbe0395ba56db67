// SPDX-License-Identifier: GPL-2.0
/* Country and AS tables: FIRST, LAST, then a country code, an AS number or both. IPtoASN
 * and DB-IP write the ends as addresses, IP2Location and Tor as integers.
 */
#include "import/parser/format.h"
#include "import/lex/cells.h"
#include "import/select/heading.h"
#include "import/select/where.h"

enum { FIRST, LAST, THIRD, FOURTH, FIFTH, NR_CELLS };

struct row {
	struct span first, last, country, asn;
};

static bool is_country(struct span text)
{
	return span_in(text, "- ?? None Unknown A1 A2 O1") || is_country_code(text);
}

static bool is_integer(struct span text)
{
	return span_len(text) && skip_while(text, is_digit) == text.end;
}

static bool split(struct span line, struct row *row)
{
	struct cells cells = { .delimiter = span_has(line, '\t') ? '\t' : ',' };
	struct span at[NR_CELLS], none = span_of("");
	struct cell cell;

	cells_feed(&cells, line);
	for (int i = 0; i < NR_CELLS; i++)
		at[i] = cells_next(&cells, &cell) ? cell.text : none;
	*row = (struct row){ at[FIRST], at[LAST], none, none };
	if (is_integer(at[THIRD]))
		row->asn = at[THIRD];
	else if (span_has(at[THIRD], '/') && (is_integer(at[FOURTH]) || span_is(at[FOURTH], "-")))
		row->asn = at[FOURTH];
	/* A table of cities has the continent first. An AS may be named like a country. */
	if (is_country(at[FOURTH]) && (span_len(at[FIFTH]) || cells.more))
		row->country = at[FOURTH];
	else if (is_country(at[THIRD]))
		row->country = at[THIRD];
	return span_len(row->country) || span_len(row->asn);
}

static bool has_integers(struct span line)
{
	struct row row;

	return split(line, &row) && is_integer(row.first) && is_integer(row.last) &&
	       count_entries(line) == span_has(line, '/');
}

static bool is_record(struct span line)
{
	struct word word;
	struct row row;

	return has_integers(line) ||
	       (split(line, &row) && entry_whole(row.first, &word) && entry_whole(row.last, &word));
}

/* With a header, or without --where, ranges of addresses are an ordinary table. */
static bool detect(const struct parser *parser, const struct preview *preview)
{
	return preview_mostly(preview, has_integers) ||
	       (parser->where && preview_mostly(preview, is_record) &&
		is_record(preview->lines[0].text));
}

static bool parse_integer(struct span digits, struct u128 *value)
{
	for (*value = (struct u128){ 0 }; digits.p < digits.end; digits.p++) {
		struct u128 before = *value;

		*value = (struct u128){ 0, *digits.p - '0' };
		for (int i = 0; i < 10; i++) {
			*value = u128_add(*value, before);
			if (u128_cmp(*value, before) < 0)
				return false;
		}
	}
	return true;
}

static void scan_integers(const struct row *row, struct word *word)
{
	struct range *range = &word->range;

	*word = (struct word){ .kind = WORD_MALFORMED, .error = "the integers make no range" };
	if (!parse_integer(row->first, &range->first) || !parse_integer(row->last, &range->last) ||
	    u128_cmp(range->first, range->last) > 0)
		return;
	word->kind = WORD_ENTRY;
	range->family = range->last.hi || range->last.lo > UINT32_MAX ? IPV6 : IPV4;
	if (range_is_mapped(range))
		*range = (struct range){ IPV4,
					 { 0, (uint32_t)range->first.lo },
					 { 0, (uint32_t)range->last.lo } };
}

static void read_record(struct parser *parser, struct span line)
{
	unsigned int met = 0;
	struct word word;
	struct row row;

	if (!split(line, &row)) {
		parser_skip_line(parser, "no country or AS number after the range");
		return;
	}
	if (span_len(row.country))
		met |= where_field(parser->where, "country", row.country);
	if (span_len(row.asn))
		met |= where_field(parser->where, "asn", row.asn);
	if (met != where_all(parser->where)) {
		parser->left_out[LEFT_UNPICKED]++;
		return;
	}
	if (is_integer(row.first) && is_integer(row.last))
		scan_integers(&row, &word);
	else
		entry_from_ends(row.first, row.last, &word);
	word.text = line;
	parser_take(parser, &word);
}

static void read_ranges(struct parser *parser, const struct preview *preview)
{
	if (parser->where)
		read_records(parser, preview);
	else
		refuse(parser->origin,
		       "it is a country or AS database%s, which describes every network; pick some with --where country=CODE or --where asn=NUMBER",
		       preview_mostly(preview, has_integers) ? " of integer ranges" : "");
}

const struct format ranges_format = {
	.name = "ranges",
	.takes_where = true,
	.detect = detect,
	.read = read_ranges,
	.is_record = is_record,
	.read_record = read_record,
};
