/* SPDX-License-Identifier: GPL-2.0 */
/* The one path from a packet to its verdict, for every hook. Under the RCU read lock. */
#ifndef _BLOOMNF_ENFORCE_H
#define _BLOOMNF_ENFORCE_H

#include "datapath/packet.h"
#include "state/pernet.h"

/* After this many listed packets in a row on a CPU, the next is likely listed too, and the
 * prefilter would only add to its cost.
 */
#define BLOOMNF_FLOOD_RUN 16

DECLARE_PER_CPU(unsigned int, bloomnf_listed_run);

/* What the prefilter has said: an &enum bloomnf_answer, where BLOOMNF_ANSWER_NO stands for not
 * having been asked. It fits into a register.
 */
struct bloomnf_suspicion {
	u16 answer;
	u16 probes;
};

/* The rest of the path, for a packet that the prefilter has not cleared. Like the functions
 * below, these return NF_DROP or NF_ACCEPT, and ask the lists of @family.
 */
unsigned int bloomnf_enforce(struct bloomnf_pernet *pernet, struct bloomnf_packet packet,
			     enum bloomnf_family family, struct bloomnf_suspicion suspicion);
unsigned int bloomnf_enforce_xdp4(struct bloomnf_pernet *pernet, struct xdp_buff *xdp,
				  const void *ip);
unsigned int bloomnf_enforce_arrival4(struct bloomnf_pernet *pernet, struct sk_buff *skb,
				      const struct nf_hook_state *state,
				      struct bloomnf_suspicion suspicion);
unsigned int bloomnf_enforce_list(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *snapshot,
				  const struct bloomnf_list *list, struct bloomnf_packet packet,
				  enum bloomnf_family family);
unsigned int bloomnf_screen_embedded(struct bloomnf_pernet *pernet, struct bloomnf_packet packet);

/* Of the stages that an arriving packet may pass, one counts it. */
static __always_inline bool bloomnf_counts_packets(const struct bloomnf_packet *packet)
{
	return packet->stage == BLOOMNF_ARRIVAL || packet->stage == BLOOMNF_DEPARTURE;
}

static __always_inline unsigned int bloomnf_screen(struct bloomnf_pernet *pernet,
						   const struct bloomnf_packet *packet,
						   enum bloomnf_family family)
{
	const struct bloomnf_prefilter *filter = rcu_dereference(pernet->prefilter);
	struct bloomnf_suspicion suspicion = {};
	enum bloomnf_answer answer;
	unsigned int probes;

	if (unlikely(!filter))
		return NF_ACCEPT;

	if (likely(raw_cpu_read(bloomnf_listed_run) < BLOOMNF_FLOOD_RUN)) {
		answer = bloomnf_prefilter_ask(filter, family, bloomnf_listed_end(packet, family),
					       &probes);
		if (likely(answer == BLOOMNF_ANSWER_NO)) {
			raw_cpu_write(bloomnf_listed_run, 0);
			if (bloomnf_counts_packets(packet)) {
				bloomnf_count(pernet->counters, BLOOMNF_PACKETS, 1);
				bloomnf_count(pernet->counters, BLOOMNF_PROBES, probes);
			}
			return NF_ACCEPT;
		}
		suspicion = (struct bloomnf_suspicion){ answer, probes };
	}

	if (packet->family == BLOOMNF_IPV4 && packet->stage == BLOOMNF_XDP)
		return bloomnf_enforce_xdp4(pernet, packet->xdp, packet->ip);
	if (packet->family == BLOOMNF_IPV4 && packet->stage == BLOOMNF_ARRIVAL)
		return bloomnf_enforce_arrival4(pernet, packet->skb, packet->state, suspicion);
	return bloomnf_enforce(pernet, *packet, family, suspicion);
}

/* An IPv6 address that stands for an IPv4 one must get past the lists of both families. */
static __always_inline unsigned int bloomnf_filter(struct bloomnf_pernet *pernet,
						   const struct bloomnf_packet *packet)
{
	if (packet->family == BLOOMNF_IPV6 &&
	    unlikely(bloomnf_embeds_ipv4(bloomnf_listed_end(packet, BLOOMNF_IPV6))) &&
	    bloomnf_screen_embedded(pernet, *packet) == NF_DROP)
		return NF_DROP;
	return bloomnf_screen(pernet, packet, packet->family);
}

#endif /* _BLOOMNF_ENFORCE_H */
