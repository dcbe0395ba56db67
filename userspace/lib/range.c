// SPDX-License-Identifier: GPL-2.0
#include "lib/range.h"

static struct u128 low_bits(unsigned int count)
{
	if (count >= 128)
		return (struct u128){ UINT64_MAX, UINT64_MAX };
	if (count > 64)
		return (struct u128){ UINT64_MAX >> (128 - count), UINT64_MAX };
	return (struct u128){ 0, count ? UINT64_MAX >> (64 - count) : 0 };
}

static unsigned int trailing_zeros(struct u128 value)
{
	if (value.lo)
		return __builtin_ctzll(value.lo);
	return value.hi ? 64 + __builtin_ctzll(value.hi) : 128;
}

static unsigned int bit_length(struct u128 value)
{
	if (value.hi)
		return 128 - __builtin_clzll(value.hi);
	return value.lo ? 64 - __builtin_clzll(value.lo) : 0;
}

unsigned int family_bits(enum family family)
{
	return family == IPV4 ? 32 : 128;
}

struct u128 address_from_bytes(enum family family, const void *bytes)
{
	struct u128 address = { 0, 0 };
	const uint8_t *byte = bytes;

	for (unsigned int i = 0; i < family_bits(family) / 8; i++) {
		address.hi = address.hi << 8 | address.lo >> 56;
		address.lo = address.lo << 8 | byte[i];
	}
	return address;
}

void address_to_bytes(enum family family, struct u128 address, void *bytes)
{
	uint8_t *byte = bytes;

	for (unsigned int i = family_bits(family) / 8; i--;) {
		byte[i] = (uint8_t)address.lo;
		address.lo = address.lo >> 8 | address.hi << 56;
		address.hi >>= 8;
	}
}

bool range_from_bytes(const void *bytes, size_t len, struct range *address)
{
	if (len != 4 && len != 16)
		return false;
	address->family = len == 4 ? IPV4 : IPV6;
	address->first = address_from_bytes(address->family, bytes);
	address->last = address->first;
	return true;
}

struct range range_from_prefix(enum family family, struct u128 address, unsigned int len)
{
	struct u128 host = low_bits(family_bits(family) - len);

	return (struct range){
		.family = family,
		.first = { address.hi & ~host.hi, address.lo & ~host.lo },
		.last = { address.hi | host.hi, address.lo | host.lo },
	};
}

/* The length of the widest prefix that begins where @range does and fits in it. */
static unsigned int leading_prefix_len(const struct range *range)
{
	struct u128 span = u128_sub(range->last, range->first);
	unsigned int aligned = trailing_zeros(range->first);
	unsigned int fits = bit_length(span);

	if (u128_cmp(span, low_bits(fits)))
		fits--;
	return family_bits(range->family) - (aligned < fits ? aligned : fits);
}

int range_prefix_len(const struct range *range)
{
	unsigned int len = leading_prefix_len(range);
	struct range prefix = range_from_prefix(range->family, range->first, len);

	return u128_cmp(prefix.last, range->last) ? -1 : (int)len;
}

int range_cmp(const struct range *a, const struct range *b)
{
	if (a->family != b->family)
		return a->family == IPV4 ? -1 : 1;
	return u128_cmp(a->first, b->first) ?: u128_cmp(a->last, b->last);
}

bool range_overlaps(const struct range *a, const struct range *b)
{
	return a->family == b->family && u128_cmp(a->first, b->last) <= 0 &&
	       u128_cmp(b->first, a->last) <= 0;
}

bool range_is_mapped(const struct range *range)
{
	return range->family == IPV6 && !range->last.hi && range->first.lo >> 32 == 0xffff &&
	       range->last.lo >> 32 == 0xffff;
}

int range_cover(const struct range *range, range_fn fn, void *arg)
{
	struct range rest = *range;

	for (;;) {
		unsigned int len = leading_prefix_len(&rest);
		struct range prefix = range_from_prefix(rest.family, rest.first, len);
		int result = range_is_mapped(&prefix) ? 0 : fn(&prefix, arg);

		if (result || !u128_cmp(prefix.last, rest.last))
			return result;
		rest.first = u128_add(prefix.last, U128_ONE);
	}
}

bool range_is_vast(const struct range *range)
{
	int len = range_prefix_len(range);

	return len >= 0 && len < (range->family == IPV4 ? WIDEST_USUAL_IPV4 : WIDEST_USUAL_IPV6);
}
