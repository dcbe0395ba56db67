// SPDX-License-Identifier: GPL-2.0
/* Registry statistics: registry|country|type|start|value|date|status. */
#include "import/format.h"

enum { REGISTRY, COUNTRY, TYPE, START, VALUE, DATE, STATUS, NR_FIELDS };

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

static void read_record(struct parser *parser, struct span line)
{
	struct span fields[NR_FIELDS];
	struct range range;
	const char *error;

	split(line, fields);
	if (is_version_or_summary(fields) || span_is(fields[TYPE], "asn") ||
	    span_in(fields[STATUS], "available reserved ianapool ietf"))
		return;
	error = is_record(line) ? scan(fields, &range) : "not a whole record of RIR statistics";
	if (error)
		parser_skip(parser, line, error);
	else
		parser_add(parser, &range);
}

const struct format rir_format = {
	.name = "rir",
	.is_record = is_record,
	.read_record = read_record,
};
