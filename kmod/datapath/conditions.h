/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the lists with conditions a packet meets. */
#ifndef _BLOOMNF_CONDITIONS_H
#define _BLOOMNF_CONDITIONS_H

#include "datapath/conntrack.h"
#include "state/pernet.h"

/* Those of the @lists that do not protect the address @near. */
unsigned long bloomnf_for_others(const struct bloomnf_snapshot *snapshot, unsigned int word,
				 unsigned long lists, enum bloomnf_family family,
				 const __be32 *near);
bool bloomnf_is_in_scope(const struct bloomnf_packet *packet, const struct bloomnf_policy *policy);
bool bloomnf_begins_conversation(const struct bloomnf_packet *packet,
				 const struct bloomnf_transport *transport, struct net *net);
struct bloomnf_matches bloomnf_test_rest(struct bloomnf_pernet *pernet,
					 struct bloomnf_snapshot *snapshot,
					 struct bloomnf_packet packet, unsigned int word,
					 unsigned long lists);

static __always_inline const __be32 *bloomnf_near_end(const struct bloomnf_packet *packet)
{
	if (!bloomnf_is_inbound(packet))
		return bloomnf_source(packet);
	if (bloomnf_is_early(packet) || !skb_get_nfct(packet->skb))
		return bloomnf_destination(packet);
	return bloomnf_original_destination(packet->skb, bloomnf_destination(packet));
}

/* @lists are those of one @word that hold its address, and apply in its direction. The protected
 * address is known at every stage, and needs no more of the packet.
 */
static __always_inline struct bloomnf_matches
bloomnf_test_conditions(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *snapshot,
			const struct bloomnf_packet *packet, unsigned int word, unsigned long lists)
{
	const struct bloomnf_masks *masks = &snapshot->masks[word];
	unsigned long limited = lists & masks->by_protected;

	if (limited)
		lists ^= bloomnf_for_others(snapshot, word, limited, packet->family,
					    bloomnf_near_end(packet));
	if (lists &
	    (masks->spare_replies | masks->by_port | masks->by_interface | masks->stateless))
		return bloomnf_test_rest(pernet, snapshot, *packet, word, lists);
	return (struct bloomnf_matches){ lists, lists };
}

#endif /* _BLOOMNF_CONDITIONS_H */
