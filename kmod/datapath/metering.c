// SPDX-License-Identifier: GPL-2.0
/* The hook for automatic bans: which packets count against their source, and for which lists. */
#include "datapath/conditions.h"
#include "datapath/enforce.h"
#include "datapath/exempt.h"
#include "datapath/hooks.h"
#include "state/lookup.h"

/* TCP counts its SYNs and ICMP its echo requests, however they are tracked. Of the rest, only
 * tracking knows what nobody has answered yet. Where it sees one direction, it takes all for that.
 */
static bool is_unsolicited(const struct bloomnf_packet *packet,
			   const struct bloomnf_transport *transport,
			   const struct bloomnf_policy *policy)
{
	enum ip_conntrack_info state = bloomnf_tracked_state(packet->skb);

	if (state != IP_CT_UNTRACKED && state != IP_CT_NEW && state != IP_CT_ESTABLISHED)
		return false;
	if (state == IP_CT_UNTRACKED || transport->protocol == IPPROTO_TCP ||
	    (state == IP_CT_NEW && bloomnf_policy_is_stateless(policy)))
		return bloomnf_begins_conversation(packet, transport, packet->state->net);
	return state == IP_CT_NEW || bloomnf_is_echo_request(packet, transport);
}

static bool is_counted(const struct bloomnf_packet *packet,
		       const struct bloomnf_transport *transport,
		       const struct bloomnf_policy *policy)
{
	const struct bloomnf_rule *rule = &policy->rule;

	if (rule->nr_ports && (transport->port_state != BLOOMNF_HAS_PORT ||
			       !bloomnf_ports_hold(rule->ports, rule->nr_ports, transport->protocol,
						   ntohs(transport->destination_port))))
		return false;
	return is_unsolicited(packet, transport, policy) && bloomnf_is_in_scope(packet, policy);
}

/* Whether an allow list of @family matches the packet, or list @id has its source already. */
static bool is_settled(struct bloomnf_pernet *pernet, const struct bloomnf_packet *packet,
		       enum bloomnf_family family, unsigned int id)
{
	struct bloomnf_listing listing;
	unsigned long allowing;
	unsigned int word;

	bloomnf_lookup(&pernet->snapshot, family, bloomnf_listed_end(packet, family), &listing);
	for (word = 0; word < listing.snapshot->nr_longs; word++) {
		allowing = listing.ids.bits[word] & listing.snapshot->masks[word].allow &
			   listing.snapshot->masks[word].inbound;
		if (bloomnf_test_conditions(pernet, listing.snapshot, packet, word, allowing).may)
			return true;
	}
	return bloomnf_ids_has(&listing.ids, id);
}

/* Few packets of a flood are nominated, so the others do not pay for this. */
static noinline bool is_spared(struct bloomnf_pernet *pernet, const struct bloomnf_packet *packet,
			       const struct bloomnf_prefix *source, unsigned int id)
{
	return bloomnf_is_exempt(packet) ||
	       bloomnf_protects_any(rcu_dereference(pernet->own_networks), source) ||
	       is_settled(pernet, packet, packet->family, id) ||
	       (source->family != packet->family && is_settled(pernet, packet, source->family, id));
}

/* All of IPv4 lies in one /64 behind NAT64. */
static struct bloomnf_prefix source_of(const struct bloomnf_packet *packet)
{
	if (packet->family == BLOOMNF_IPV4 ||
	    bloomnf_embeds_ipv4(bloomnf_listed_end(packet, BLOOMNF_IPV6)))
		return (struct bloomnf_prefix){ bloomnf_listed_end(packet, BLOOMNF_IPV4),
						BLOOMNF_IPV4, 32 };
	return bloomnf_prefix_of(BLOOMNF_IPV6, bloomnf_listed_end(packet, BLOOMNF_IPV6), 64);
}

/* A hook cannot sleep, so a worker makes the ban. Until then the meter stands in for it. */
static unsigned int count(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *snapshot,
			  const struct bloomnf_list *list, const struct bloomnf_packet *packet)
{
	struct bloomnf_prefix source = source_of(packet);
	struct bloomnf_nomination nomination __uninitialized;

	if (!bloomnf_meter_nominates(list->meter, &source, ktime_get_coarse_boottime_ns(),
				     &nomination) ||
	    is_spared(pernet, packet, &source, list->id) ||
	    !bloomnf_meter_convicts(list->meter, &nomination))
		return NF_ACCEPT;

	/* Pairs with the workqueue's barrier: a run that is pending will see the conviction. */
	smp_mb__after_atomic();
	if (!delayed_work_pending(&pernet->ban_work))
		queue_delayed_work(system_dfl_wq, &pernet->ban_work, 0);
	return bloomnf_enforce_list(pernet, snapshot, list, *packet, source.family);
}

unsigned int bloomnf_metering_hook(void *priv, struct sk_buff *skb,
				   const struct nf_hook_state *state)
{
	const struct bloomnf_packet packet = {
		.ip = skb_network_header(skb),
		.skb = skb,
		.state = state,
		.family = state->pf == NFPROTO_IPV4 ? BLOOMNF_IPV4 : BLOOMNF_IPV6,
		.stage = BLOOMNF_TRACKED,
	};
	struct bloomnf_pernet *pernet = priv;
	struct bloomnf_transport transport;
	struct bloomnf_snapshot *snapshot;
	const struct bloomnf_list *list;
	unsigned long lists;
	unsigned int word;

	/* Under a VRF a packet comes by twice. What is sent to a group is never answered. */
	snapshot = rcu_dereference(pernet->snapshot);
	if (!(snapshot->needs & BIT(BLOOMNF_NEEDS_METERING_HOOK)) || skb->pkt_type != PACKET_HOST ||
	    !state->in || netif_is_l3_master(state->in))
		return NF_ACCEPT;

	transport = bloomnf_find_transport(&packet);
	for (word = 0; word < snapshot->nr_longs; word++) {
		for (lists = snapshot->masks[word].metered; lists; lists &= lists - 1) {
			list = bloomnf_list_of(snapshot, word * BITS_PER_LONG + __ffs(lists));
			if (is_counted(&packet, &transport, &list->policy) &&
			    count(pernet, snapshot, list, &packet) == NF_DROP)
				return NF_DROP;
		}
	}
	return NF_ACCEPT;
}
