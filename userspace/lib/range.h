/* SPDX-License-Identifier: GPL-2.0 */
/* One range of addresses: arithmetic, text and its CIDR cover. */
#ifndef BLOOMNF_RANGE_H
#define BLOOMNF_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In host order. 32-bit targets have no __int128. */
struct u128 {
	uint64_t hi, lo;
};

enum family { IPV4, IPV6, NR_FAMILIES };

/* Both ends belong to it. An IPv4 address is the low 32 bits. */
struct range {
	enum family family;
	struct u128 first, last;
};

#define RANGE_TEXT_SIZE 96
/* Shorter prefixes are vast. */
#define WIDEST_USUAL_IPV4 8
#define WIDEST_USUAL_IPV6 16
#define U128_ONE ((struct u128){ 0, 1 })

static inline int u128_cmp(struct u128 a, struct u128 b)
{
	if (a.hi != b.hi)
		return a.hi < b.hi ? -1 : 1;
	return (a.lo > b.lo) - (a.lo < b.lo);
}

static inline struct u128 u128_add(struct u128 a, struct u128 b)
{
	return (struct u128){ a.hi + b.hi + (a.lo + b.lo < a.lo), a.lo + b.lo };
}

static inline struct u128 u128_sub(struct u128 a, struct u128 b)
{
	return (struct u128){ a.hi - b.hi - (a.lo < b.lo), a.lo - b.lo };
}

static inline double u128_to_double(struct u128 value)
{
	return (double)value.hi * 0x1p64 + (double)value.lo;
}

unsigned int family_bits(enum family family);

/* To and from 4 or 16 bytes in network order. */
struct u128 address_from_bytes(enum family family, const void *bytes);
void address_to_bytes(enum family family, struct u128 address, void *bytes);

/* The address in @len bytes, unless that is neither 4 nor 16. */
bool range_from_bytes(const void *bytes, size_t len, struct range *address);
struct range range_from_prefix(enum family family, struct u128 address, unsigned int len);
/* Returns -1 unless the range is exactly one prefix. */
int range_prefix_len(const struct range *range);
bool range_overlaps(const struct range *a, const struct range *b);
/* By family, first address and last address. */
int range_cmp(const struct range *a, const struct range *b);
/* Whether it lies wholly in ::ffff:0:0/96. */
bool range_is_mapped(const struct range *range);

/* Reads exactly one address, prefix or range; returns NULL, or why it is none.
 * Host bits are cleared, and what lies wholly in ::ffff:0:0/96 becomes IPv4.
 */
const char *range_parse(const char *text, size_t len, struct range *range);
/* Whether range_parse() cleared host bits to make @range of @text. */
bool range_lost_host_bits(const char *text, size_t len, const struct range *range);
/* Whether it is a prefix so wide that host bits in it suggest a slip: "192.0.2.7/2". */
bool range_is_vast(const struct range *range);
/* Writes an address, a prefix or FIRST-LAST (RFC 5952); returns the length. */
size_t range_format(const struct range *range, char text[RANGE_TEXT_SIZE]);

/* A walk stops at the first result other than 0, and returns it. */
typedef int (*range_fn)(const struct range *range, void *arg);

/* Walks the minimal CIDR cover. IPv6 prefixes inside ::ffff:0:0/96 are left
 * out, because whoever read them back would take them for IPv4.
 */
int range_cover(const struct range *range, range_fn fn, void *arg);

#endif
