// SPDX-License-Identifier: GPL-2.0
#include <linux/icmpv6.h>
#include <linux/ip.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/icmp.h>
#include <net/ipv6.h>

#include "datapath/conntrack.h"
#include "datapath/enforce.h"
#include "datapath/log.h"
#include "datapath/netfilter.h"

static __always_inline bool drops_address(struct bloomnf_pernet *pernet, struct sk_buff *skb,
					  const struct nf_hook_state *state,
					  enum bloomnf_stage stage, enum bloomnf_family family,
					  const __be32 *words)
{
	const struct bloomnf_snapshot *snapshot = rcu_dereference(pernet->snapshot);
	const struct bloomnf_prefilter *filter = snapshot->prefilter;
	struct bloomnf_addr addr = bloomnf_addr_read(family, words);
	struct bloomnf_suspicion suspicion;
	enum bloomnf_answer answer;
	unsigned int probes;

	if (unlikely(!filter))
		return false;

	answer = bloomnf_prefilter_ask(filter, family, addr, &probes);
	if (likely(answer == BLOOMNF_ANSWER_NO)) {
		bloomnf_count_packet(pernet, stage, probes);
		return false;
	}
	suspicion = (struct bloomnf_suspicion){ stage, answer, probes };
	if (family == BLOOMNF_IPV6)
		return bloomnf_enforce6(pernet, skb, state, addr, suspicion);
	bloomnf_prefetch_lookup(snapshot, addr);
	return bloomnf_enforce4(pernet, skb, state, addr.hi >> 32, suspicion);
}

/* A dual-stack UDP socket cannot tell an IPv6 packet from ::ffff:192.0.2.1 from
 * an IPv4 one, so such a packet must get past the lists of both families.
 */
static noinline bool drops_mapped(struct bloomnf_pernet *pernet, struct sk_buff *skb,
				  const struct nf_hook_state *state, enum bloomnf_stage stage,
				  const struct in6_addr *addr)
{
	return drops_address(pernet, skb, state, stage, BLOOMNF_IPV4, &addr->s6_addr32[3]);
}

static __always_inline bool drops(struct bloomnf_pernet *pernet, struct sk_buff *skb,
				  const struct nf_hook_state *state, u8 pf,
				  enum bloomnf_stage stage)
{
	bool inbound = stage != BLOOMNF_DEPARTURE;
	const struct in6_addr *addr;

	if (pf == NFPROTO_IPV4)
		return drops_address(pernet, skb, state, stage, BLOOMNF_IPV4,
				     inbound ? &ip_hdr(skb)->saddr : &ip_hdr(skb)->daddr);

	addr = inbound ? &ipv6_hdr(skb)->saddr : &ipv6_hdr(skb)->daddr;
	if (unlikely(ipv6_addr_v4mapped(addr)) && drops_mapped(pernet, skb, state, stage, addr))
		return true;
	return drops_address(pernet, skb, state, stage, BLOOMNF_IPV6, addr->s6_addr32);
}

static unsigned int arrival_hook4(void *priv, struct sk_buff *skb,
				  const struct nf_hook_state *state)
{
	return drops(priv, skb, state, NFPROTO_IPV4, BLOOMNF_ARRIVAL) ? NF_DROP : NF_ACCEPT;
}

static unsigned int arrival_hook6(void *priv, struct sk_buff *skb,
				  const struct nf_hook_state *state)
{
	return drops(priv, skb, state, NFPROTO_IPV6, BLOOMNF_ARRIVAL) ? NF_DROP : NF_ACCEPT;
}

/* It does not ask the snapshot whether it is needed, because the packet may have been left to
 * it under the one before. Tracking is given back a grace period later.
 */
static unsigned int tracked_hook(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct bloomnf_pernet *pernet = priv;

	if (!test_bit(BLOOMNF_NEEDS_CONNTRACK, &pernet->needs_met) || bloomnf_is_reply(skb))
		return NF_ACCEPT;
	return drops(pernet, skb, state, state->pf, BLOOMNF_TRACKED) ? NF_DROP : NF_ACCEPT;
}

