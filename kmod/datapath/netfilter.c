// SPDX-License-Identifier: GPL-2.0
#include <linux/ip.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/ipv6.h>

#include "datapath/exempt.h"
#include "datapath/key.h"
#include "datapath/netfilter.h"

/* Before defragmentation and connection tracking, so that they spend nothing on a
 * listed source and cannot let its established flows through.
 */
#define HOOK_PRIORITY (NF_IP_PRI_CONNTRACK_DEFRAG - 25)

#define NR_HOOKS (IS_ENABLED(CONFIG_IPV6) ? 2 : 1)

static __always_inline void count_packet(struct bloomnf_pernet *pernet, unsigned int probes)
{
	bloomnf_count(pernet->counters, BLOOMNF_PACKETS, BLOOMNF_PROBES, probes);
}

static __always_inline void count(struct bloomnf_pernet *pernet, unsigned int event)
{
	bloomnf_count(pernet->counters, event, event, 0);
}

struct packet {
	const struct sk_buff *skb;
	const struct nf_hook_state *state;
	bool matched, exempt;
};

/* Only a packet that a list matches is worth the test for an exemption. */
static __always_inline void count_match(void *arg, const struct bloomnf_list *list)
{
	struct packet *packet = arg;

	if (!packet->matched)
		packet->exempt = bloomnf_is_exempt(packet->skb, packet->state);
	packet->matched = true;
	if (!packet->exempt)
		bloomnf_count(list->counters, BLOOMNF_LIST_PACKETS, BLOOMNF_LIST_BYTES,
			      packet->skb->len);
}

static __always_inline unsigned int filter_packet(struct bloomnf_pernet *pernet,
						  const struct bloomnf_snapshot *snapshot,
						  struct sk_buff *skb,
						  const struct nf_hook_state *state,
						  enum bloomnf_family family,
						  struct bloomnf_addr source)
{
	struct packet packet = { skb, state };
	struct bloomnf_holders holders;
	struct bloomnf_verdict verdict;
	enum bloomnf_answer answer;
	struct bloomnf_key key;
	unsigned int probes;

	if (unlikely(!snapshot->prefilter))
		return NF_ACCEPT;

	answer = bloomnf_prefilter_ask(snapshot->prefilter, family, source, &probes);
	if (likely(answer == BLOOMNF_ANSWER_NO)) {
		count_packet(pernet, probes);
		return NF_ACCEPT;
	}

	key = bloomnf_key_of(skb, state, family, source);
	bloomnf_lookup(&pernet->snapshot, family, source, &holders);
	verdict = bloomnf_evaluate(&holders, &key.meta, count_match, &packet);
	count_packet(pernet, verdict.listed ? 0 : probes);
	if (answer == BLOOMNF_ANSWER_WIDE)
		count(pernet, BLOOMNF_WIDE_LOOKUPS);
	else if (!verdict.listed)
		count(pernet, BLOOMNF_FALSE_POSITIVES);
	if (packet.exempt) {
		count(pernet, BLOOMNF_EXEMPTED);
		return NF_ACCEPT;
	}
	if (!verdict.drop) {
		skb->mark |= verdict.mark;
		return NF_ACCEPT;
	}

	count(pernet, BLOOMNF_DROPPED);
	if (unlikely(bloomnf_sampler_wants(&pernet->sampler)))
		bloomnf_sampler_record(&pernet->sampler, &holders, key);
	return NF_DROP;
}

static unsigned int hook_ipv4(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct bloomnf_pernet *pernet = priv;

	return filter_packet(pernet, rcu_dereference(pernet->snapshot), skb, state, BLOOMNF_IPV4,
			     bloomnf_addr_read(BLOOMNF_IPV4, &ip_hdr(skb)->saddr));
}

/* A dual-stack UDP socket cannot tell an IPv6 packet from ::ffff:192.0.2.1 from
 * an IPv4 one, so such a packet must get past the lists of both families.
 */
static noinline unsigned int filter_mapped(struct bloomnf_pernet *pernet,
					   const struct bloomnf_snapshot *snapshot,
					   struct sk_buff *skb, const struct nf_hook_state *state)
{
	return filter_packet(pernet, snapshot, skb, state, BLOOMNF_IPV4,
			     bloomnf_addr_read(BLOOMNF_IPV4, &ipv6_hdr(skb)->saddr.s6_addr32[3]));
}

static unsigned int hook_ipv6(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	const struct in6_addr *source = &ipv6_hdr(skb)->saddr;
	struct bloomnf_pernet *pernet = priv;
	const struct bloomnf_snapshot *snapshot = rcu_dereference(pernet->snapshot);

	if (unlikely(ipv6_addr_v4mapped(source)) &&
	    filter_mapped(pernet, snapshot, skb, state) == NF_DROP)
		return NF_DROP;
	return filter_packet(pernet, snapshot, skb, state, BLOOMNF_IPV6,
			     bloomnf_addr_read(BLOOMNF_IPV6, source->s6_addr32));
}

static int attach(struct bloomnf_pernet *pernet)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family) {
		pernet->hooks[family] = (struct nf_hook_ops){
			.hook = family == BLOOMNF_IPV4 ? hook_ipv4 : hook_ipv6,
			.priv = pernet,
			.pf = family == BLOOMNF_IPV4 ? NFPROTO_IPV4 : NFPROTO_IPV6,
			.hooknum = NF_INET_PRE_ROUTING,
			.priority = HOOK_PRIORITY,
		};
	}
	return nf_register_net_hooks(pernet->net, pernet->hooks, NR_HOOKS);
}

static void detach(struct bloomnf_pernet *pernet)
{
	nf_unregister_net_hooks(pernet->net, pernet->hooks, NR_HOOKS);
}

const struct bloomnf_hook_ops bloomnf_hook_ops = { .attach = attach, .detach = detach };
