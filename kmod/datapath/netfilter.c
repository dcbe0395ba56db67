// SPDX-License-Identifier: GPL-2.0
#include <linux/icmpv6.h>
#include <linux/ip.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/icmp.h>
#include <net/ipv6.h>

#include "datapath/conntrack.h"
#include "datapath/enforce.h"
#include "datapath/hooks.h"
#include "datapath/log.h"

static __always_inline unsigned int filter(struct bloomnf_pernet *pernet, struct sk_buff *skb,
					   const struct nf_hook_state *state,
					   enum bloomnf_family family, enum bloomnf_stage stage)
{
	const struct bloomnf_packet packet = {
		skb_network_header(skb), { .skb = skb }, state, .family = family, .stage = stage
	};

	return bloomnf_filter(pernet, &packet);
}

static unsigned int arrival_hook4(void *priv, struct sk_buff *skb,
				  const struct nf_hook_state *state)
{
	return filter(priv, skb, state, BLOOMNF_IPV4, BLOOMNF_ARRIVAL);
}

static unsigned int arrival_hook6(void *priv, struct sk_buff *skb,
				  const struct nf_hook_state *state)
{
	return filter(priv, skb, state, BLOOMNF_IPV6, BLOOMNF_ARRIVAL);
}

static unsigned int filter_later(struct bloomnf_pernet *pernet, struct sk_buff *skb,
				 const struct nf_hook_state *state, enum bloomnf_stage stage)
{
	return state->pf == NFPROTO_IPV4 ? filter(pernet, skb, state, BLOOMNF_IPV4, stage) :
					   filter(pernet, skb, state, BLOOMNF_IPV6, stage);
}

/* It does not ask the snapshot whether it is needed, because the packet may have been left to
 * it under the one before. Tracking is given back a grace period later.
 */
static unsigned int tracked_hook(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct bloomnf_pernet *pernet = priv;

	if (!test_bit(BLOOMNF_NEEDS_CONNTRACK, &pernet->needs_met))
		return NF_ACCEPT;
	bloomnf_note_zone(pernet, skb);
	if (bloomnf_is_tracked_as_reply(skb))
		return NF_ACCEPT;
	return filter_later(pernet, skb, state, BLOOMNF_TRACKED);
}

static unsigned int zone_hook(void *pernet, struct sk_buff *skb, const struct nf_hook_state *state)
{
	bloomnf_note_zone(pernet, skb);
	return NF_ACCEPT;
}

