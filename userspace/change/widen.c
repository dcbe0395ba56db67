// SPDX-License-Identifier: GPL-2.0
#include "change/host/routes.h"
#include "change/widen.h"
#include "cli/program.h"
#include "lib/nat64.h"

/* A backend runs for months, and addresses change. */
#define NETWORKS_VALID_MS 1000

const struct bloomnf_policy widest_policy = { .widen = { BLOOMNF_MIN_WIDEN4, BLOOMNF_MIN_WIDEN6 } };

/* What cannot be read only makes a ban seem wider than it is. */
static const struct addrset *own_networks(void)
{
	/* Each of these stands for all of IPv4. */
	const struct range embedding[] = {
		range_from_prefix(IPV6, (struct u128){ 0, 0xffffULL << 32 }, 96),
		range_from_prefix(IPV6, (struct u128){ NAT64_PREFIX, 0 }, 96),
		range_from_prefix(IPV6, (struct u128){ 0x0064ff9b00010000, 0 }, 48),
	};
	static struct addrset networks;
	static uint64_t valid_until;

	if (clock_ms(CLOCK_MONOTONIC_COARSE) < valid_until)
		return &networks;
	addrset_free(&networks);
	or_exit(addrset_add(&networks, &link_local));
	for (size_t i = 0; i < ARRAY_SIZE(embedding); i++)
		or_exit(addrset_add(&networks, &embedding[i]));
	find_address_networks(&networks);
	valid_until = clock_ms(CLOCK_MONOTONIC_COARSE) + NETWORKS_VALID_MS;
	return &networks;
}

const struct range *widened_ban(const struct bloomnf_policy *policy, const struct range *prefix,
				struct range *ban)
{
	int len = policy ? policy->widen[prefix->family] : 0;

	for (; len && len < range_prefix_len(prefix); len++) {
		*ban = range_from_prefix(prefix->family, prefix->first, len);
		if (!addrset_overlaps(own_networks(), ban))
			return ban;
	}
	return NULL;
}

bool rule_can_ban(const struct range *host)
{
	const struct range source = range_from_prefix(host->family, host->first,
						      host->family == IPV4 ? 32 : 64);

	return !addrset_overlaps(own_networks(), &source);
}

struct range ban_of(const struct bloomnf_policy *policy, const struct range *prefix)
{
	struct range ban;

	return *(widened_ban(policy, prefix, &ban) ?: prefix);
}

struct range reach_of(const struct bloomnf_policy *policy, const struct range *window)
{
	int len = policy->widen[window->family];

	return len && len < range_prefix_len(window) ?
		       range_from_prefix(window->family, window->first, len) :
		       *window;
}
