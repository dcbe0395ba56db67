// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/inet.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <net/ipv6.h>

#include "util/addr.h"

#define MAPPED_PREFIX_LEN 96

/* Clears host bits, and takes an IPv4-mapped prefix for the IPv4 one. */
int bloomnf_prefix_init(struct bloomnf_prefix *prefix, enum bloomnf_family family,
			const __be32 *words, unsigned int len)
{
	if (len > bloomnf_family_bits(family))
		return -ERANGE;

	if (len >= MAPPED_PREFIX_LEN && ipv6_addr_v4mapped((const struct in6_addr *)words)) {
		family = BLOOMNF_IPV4;
		words += 3;
		len -= MAPPED_PREFIX_LEN;
	}
	*prefix = bloomnf_prefix_of(family, bloomnf_addr_read(family, words), len);
	return 0;
}

/* Reads ADDRESS or ADDRESS/LENGTH, and nothing else. */
int bloomnf_prefix_parse(struct bloomnf_prefix *prefix, const char *text)
{
	const char *slash = strchrnul(text, '/'), *end;
	enum bloomnf_family family;
	unsigned int len;
	__be32 words[4];

	if (in4_pton(text, slash - text, (u8 *)words, -1, &end))
		family = BLOOMNF_IPV4;
	else if (in6_pton(text, slash - text, (u8 *)words, -1, &end))
		family = BLOOMNF_IPV6;
	else
		return -EINVAL;
	if (end != slash)
		return -EINVAL;

	len = bloomnf_family_bits(family);
	if (*slash && (!isdigit(slash[1]) || kstrtouint(slash + 1, 10, &len)))
		return -EINVAL;
	return bloomnf_prefix_init(prefix, family, words, len) ? -EINVAL : 0;
}

/* By family, then by address, then the wider first. */
int bloomnf_prefix_cmp(const struct bloomnf_prefix *a, const struct bloomnf_prefix *b)
{
	if (a->family != b->family)
		return a->family - b->family;
	if (!bloomnf_addr_equal(a->addr, b->addr))
		return bloomnf_addr_below(a->addr, b->addr) ? -1 : 1;
	return a->len - b->len;
}

bool bloomnf_prefix_overlaps(const struct bloomnf_prefix *a, const struct bloomnf_prefix *b)
{
	unsigned int len = min(a->len, b->len);

	return a->family == b->family && bloomnf_addr_equal(bloomnf_addr_first(a->addr, len),
							    bloomnf_addr_first(b->addr, len));
}
