// SPDX-License-Identifier: GPL-2.0
/* Each condition is a function that takes lists away: from both sets of matches if the packet
 * fails it, and from the sure ones if this stage cannot tell. The cheapest comes first.
 */
#include <linux/tcp.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "datapath/conditions.h"
#include "datapath/conntrack.h"
#include "datapath/uppers.h"

struct trial {
	const struct bloomnf_packet *packet;
	struct bloomnf_snapshot *snapshot;
	unsigned int word;
	struct bloomnf_matches matches;
	/* Only at the early stages. */
	const struct bloomnf_uppers *uppers;
};

static void rule_out(struct trial *trial, unsigned long lists)
{
	trial->matches.sure &= ~lists;
	trial->matches.may &= ~lists;
}

static const struct bloomnf_policy *policy_of(const struct trial *trial, unsigned int bit)
{
	return &bloomnf_list_of(trial->snapshot, trial->word * BITS_PER_LONG + bit)->policy;
}

/* Under a VRF, the other one of the port and the VRF's own device. */
static const char *vrf_partner(const struct bloomnf_packet *packet, struct net_device *dev)
{
	struct net_device *partner = NULL;

	if (netif_is_l3_slave(dev))
		partner = netdev_master_upper_dev_get_rcu(dev);
	else if (netif_is_l3_master(dev) && bloomnf_is_inbound(packet))
		partner = dev_get_by_index_rcu(dev_net(dev), packet->family == BLOOMNF_IPV4 ?
								     IPCB(packet->skb)->iif :
								     IP6CB(packet->skb)->iif);
	return partner ? partner->name : NULL;
}

static void test_interface(struct trial *trial, unsigned long lists)
{
	struct net_device *dev = bloomnf_device(trial->packet);
	const char *partner;

	if (trial->uppers) {
		trial->matches.sure &= trial->uppers->sure.bits[trial->word];
		trial->matches.may &= trial->uppers->may.bits[trial->word];
		return;
	}
	partner = dev ? vrf_partner(trial->packet, dev) : NULL;
	for (; lists; lists &= lists - 1)
		if (!bloomnf_scope_covers(policy_of(trial, __ffs(lists)), dev ? dev->name : "",
					  partner))
			rule_out(trial, BIT(__ffs(lists)));
}

static __always_inline unsigned long for_others(const struct bloomnf_snapshot *snapshot,
						unsigned int word, unsigned long lists,
						enum bloomnf_family family, const __be32 *near)
{
	struct bloomnf_addr addr = bloomnf_addr_read(family, near);
	const struct bloomnf_list *list;
	unsigned long rest;

	for (rest = lists; rest; rest &= rest - 1) {
		list = bloomnf_list_of(snapshot, word * BITS_PER_LONG + __ffs(rest));
		if (bloomnf_protects(list->policy.protected, family, addr))
			lists ^= rest & -rest;
	}
	return lists;
}

unsigned long bloomnf_for_others(const struct bloomnf_snapshot *snapshot, unsigned int word,
				 unsigned long lists, enum bloomnf_family family,
				 const __be32 *near)
{
	return family == BLOOMNF_IPV4 ? for_others(snapshot, word, lists, BLOOMNF_IPV4, near) :
					for_others(snapshot, word, lists, BLOOMNF_IPV6, near);
}

/* For an inbound packet at a netfilter hook: whether it has the interface and the protected
 * address of @policy.
 */
bool bloomnf_is_in_scope(const struct bloomnf_packet *packet, const struct bloomnf_policy *policy)
{
	struct net_device *dev = packet->state->in;

	if (policy->nr_interfaces &&
	    !bloomnf_scope_covers(policy, dev->name, vrf_partner(packet, dev)))
		return false;
	return !policy->protected ||
	       bloomnf_protects(policy->protected, packet->family,
				bloomnf_addr_read(packet->family, bloomnf_near_end(packet)));
}

