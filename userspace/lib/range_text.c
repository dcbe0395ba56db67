// SPDX-License-Identifier: GPL-2.0
/* Ranges to and from text. inet_pton() will not do: it refuses padded octets. */
#include <string.h>

#include "lib/range.h"

#define GROUPS 8

static const char not_an_address[] = "not an IP address";

/* Reads one to three digits; returns -1 if there are none, or more. */
static int scan_decimal(const char **text, const char *end)
{
	const char *p = *text;
	int value = 0;

	for (; p < end && *p >= '0' && *p <= '9'; p++) {
		if (p - *text == 3)
			return -1;
		value = value * 10 + *p - '0';
	}
	if (p == *text)
		return -1;
	*text = p;
	return value;
}

static const char *parse_ipv4(const char *p, const char *end, uint32_t *address)
{
	*address = 0;
	for (int i = 0; i < 4; i++) {
		int octet;

		if (i && p == end)
			return i == 1 ? not_an_address : "an IPv4 address needs four octets";
		if (i && *p++ != '.')
			return not_an_address;
		octet = scan_decimal(&p, end);
		if (octet < 0)
			return not_an_address;
		if (octet > 255)
			return "an octet is above 255";
		*address = *address << 8 | octet;
	}
	if (p == end)
		return NULL;
	return *p == '.' ? "an IPv4 address has only four octets" : not_an_address;
}

