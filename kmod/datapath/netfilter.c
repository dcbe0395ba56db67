// SPDX-License-Identifier: GPL-2.0
#include <linux/ip.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/ipv6.h>

#include "datapath/exempt.h"
#include "datapath/netfilter.h"

/* Before defragmentation and connection tracking, which so spend nothing on a
 * listed source and cannot let its established flows through.
 */
#define HOOK_PRIORITY (NF_IP_PRI_CONNTRACK_DEFRAG - 25)

#define NR_HOOKS (IS_ENABLED(CONFIG_IPV6) ? 2 : 1)

enum outcome { UNLISTED, PASSED, SPARED, DROPPED };

static __always_inline enum outcome apply_lists(const struct bloomnf_view *view,
						struct sk_buff *skb,
						const struct nf_hook_state *state,
						enum bloomnf_family family,
						struct bloomnf_addr source)
{
	enum outcome outcome = UNLISTED;
	const struct bloomnf_list *list;
	bool matched = false;

	bloomnf_for_each_list(list, view) {
		if (!bloomnf_list_holds(list, family, source))
			continue;
		if (outcome == UNLISTED)
			outcome = PASSED;
		if (!bloomnf_policy_applies(&list->policy, skb, state))
			continue;
		if (!matched && bloomnf_is_exempt(skb, state))
			return SPARED;
		matched = true;

		bloomnf_count(list->counters, BLOOMNF_LIST_PACKETS, BLOOMNF_LIST_BYTES, skb->len);
		if (list->policy.action == BLOOMNF_ACTION_DROP)
			outcome = DROPPED;
		else if (list->policy.action == BLOOMNF_ACTION_ALLOW)
			return PASSED;
		else if (list->policy.action == BLOOMNF_ACTION_MARK)
			skb->mark |= list->policy.mark;
	}
	return outcome;
}

static __always_inline void count_packet(struct bloomnf_blocklist *blocklist, unsigned int probes)
{
	bloomnf_count(blocklist->counters, BLOOMNF_PACKETS, BLOOMNF_PROBES, probes);
}

static __always_inline void count(struct bloomnf_blocklist *blocklist, unsigned int event)
{
	bloomnf_count(blocklist->counters, event, event, 0);
}

static __always_inline unsigned int judge(struct bloomnf_blocklist *blocklist,
					  const struct bloomnf_view *view, struct sk_buff *skb,
					  const struct nf_hook_state *state,
					  enum bloomnf_family family, struct bloomnf_addr source)
{
	enum bloomnf_answer answer;
	enum outcome outcome;
	unsigned int probes;

	if (unlikely(!view->filter))
		return NF_ACCEPT;

	answer = bloomnf_filter_ask(view->filter, family, source, &probes);
	if (likely(answer == BLOOMNF_ANSWER_NO)) {
		count_packet(blocklist, probes);
		return NF_ACCEPT;
	}

	outcome = apply_lists(view, skb, state, family, source);
	count_packet(blocklist, outcome == UNLISTED ? probes : 0);
	if (answer == BLOOMNF_ANSWER_WIDE)
		count(blocklist, BLOOMNF_WIDE_LOOKUPS);
	else if (outcome == UNLISTED)
		count(blocklist, BLOOMNF_FALSE_POSITIVES);
	if (outcome == SPARED)
		count(blocklist, BLOOMNF_EXEMPTED);
	if (outcome != DROPPED)
		return NF_ACCEPT;

	count(blocklist, BLOOMNF_DROPPED);
	if (unlikely(bloomnf_watch_wants(&blocklist->watch)))
		bloomnf_watch_record(&blocklist->watch, view, family, source, skb, state);
	return NF_DROP;
}

static unsigned int hook_ipv4(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct bloomnf_blocklist *blocklist = priv;

	return judge(blocklist, rcu_dereference(blocklist->view), skb, state, BLOOMNF_IPV4,
		     bloomnf_addr_read(BLOOMNF_IPV4, &ip_hdr(skb)->saddr));
}

/* A dual-stack UDP socket cannot tell an IPv6 packet from ::ffff:192.0.2.1 from
 * an IPv4 one, so such a packet must get past the lists of both families.
 */
static noinline unsigned int judge_mapped(struct bloomnf_blocklist *blocklist,
					  const struct bloomnf_view *view, struct sk_buff *skb,
					  const struct nf_hook_state *state)
{
	return judge(blocklist, view, skb, state, BLOOMNF_IPV4,
		     bloomnf_addr_read(BLOOMNF_IPV4, &ipv6_hdr(skb)->saddr.s6_addr32[3]));
}

static unsigned int hook_ipv6(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	const struct in6_addr *source = &ipv6_hdr(skb)->saddr;
	struct bloomnf_blocklist *blocklist = priv;
	const struct bloomnf_view *view = rcu_dereference(blocklist->view);

	if (unlikely(ipv6_addr_v4mapped(source)) &&
	    judge_mapped(blocklist, view, skb, state) == NF_DROP)
		return NF_DROP;
	return judge(blocklist, view, skb, state, BLOOMNF_IPV6,
		     bloomnf_addr_read(BLOOMNF_IPV6, source->s6_addr32));
}

static int attach(struct bloomnf_blocklist *blocklist)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family) {
		blocklist->hooks[family] = (struct nf_hook_ops){
			.hook = family == BLOOMNF_IPV4 ? hook_ipv4 : hook_ipv6,
			.priv = blocklist,
			.pf = family == BLOOMNF_IPV4 ? NFPROTO_IPV4 : NFPROTO_IPV6,
			.hooknum = NF_INET_PRE_ROUTING,
			.priority = HOOK_PRIORITY,
		};
	}
	return nf_register_net_hooks(blocklist->net, blocklist->hooks, NR_HOOKS);
}

static void detach(struct bloomnf_blocklist *blocklist)
{
	nf_unregister_net_hooks(blocklist->net, blocklist->hooks, NR_HOOKS);
}

const struct bloomnf_hook_ops bloomnf_hook_ops = { .attach = attach, .detach = detach };