/* XDP reads only the first of a frame's buffers. */
static bool is_partly_hidden(const struct bloomnf_packet *packet)
{
	return packet->stage == BLOOMNF_XDP &&
	       xdp_get_buff_len(packet->xdp) > packet->xdp->data_end - packet->xdp->data;
}

static void test_port(struct trial *trial, unsigned long lists,
		      const struct bloomnf_transport *transport)
{
	u16 port = ntohs(bloomnf_original_port(trial->packet, transport));

	if (transport->port_state == BLOOMNF_HIDDEN_PORT && is_partly_hidden(trial->packet)) {
		trial->matches.sure &= ~lists;
		return;
	}
	for (; lists; lists &= lists - 1)
		if (!bloomnf_port_matches(policy_of(trial, __ffs(lists)), transport->port_state,
					  transport->protocol, port))
			rule_out(trial, BIT(__ffs(lists)));
}

/* An early hook asks connection tracking only if that decides whether it drops. */
static bool hangs_on(const struct trial *trial, unsigned long lists)
{
	const struct bloomnf_masks *masks = &trial->snapshot->masks[trial->word];

	return lists & masks->drop && !(trial->matches.sure & masks->drop & ~lists) &&
	       !(trial->matches.may & masks->allow);
}

static void test_reply(struct trial *trial, unsigned long lists, struct bloomnf_pernet *pernet)
{
	const struct bloomnf_packet *packet = trial->packet;

	if (packet->stage > BLOOMNF_ARRIVAL) {
		if (bloomnf_is_reply(packet))
			rule_out(trial, lists);
	} else if (!trial->uppers || !trial->uppers->is_routed || !hangs_on(trial, lists) ||
		   bloomnf_may_be_reply(pernet, packet)) {
		trial->matches.sure &= ~lists;
	}
}

/* Only an evasion hides its ports or its flags, so that counts as a beginning too. */
bool bloomnf_begins_conversation(const struct bloomnf_packet *packet,
				 const struct bloomnf_transport *transport, struct net *net)
{
	const struct tcphdr *tcp;
	struct tcphdr copy;

	if (transport->port_state == BLOOMNF_HIDDEN_PORT)
		return !is_partly_hidden(packet);
	if (transport->port_state != BLOOMNF_HAS_PORT)
		return bloomnf_is_echo_request(packet, transport);
	if (transport->protocol != IPPROTO_TCP)
		return transport->protocol == IPPROTO_UDP &&
		       !bloomnf_is_ephemeral(net, ntohs(bloomnf_original_port(packet, transport)));

	tcp = bloomnf_read(packet, transport->offset, offsetof(struct tcphdr, window), &copy);
	return tcp ? tcp->syn && !tcp->ack : !is_partly_hidden(packet);
}

struct bloomnf_matches bloomnf_test_rest(struct bloomnf_pernet *pernet,
					 struct bloomnf_snapshot *snapshot,
					 struct bloomnf_packet packet, unsigned int word,
					 unsigned long lists)
{
	struct trial trial = { &packet, snapshot, word, { lists, lists } };
	const struct bloomnf_masks *masks = &snapshot->masks[word];
	struct bloomnf_transport transport __uninitialized;
	struct bloomnf_uppers scratch __uninitialized;

	if (bloomnf_is_early(&packet) && lists & (masks->by_interface | masks->spare_replies))
		trial.uppers = bloomnf_uppers_of(snapshot, bloomnf_device(&packet), &scratch);

	if (lists & masks->by_interface)
		test_interface(&trial, lists & masks->by_interface);
	if (trial.matches.may & (masks->stateless | masks->by_port))
		transport = bloomnf_find_transport(&packet);
	if (trial.matches.may & masks->stateless &&
	    !bloomnf_begins_conversation(&packet, &transport, pernet->net))
		rule_out(&trial, masks->stateless);
	if (trial.matches.may & masks->by_port)
		test_port(&trial, trial.matches.may & masks->by_port, &transport);
	if (trial.matches.sure & masks->spare_replies)
		test_reply(&trial, trial.matches.sure & masks->spare_replies, pernet);
	return trial.matches;
}