static int hex_value(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Reads groups with single colons between them; returns how many, or -1. */
static int parse_groups(const char *p, const char *end, bool may_end_dotted, uint16_t *groups)
{
	int count = 0;

	while (p < end) {
		unsigned int value = 0;
		const char *start = p;
		uint32_t dotted;

		for (; p < end && p - start < 4 && hex_value(*p) >= 0; p++)
			value = value << 4 | hex_value(*p);
		if (p < end && *p == '.') {
			if (!may_end_dotted || count > GROUPS - 2 ||
			    parse_ipv4(start, end, &dotted))
				return -1;
			groups[count++] = dotted >> 16;
			groups[count++] = dotted & 0xffff;
			break;
		}
		if (p == start || count == GROUPS || (p < end && (*p++ != ':' || p == end)))
			return -1;
		groups[count++] = value;
	}
	return count;
}

static const char *parse_ipv6(const char *p, const char *end, struct u128 *address)
{
	uint16_t groups[GROUPS] = { 0 }, tail[GROUPS];
	const char *gap = p;
	int before, after;

	while (gap + 1 < end && (gap[0] != ':' || gap[1] != ':'))
		gap++;
	if (gap + 1 >= end) {
		if (parse_groups(p, end, true, groups) != GROUPS)
			return not_an_address;
	} else {
		before = parse_groups(p, gap, false, groups);
		after = parse_groups(gap + 2, end, true, tail);
		if (before < 0 || after < 0 || before + after >= GROUPS)
			return "not a valid IPv6 address";
		memcpy(groups + GROUPS - after, tail, after * sizeof(*tail));
	}

	*address = (struct u128){ 0, 0 };
	for (int i = 0; i < GROUPS / 2; i++) {
		address->hi = address->hi << 16 | groups[i];
		address->lo = address->lo << 16 | groups[i + GROUPS / 2];
	}
	return NULL;
}

static const char *parse_address(const char *p, const char *end, struct range *range)
{
	const char *colon = p, *error;
	uint32_t ipv4;

	while (colon < end && *colon != ':' && *colon != '.')
		colon++;
	if (colon < end && *colon == ':') {
		range->family = IPV6;
		error = parse_ipv6(p, end, &range->first);
	} else {
		range->family = IPV4;
		error = parse_ipv4(p, end, &ipv4);
		range->first = (struct u128){ 0, ipv4 };
	}
	if (!error)
		range->last = range->first;
	return error;
}

static const char *parse_length(const char *p, const char *end, struct range *range)
{
	const char *digits = p;
	int len = scan_decimal(&digits, end);
	uint32_t mask;

	if (len < 0 || digits != end) {
		if (range->family != IPV4 || parse_ipv4(p, end, &mask))
			return "no prefix length or netmask after the slash";
		if (~mask & (~mask + 1))
			return "the netmask has holes";
		len = __builtin_popcount(mask);
	}
	if ((unsigned int)len > family_bits(range->family))
		return range->family == IPV4 ? "the prefix length is above 32" :
					       "the prefix length is above 128";
	*range = range_from_prefix(range->family, range->first, len);
	return NULL;
}

static const char *parse_last(const char *p, const char *end, struct range *range)
{
	struct range last;
	const char *error = parse_address(p, end, &last);

	if (error)
		return error;
	if (last.family != range->family)
		return "the range mixes IPv4 and IPv6";
	if (u128_cmp(range->first, last.first) > 0)
		return "the range ends before it starts";
	range->last = last.first;
	return NULL;
}

const char *range_parse(const char *text, size_t len, struct range *range)
{
	const char *end = text + len, *split = text, *error;

	while (split < end && *split != '/' && *split != '-')
		split++;
	error = parse_address(text, split, range);
	if (!error && split < end)
		error = *split == '/' ? parse_length(split + 1, end, range) :
					parse_last(split + 1, end, range);
	if (!error && range_is_mapped(range)) {
		range->family = IPV4;
		range->first.lo &= UINT32_MAX;
		range->last.lo &= UINT32_MAX;
	}
	return error;
}

static char *put_decimal(char *out, unsigned int value)
{
	if (value >= 100)
		*out++ = (char)('0' + value / 100);
	if (value >= 10)
		*out++ = (char)('0' + value / 10 % 10);
	*out++ = (char)('0' + value % 10);
	return out;
}

static char *put_ipv4(char *out, uint32_t address)
{
	for (int shift = 24; shift; shift -= 8) {
		out = put_decimal(out, address >> shift & 0xff);
		*out++ = '.';
	}
	return put_decimal(out, address & 0xff);
}

static unsigned int group_of(struct u128 address, int index)
{
	return (index < 4 ? address.hi : address.lo) >> (48 - 16 * (index % 4)) & 0xffff;
}

static char *put_ipv6(char *out, struct u128 address)
{
	int gap = -GROUPS, gap_len = 1, run = 0;

	/* "::" stands for the first of the longest runs of two or more zero groups. */
	for (int i = 0; i < GROUPS; i++) {
		run = group_of(address, i) ? 0 : run + 1;
		if (run > gap_len) {
			gap_len = run;
			gap = i + 1 - run;
		}
	}
	for (int i = 0; i < GROUPS; i++) {
		unsigned int group = group_of(address, i);

		if (i == gap) {
			*out++ = ':';
			*out++ = ':';
			i += gap_len - 1;
			continue;
		}
		if (i && i != gap + gap_len)
			*out++ = ':';
		for (int shift = 12; shift >= 0; shift -= 4)
			if (group >> shift || !shift)
				*out++ = "0123456789abcdef"[group >> shift & 0xf];
	}
	return out;
}

static char *put_address(char *out, enum family family, struct u128 address)
{
	return family == IPV4 ? put_ipv4(out, (uint32_t)address.lo) : put_ipv6(out, address);
}

size_t range_format(const struct range *range, char text[RANGE_TEXT_SIZE])
{
	char *out = put_address(text, range->family, range->first);

	if (u128_cmp(range->first, range->last)) {
		int len = range_prefix_len(range);

		*out++ = len < 0 ? '-' : '/';
		out = len < 0 ? put_address(out, range->family, range->last) :
				put_decimal(out, len);
	}
	*out = '\0';
	return out - text;
}

bool range_lost_host_bits(const char *text, size_t len, const struct range *range)
{
	const char *slash = memchr(text, '/', len);
	struct range address;

	return slash && !range_parse(text, slash - text, &address) &&
	       (address.family != range->family || u128_cmp(address.first, range->first));
}