static unsigned int departure_hook(void *priv, struct sk_buff *skb,
				   const struct nf_hook_state *state)
{
	struct bloomnf_pernet *pernet = priv;

	/* What goes to a VRF's own device comes by again, with the port known. */
	if (!(rcu_dereference(pernet->snapshot)->needs & BIT(BLOOMNF_NEEDS_OUTBOUND_HOOKS)) ||
	    (state->out && netif_is_l3_master(state->out)) ||
	    filter_later(pernet, skb, state, BLOOMNF_DEPARTURE) == NF_ACCEPT)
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

#define BEFORE_TRACKING (NF_IP_PRI_CONNTRACK_DEFRAG - 25)
#define AFTER_TRACKING (NF_IP_PRI_CONNTRACK + 10)
#define AFTER_DNAT (NF_IP_PRI_NAT_DST + 10)

#define HOOK(function, family, place, order)                                                \
	{                                                                                   \
		.hook = (function), .pf = (family), .hooknum = (place), .priority = (order) \
	}

static const struct nf_hook_ops hooks_for[BLOOMNF_NR_NEEDS][BLOOMNF_HOOKS_PER_NEED] = {
	/* Before defragmentation and connection tracking, so that they spend nothing on a
	 * listed source and cannot let its established flows through.
	 */
	[BLOOMNF_NEEDS_INBOUND_HOOK] = {
		HOOK(arrival_hook4, NFPROTO_IPV4, NF_INET_PRE_ROUTING, BEFORE_TRACKING),
		HOOK(arrival_hook6, NFPROTO_IPV6, NF_INET_PRE_ROUTING, BEFORE_TRACKING),
	},
	/* Before DNAT, and before the connection's entry is confirmed. */
	[BLOOMNF_NEEDS_REPLY_HOOK] = {
		HOOK(tracked_hook, NFPROTO_IPV4, NF_INET_PRE_ROUTING, AFTER_TRACKING),
		HOOK(tracked_hook, NFPROTO_IPV6, NF_INET_PRE_ROUTING, AFTER_TRACKING),
		HOOK(zone_hook, NFPROTO_IPV4, NF_INET_LOCAL_OUT, AFTER_TRACKING),
		HOOK(zone_hook, NFPROTO_IPV6, NF_INET_LOCAL_OUT, AFTER_TRACKING),
	},
	/* Behind those, so that what they drop is not counted. */
	[BLOOMNF_NEEDS_METERING_HOOK] = {
		HOOK(bloomnf_metering_hook, NFPROTO_IPV4, NF_INET_PRE_ROUTING, AFTER_TRACKING + 1),
		HOOK(bloomnf_metering_hook, NFPROTO_IPV6, NF_INET_PRE_ROUTING, AFTER_TRACKING + 1),
	},
	/* After DNAT, when the destination is final, and before the filter rules. */
	[BLOOMNF_NEEDS_OUTBOUND_HOOKS] = {
		HOOK(departure_hook, NFPROTO_IPV4, NF_INET_FORWARD, AFTER_DNAT),
		HOOK(departure_hook, NFPROTO_IPV6, NF_INET_FORWARD, AFTER_DNAT),
		HOOK(departure_hook, NFPROTO_IPV4, NF_INET_LOCAL_OUT, AFTER_DNAT),
		HOOK(departure_hook, NFPROTO_IPV6, NF_INET_LOCAL_OUT, AFTER_DNAT),
	},
};

static int meet(struct bloomnf_pernet *pernet, enum bloomnf_need need,
		struct netlink_ext_ack *extack)
{
	struct nf_hook_ops *hook = pernet->hooks[need];
	unsigned int i;

	if (need == BLOOMNF_NEEDS_CONNTRACK)
		return bloomnf_conntrack_get(pernet->net, extack);
	if (need == BLOOMNF_NEEDS_LOGGER)
		bloomnf_log_request_backend();

	for (i = 0; i < BLOOMNF_HOOKS_PER_NEED && hooks_for[need][i].hook; i++) {
		if (!IS_ENABLED(CONFIG_IPV6) && hooks_for[need][i].pf == NFPROTO_IPV6)
			continue;
		*hook = hooks_for[need][i];
		hook++->priv = pernet;
	}
	pernet->nr_hooks[need] = hook - pernet->hooks[need];
	return nf_register_net_hooks(pernet->net, pernet->hooks[need], pernet->nr_hooks[need]);
}

/* Comes before a snapshot with @policy is published. */
int bloomnf_meet_needs(struct bloomnf_pernet *pernet, const struct bloomnf_policy *policy,
		       struct netlink_ext_ack *extack)
{
	unsigned long missing = bloomnf_policy_needs(policy) & ~pernet->needs_met;
	unsigned int need;
	int err;

	lockdep_assert_held(&pernet->transaction_mutex);
	for_each_set_bit(need, &missing, BLOOMNF_NR_NEEDS) {
		err = meet(pernet, need, extack);
		if (err)
			return err;
		set_bit(need, &pernet->needs_met);
	}
	return 0;
}

void bloomnf_release_need(struct bloomnf_pernet *pernet, enum bloomnf_need need)
{
	lockdep_assert_held(&pernet->transaction_mutex);
	if (!test_and_clear_bit(need, &pernet->needs_met))
		return;
	if (need == BLOOMNF_NEEDS_CONNTRACK)
		bloomnf_conntrack_put(pernet->net);
	nf_unregister_net_hooks(pernet->net, pernet->hooks[need], pernet->nr_hooks[need]);
}
