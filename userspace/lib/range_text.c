// SPDX-License-Identifier: GPL-2.0
/* Ranges to and from text. IPv4 does without inet_pton(), which refuses the padded octets
 * that lists have and cannot say what is wrong.
 */
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "lib/range.h"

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

static const char *parse_ipv6(const char *p, const char *end, struct u128 *address)
{
	const char *tail = (char *)memrchr(p, ':', end - p) + 1;
	const char *invalid = memmem(p, end - p, "::", 2) ? "not a valid IPv6 address" :
							    not_an_address;
	bool dotted = memchr(tail, '.', end - tail);
	char text[INET6_ADDRSTRLEN];
	struct in6_addr bytes;
	uint32_t ipv4 = 0;

	if (end - p >= INET6_ADDRSTRLEN || memchr(p, '\0', end - p) ||
	    (dotted && parse_ipv4(tail, end, &ipv4)))
		return invalid;
	/* An IPv4 tail may be padded too. */
	stpcpy(mempcpy(text, p, (dotted ? tail : end) - p), dotted ? "0:0" : "");
	if (inet_pton(AF_INET6, text, &bytes) != 1)
		return invalid;
	*address = address_from_bytes(IPV6, &bytes);
	address->lo |= ipv4;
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

static char *put_ipv6(char *out, struct u128 address)
{
	struct in6_addr bytes;

	address_to_bytes(IPV6, address, &bytes);
	inet_ntop(AF_INET6, &bytes, out, INET6_ADDRSTRLEN);
	/* Scripts rely on hexadecimal throughout: "::102:304", not "::1.2.3.4". */
	if (strchr(out, '.'))
		snprintf(strrchr(out, ':'), sizeof(":ffff:ffff"), ":%x:%x",
			 (uint16_t)(address.lo >> 16), (uint16_t)address.lo);
	return out + strlen(out);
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
