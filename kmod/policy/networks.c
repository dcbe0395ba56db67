// SPDX-License-Identifier: GPL-2.0
#include <linux/inetdevice.h>
#include <net/addrconf.h>
#include <net/nexthop.h>

#include "policy/networks.h"

/* DHCPv6 gives an address as a /128, and leaves its link's prefix to the router. */
#define IPV6_LINK_LEN 64
#define LINK_LOCAL_LEN 10
#define EMBEDDING_LEN 96
#define LOCAL_NAT64_LEN 48

/* For kvfree(); NULL without memory. */
struct bloomnf_gateways *bloomnf_gateways_alloc(void)
{
	struct bloomnf_gateways *gateways = kvzalloc(sizeof(*gateways), GFP_KERNEL);

	if (gateways)
		spin_lock_init(&gateways->lock);
	return gateways;
}

static bool note_hop(struct bloomnf_gateways *gateways, const struct bloomnf_protected *known,
		     const struct fib_nh_common *hop)
{
	struct bloomnf_prefix gateway;
	bool is_new = true;
	u32 i;

	if (!hop || !hop->nhc_gw_family)
		return false;
	bloomnf_prefix_init(&gateway, hop->nhc_gw_family == AF_INET ? BLOOMNF_IPV4 : BLOOMNF_IPV6,
			    hop->nhc_gw.ipv6.s6_addr32, hop->nhc_gw_family == AF_INET ? 32 : 128);
	if (bloomnf_protects_any(known, &gateway))
		return false;

	spin_lock_bh(&gateways->lock);
	for (i = 0; is_new && i < min_t(u32, gateways->nr_seen, BLOOMNF_MAX_GATEWAYS); i++)
		is_new = bloomnf_prefix_cmp(&gateways->ring[i], &gateway);
	if (is_new)
		gateways->ring[gateways->nr_seen++ % BLOOMNF_MAX_GATEWAYS] = gateway;
	spin_unlock_bh(&gateways->lock);
	return is_new;
}

/* For a FIB notifier. Returns whether a route has a gateway that is neither @known nor noted. */
bool bloomnf_note_gateways(struct bloomnf_gateways *gateways, const struct bloomnf_protected *known,
			   enum fib_event_type event, struct fib_notifier_info *info)
{
	const struct fib6_entry_notifier_info *ipv6 = container_of(info, typeof(*ipv6), info);
	const struct fib_entry_notifier_info *ipv4 = container_of(info, typeof(*ipv4), info);
	const struct fib6_info *route;
	bool any = false;
	u32 i;

	if (event > FIB_EVENT_ENTRY_ADD || (info->family != AF_INET && info->family != AF_INET6))
		return false;

	if (info->family == AF_INET) {
		for (i = 0; i < fib_info_num_path(ipv4->fi); i++)
			any |= note_hop(gateways, known, fib_info_nhc(ipv4->fi, i));
	} else if (ipv6->rt->nh) {
		for (i = 0; i < nexthop_num_path(ipv6->rt->nh); i++)
			any |= note_hop(gateways, known, nexthop_fib_nhc(ipv6->rt->nh, i));
	} else {
		for (i = 0, route = ipv6->rt; i <= ipv6->nsiblings; i++) {
			any |= note_hop(gateways, known, &route->fib6_nh->nh_common);
			route = list_entry_rcu(route->fib6_siblings.next, struct fib6_info,
					       fib6_siblings);
		}
	}
	return any;
}

/* It counts also what does not fit. */
struct collection {
	struct bloomnf_prefix *prefixes;
	u32 capacity, count;
};

static void add_prefix(struct collection *all, struct bloomnf_prefix prefix)
{
	if (all->count++ < all->capacity)
		all->prefixes[all->count - 1] = prefix;
}

static void add(struct collection *all, enum bloomnf_family family, const __be32 *addr, u32 len)
{
	add_prefix(all, bloomnf_prefix_of(family, bloomnf_addr_read(family, addr), len));
}

static void add_gateways(struct collection *all, struct bloomnf_gateways *gateways)
{
	u32 i;

	spin_lock_bh(&gateways->lock);
	for (i = 0; i < min_t(u32, gateways->nr_seen, BLOOMNF_MAX_GATEWAYS); i++)
		add_prefix(all, gateways->ring[i]);
	spin_unlock_bh(&gateways->lock);
}

/* With a peer, the network is the peer's. */
static void add_ipv4(struct collection *all, struct in_device *in_dev)
{
	const struct in_ifaddr *ifa;

	in_dev_for_each_ifa_rcu(ifa, in_dev) {
		add(all, BLOOMNF_IPV4, &ifa->ifa_local, 32);
		add(all, BLOOMNF_IPV4, &ifa->ifa_address, ifa->ifa_prefixlen);
	}
}

static void add_ipv6(struct collection *all, struct inet6_dev *in6_dev)
{
	const struct inet6_ifaddr *ifa;
	u32 len;

	read_lock_bh(&in6_dev->lock);
	list_for_each_entry(ifa, &in6_dev->addr_list, if_list) {
		if (ipv6_addr_type(&ifa->addr) & IPV6_ADDR_LINKLOCAL)
			continue;
		len = min_t(u32, ifa->prefix_len, IPV6_LINK_LEN);
		add(all, BLOOMNF_IPV6, ifa->addr.s6_addr32, len);
		if (!ipv6_addr_any(&ifa->peer_addr))
			add(all, BLOOMNF_IPV6, ifa->peer_addr.s6_addr32, len);
	}
	read_unlock_bh(&in6_dev->lock);
}

static void collect(struct collection *all, struct net *net, struct bloomnf_gateways *gateways)
{
	const __be32 mapped[4] = { 0, 0, htonl(0xffff) }, nat64[4] = { htonl(0x0064ff9b) };
	const __be32 local_nat64[4] = { nat64[0], htonl(0x00010000) };
	const __be32 link_local[4] = { htonl(0xfe800000) };
	struct inet6_dev *in6_dev;
	struct in_device *in_dev;
	struct net_device *dev;

	all->count = 0;
	/* Once for all links, so that one more is no change. */
	add(all, BLOOMNF_IPV6, link_local, LINK_LOCAL_LEN);
	add(all, BLOOMNF_IPV6, mapped, EMBEDDING_LEN);
	add(all, BLOOMNF_IPV6, nat64, EMBEDDING_LEN);
	add(all, BLOOMNF_IPV6, local_nat64, LOCAL_NAT64_LEN);
	rcu_read_lock();
	for_each_netdev_rcu(net, dev) {
		in_dev = __in_dev_get_rcu(dev);
		if (in_dev)
			add_ipv4(all, in_dev);
		in6_dev = __in6_dev_get(dev);
		if (in6_dev)
			add_ipv6(all, in6_dev);
	}
	rcu_read_unlock();
	if (gateways)
		add_gateways(all, gateways);
}

struct bloomnf_protected *bloomnf_own_networks(struct net *net, struct bloomnf_gateways *gateways)
{
	struct bloomnf_protected *networks = NULL;
	struct collection all = {};

	for (collect(&all, net, gateways); all.count != all.capacity;
	     collect(&all, net, gateways)) {
		bloomnf_protected_put(networks);
		networks = bloomnf_protected_alloc(all.count, all.count);
		if (!networks)
			return NULL;
		all = (struct collection){ networks->prefixes, all.count };
	}
	if (!bloomnf_protected_seal(networks))
		return networks;

	bloomnf_protected_put(networks);
	return NULL;
}
