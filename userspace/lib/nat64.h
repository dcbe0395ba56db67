/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses of 64:ff9b::/96, which the module also judges as IPv4. */
#ifndef BLOOMNF_NAT64_H
#define BLOOMNF_NAT64_H

#include "lib/range.h"

/* Its top half. */
#define NAT64_PREFIX 0x0064ff9b00000000

/* Returns whether @prefix lies in it, and if so gives the addresses that it stands for. */
static inline bool nat64_to_ipv4(struct range prefix, struct range *ipv4)
{
	if (prefix.first.hi != NAT64_PREFIX || prefix.last.lo >> 32)
		return false;
	*ipv4 = (struct range){ IPV4, { 0, prefix.first.lo }, { 0, prefix.last.lo } };
	return true;
}

#endif