static unsigned int departure_hook(void *priv, struct sk_buff *skb,
				   const struct nf_hook_state *state)
{
	struct bloomnf_pernet *pernet = priv;

	/* What goes to a VRF's own device comes by again, with the port known. */
	if (!(rcu_dereference(pernet->snapshot)->needs & BIT(BLOOMNF_NEEDS_OUTBOUND_HOOKS)) ||
	    (state->out && netif_is_l3_master(state->out)) ||
	    !drops(pernet, skb, state, state->pf, BLOOMNF_DEPARTURE))
		return NF_ACCEPT;

	/* After any other error, TCP would go on trying to connect. */
	if (state->hook == NF_INET_LOCAL_OUT)
		return NF_DROP_ERR(-ECONNREFUSED);
	/* These keep to the stack's limits on the rate, and on what may be answered. */
	if (state->pf == NFPROTO_IPV4)
		icmp_send(skb, ICMP_DEST_UNREACH, ICMP_PKT_FILTERED, 0);
	else
		icmpv6_send(skb, ICMPV6_DEST_UNREACH, ICMPV6_ADM_PROHIBITED, 0);
	return NF_DROP;
}

static const struct {
	enum bloomnf_need need;
	nf_hookfn *hook4, *hook6;
	unsigned int hooknum;
	int priority;
} places[BLOOMNF_NR_PLACES] = {
	/* Before defragmentation and connection tracking, so that they spend nothing on a
	 * listed source and cannot let its established flows through.
	 */
	{ BLOOMNF_NEEDS_INBOUND_HOOK, arrival_hook4, arrival_hook6, NF_INET_PRE_ROUTING,
	  NF_IP_PRI_CONNTRACK_DEFRAG - 25 },
	/* Before DNAT, and before the connection's entry is confirmed. */
	{ BLOOMNF_NEEDS_REPLY_HOOK, tracked_hook, tracked_hook, NF_INET_PRE_ROUTING,
	  NF_IP_PRI_CONNTRACK + 10 },
	/* After DNAT, when the destination is final, and before the filter rules. */
	{ BLOOMNF_NEEDS_OUTBOUND_HOOKS, departure_hook, departure_hook, NF_INET_FORWARD,
	  NF_IP_PRI_NAT_DST + 10 },
	{ BLOOMNF_NEEDS_OUTBOUND_HOOKS, departure_hook, departure_hook, NF_INET_LOCAL_OUT,
	  NF_IP_PRI_NAT_DST + 10 },
};

#define NR_FAMILIES (IS_ENABLED(CONFIG_IPV6) ? 2 : 1)

/* Those of one need lie side by side. Returns their number. */
static unsigned int find_hooks(struct bloomnf_pernet *pernet, enum bloomnf_need need,
			       struct nf_hook_ops **first)
{
	unsigned int count = 0, place;

	for (place = BLOOMNF_NR_PLACES; place--;) {
		if (places[place].need == need) {
			*first = &pernet->hooks[place * NR_FAMILIES];
			count += NR_FAMILIES;
		}
	}
	return count;
}

static int meet(struct bloomnf_pernet *pernet, enum bloomnf_need need,
		struct netlink_ext_ack *extack)
{
	struct nf_hook_ops *hooks = pernet->hooks;
	unsigned int count = find_hooks(pernet, need, &hooks), index, i;

	if (need == BLOOMNF_NEEDS_CONNTRACK)
		return bloomnf_conntrack_get(pernet->net, extack);
	if (need == BLOOMNF_NEEDS_LOGGER)
		bloomnf_log_request_backend();

	for (i = 0; i < count; i++) {
		index = hooks + i - pernet->hooks;
		hooks[i] = (struct nf_hook_ops){
			.hook = index % NR_FAMILIES ? places[index / NR_FAMILIES].hook6 :
						      places[index / NR_FAMILIES].hook4,
			.priv = pernet,
			.pf = index % NR_FAMILIES ? NFPROTO_IPV6 : NFPROTO_IPV4,
			.hooknum = places[index / NR_FAMILIES].hooknum,
			.priority = places[index / NR_FAMILIES].priority,
		};
	}
	return nf_register_net_hooks(pernet->net, hooks, count);
}

static void release(struct bloomnf_pernet *pernet, enum bloomnf_need need)
{
	struct nf_hook_ops *hooks = pernet->hooks;
	unsigned int count = find_hooks(pernet, need, &hooks);

	if (need == BLOOMNF_NEEDS_CONNTRACK)
		bloomnf_conntrack_put(pernet->net);
	nf_unregister_net_hooks(pernet->net, hooks, count);
}

const struct bloomnf_hook_ops bloomnf_hook_ops = { .meet = meet, .release = release };
