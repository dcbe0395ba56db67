// SPDX-License-Identifier: GPL-2.0
/* Registry statistics: registry|country|type|start|value|date|status[|holder]. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/parser/format.h"
#include "import/select/where.h"

#define HOLDER_SIZE 48
/* A longer block of AS numbers is a registry's reserve. */
#define MAX_AS_BLOCK 1024

enum { REGISTRY, COUNTRY, TYPE, START, VALUE, DATE, STATUS, HOLDER, NR_FIELDS };

/* The file says who holds an AS and who holds a network, in any order. For --where asn=,
 * both wait for its end.
 */
struct holding {
	char holder[HOLDER_SIZE];
	bool is_network;
	unsigned int met;
	struct range range;
	uint64_t line;
};

struct registry {
	struct parser *parser;
	unsigned int asn_conditions;
	struct holding *holdings;
	size_t count;
};

static void split(struct span line, struct span fields[NR_FIELDS])
{
	for (int i = 0; i < NR_FIELDS; i++)
		fields[i] = span_cut(&line, '|');
}

static bool is_version_or_summary(const struct span fields[NR_FIELDS])
{
	return span_is(fields[DATE], "summary") ||
	       (is_digit(span_at(fields[REGISTRY], 0)) && span_number(fields[START]) >= 0 &&
		is_letter(span_at(fields[COUNTRY], 0)) && span_number(fields[TYPE]) >= 0);
}

static bool is_record(struct span line)
{
	struct span fields[NR_FIELDS];

	split(line, fields);
	return span_in(fields[TYPE], "asn ipv4 ipv6") && span_number(fields[VALUE]) >= 0 &&
	       (span_is(fields[DATE], "summary") ||
		span_in(fields[STATUS], "allocated assigned available reserved"));
}

/* The value is a count of addresses in IPv4, and a prefix length in IPv6. */
static const char *scan(const struct span fields[NR_FIELDS], struct range *range)
{
	const char *error = range_parse(fields[START].p, span_len(fields[START]), range);
	enum family family = span_is(fields[TYPE], "ipv4") ? IPV4 : IPV6;
	long long value = span_number(fields[VALUE]);

	if (error)
		return error;
	if (range->family != family || u128_cmp(range->first, range->last))
		return "the start is not an address of the record's type";
	if (value < 1 || (family == IPV6 ? value > 128 : range->first.lo + value - 1 > UINT32_MAX))
		return "the size is impossible";
	if (family == IPV6)
		*range = range_from_prefix(IPV6, range->first, (unsigned int)value);
	else
		range->last.lo += value - 1;
	return NULL;
}

static void hold(struct registry *registry, struct span holder, const struct holding *holding)
{
	size_t count = registry->count;

	if (!span_len(holder)) {
		registry->parser->left_out[LEFT_UNPICKED] += holding->is_network;
		return;
	}
	if (count == MAX_REGISTRY_MILLIONS * (size_t)1000000)
		refuse(registry->parser->origin,
		       "it has more records than the limit of %d million; split it",
		       MAX_REGISTRY_MILLIONS);
	if (!(count & (count - 1)))
		registry->holdings = xreallocarray(registry->holdings, 2 * count + 1,
						   sizeof(*holding));
	registry->holdings[count] = *holding;
	span_copy(holder, registry->holdings[registry->count++].holder, HOLDER_SIZE);
}

static void read_as_block(struct registry *registry, const struct span fields[NR_FIELDS])
{
	long long first = span_number(fields[START]), count = span_number(fields[VALUE]);
	struct holding holding = { 0 };
	char number[24];

	for (long long i = 0; i < count && i < MAX_AS_BLOCK; i++) {
		snprintf(number, sizeof(number), "%lld", first + i);
		holding.met |= where_test(registry->parser->where, registry->asn_conditions,
					  span_of(number));
	}
	if (holding.met)
		hold(registry, fields[HOLDER], &holding);
}

static void read_network(struct registry *registry, const struct span fields[NR_FIELDS],
			 const struct range *range)
{
	struct parser *parser = registry->parser;
	unsigned int met = where_field(parser->where, "registry", fields[REGISTRY]) |
			   where_field(parser->where, "country", fields[COUNTRY]) |
			   where_field(parser->where, "type", fields[TYPE]) |
			   where_field(parser->where, "status", fields[STATUS]);

	if ((met | registry->asn_conditions) != where_all(parser->where))
		parser->left_out[LEFT_UNPICKED]++;
	else if (registry->asn_conditions)
		hold(registry, fields[HOLDER],
		     &(struct holding){ "", true, met, *range, parser->line });
	else
		parser_add(parser, range);
}

static void read_record(struct registry *registry, struct span line)
{
	struct span fields[NR_FIELDS];
	struct range range;
	const char *error;

	split(line, fields);
	if (is_version_or_summary(fields) ||
	    span_in(fields[STATUS], "available reserved ianapool ietf"))
		return;
	if (span_is(fields[TYPE], "asn")) {
		if (registry->asn_conditions)
			read_as_block(registry, fields);
		return;
	}
	error = is_record(line) ? scan(fields, &range) : "not a whole record of RIR statistics";
	if (error)
		parser_skip_line(registry->parser, error);
	else
		read_network(registry, fields, &range);
}

static int compare_holdings(const void *left, const void *right)
{
	const struct holding *a = left, *b = right;

	return strcmp(a->holder, b->holder) ?: a->is_network - b->is_network;
}

static void list_holdings(struct registry *registry)
{
	struct parser *parser = registry->parser;
	unsigned int met = 0;

	qsort(registry->holdings, registry->count, sizeof(struct holding), compare_holdings);
	for (size_t i = 0; i < registry->count; i++) {
		const struct holding *holding = &registry->holdings[i];

		if (i && strcmp(holding->holder, holding[-1].holder) != 0)
			met = 0;
		parser->line = holding->line;
		parser->text = span_of(holding->holder);
		if (!holding->is_network)
			met |= holding->met;
		else if (met == registry->asn_conditions)
			parser_add(parser, &holding->range);
		else
			parser->left_out[LEFT_UNPICKED]++;
	}
}

static void read_rir(struct parser *parser, const struct preview *preview)
{
	uint64_t titles = preview_titles(preview, is_record);
	struct registry registry = { .parser = parser };
	struct span line;

	if (parser->where)
		registry.asn_conditions = where_column(parser->where, span_of("asn"));
	while (next_record(parser, titles, &line))
		read_record(&registry, line);
	if (registry.count)
		list_holdings(&registry);
	free(registry.holdings);
}

const struct format rir_format = {
	.name = "rir",
	.takes_where = true,
	.is_record = is_record,
	.read = read_rir,
};
