// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <net/ndisc.h>
#include <net/netfilter/nf_conntrack_core.h>
#include <net/netfilter/nf_conntrack_expect.h>

#include "datapath/conntrack.h"

/* Valid in a namespace that holds nf_conntrack. NULL if the kernel does not export them. */
static typeof(nf_conntrack_find_get) *find_connection __read_mostly;
static typeof(__nf_ct_expect_find) *find_expectation __read_mostly;

static void put_symbols(void)
{
	if (READ_ONCE(find_expectation))
		symbol_put(__nf_ct_expect_find);
	if (READ_ONCE(find_connection))
		symbol_put(nf_conntrack_find_get);
	symbol_put(nf_ct_netns_get);
}

/* Loads nf_conntrack if need be, and keeps it until bloomnf_conntrack_put(). */
int bloomnf_conntrack_get(struct net *net, struct netlink_ext_ack *extack)
{
	typeof(nf_ct_netns_get) *get = symbol_request(nf_ct_netns_get);
	int err;

	if (!get) {
		NL_SET_ERR_MSG(extack, "telling replies needs the module nf_conntrack");
		return -EOPNOTSUPP;
	}
	WRITE_ONCE(find_connection, symbol_get(nf_conntrack_find_get));
	WRITE_ONCE(find_expectation, symbol_get(__nf_ct_expect_find));
	err = get(net, NFPROTO_INET);
	if (err)
		put_symbols();
	return err;
}

void bloomnf_conntrack_put(struct net *net)
{
	typeof(nf_ct_netns_put) *put = symbol_get(nf_ct_netns_put);

	/* This fails only after a forced rmmod. */
	if (!put)
		return;
	put(net, NFPROTO_INET);
	symbol_put(nf_ct_netns_put);
	put_symbols();
}

static const struct nf_conntrack_tuple *first_tuple(const struct nf_conn *ct)
{
	return &ct->tuplehash[IP_CT_DIR_ORIGINAL].tuple;
}

/* Tracking that starts in mid-stream takes whoever sends first for the client. Such an entry
 * is liberal and has seen no SYN's options. Then the lower port is the likelier server.
 * Anyone can fake that, so it may only count against a packet.
 */
static bool is_tracked_backwards(const struct nf_conn *ct)
{
	const u8 flags = IP_CT_TCP_FLAG_BE_LIBERAL | IP_CT_TCP_FLAG_WINDOW_SCALE;
	const struct nf_conntrack_tuple *tuple = first_tuple(ct);

	return nf_ct_protonum(ct) == IPPROTO_TCP &&
	       (READ_ONCE(ct->proto.tcp.seen[0].flags) & flags) == IP_CT_TCP_FLAG_BE_LIBERAL &&
	       ntohs(tuple->src.u.all) < ntohs(tuple->dst.u.all);
}

/* NULL for an untracked or invalid packet. */
static const struct nf_conn *connection_of(const struct sk_buff *skb, enum ip_conntrack_info *info)
{
	const struct nf_conn *ct = nf_ct_get(skb, info);

	return ct && !nf_ct_is_template(ct) ? ct : NULL;
}

/* IP_CT_UNTRACKED for an invalid packet too. */
enum ip_conntrack_info bloomnf_tracked_state(const struct sk_buff *skb)
{
	enum ip_conntrack_info info;

	return connection_of(skb, &info) ? info : IP_CT_UNTRACKED;
}

/* Neighbours need this to exchange replies, but it is not tracked. No router passes it on. */
static bool resolves_neighbour(const struct bloomnf_packet *packet)
{
	const struct ipv6hdr *ip = packet->ip;
	struct bloomnf_transport transport;
	int type;

	if (packet->family != BLOOMNF_IPV6 || ip->hop_limit != 255 || ip->nexthdr != IPPROTO_ICMPV6)
		return false;
	transport = bloomnf_find_transport(packet);
	type = bloomnf_icmp_type(packet, &transport);
	return type == NDISC_NEIGHBOUR_SOLICITATION || type == NDISC_NEIGHBOUR_ADVERTISEMENT;
}

bool bloomnf_is_tracked_as_reply(const struct sk_buff *skb)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = connection_of(skb, &info);

	if (!ct)
		return false;
	/* An ICMP error. Before there is a reply, an expected connection looks the same. */
	if (info == IP_CT_RELATED_REPLY ||
	    (info == IP_CT_RELATED && (!ct->master || test_bit(IPS_SEEN_REPLY_BIT, &ct->status))))
		return true;
	/* A connection that a helper expected, such as FTP's data, goes with the one that asked. */
	if (ct->master)
		return !nf_inet_addr_cmp(&ct->tuplehash[CTINFO2DIR(info)].tuple.src.u3,
					 &first_tuple(ct->master)->src.u3);
	return info == IP_CT_ESTABLISHED_REPLY && !is_tracked_backwards(ct);
}

bool bloomnf_is_reply(const struct bloomnf_packet *packet)
{
	return bloomnf_is_tracked_as_reply(packet->skb) || resolves_neighbour(packet);
}

/* Under a VRF the hook sees a packet again after DNAT, and must judge the same port. */
__be16 bloomnf_original_port(const struct bloomnf_packet *packet,
			     const struct bloomnf_transport *transport)
{
	const struct nf_conn *ct = NULL;
	enum ip_conntrack_info info;

	if (!bloomnf_is_early(packet) && bloomnf_is_inbound(packet))
		ct = connection_of(packet->skb, &info);
	if (!ct || nf_ct_protonum(ct) != transport->protocol)
		return transport->destination_port;
	return ct->tuplehash[CTINFO2DIR(info)].tuple.dst.u.all;
}

/* Likewise for the address. */
const __be32 *bloomnf_original_destination(const struct sk_buff *skb, const __be32 *destination)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = connection_of(skb, &info);

	/* An ICMP error belongs to the connection that it quotes, and goes to the same address. */
	return ct ? ct->tuplehash[CTINFO2DIR(info)].tuple.dst.u3.ip6 : destination;
}

/* Firewall rules choose a packet's zone, so an early hook cannot. It learns that there are zones
 * from the packets that replies would answer, which are sent here or arrive to be forwarded.
 */
void bloomnf_note_zone(struct bloomnf_pernet *pernet, const struct sk_buff *skb)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = nf_ct_get(skb, &info);

	if (unlikely(ct && nf_ct_zone(ct)->id) && !READ_ONCE(pernet->has_zones))
		WRITE_ONCE(pernet->has_zones, true);
}

/* Whether tracking will look a packet up as it arrives. tc may rewrite it, or send it elsewhere. */
bool bloomnf_can_foresee_tracking(const struct bloomnf_pernet *pernet, const struct net_device *dev)
{
	return test_bit(BLOOMNF_NEEDS_CONNTRACK, &pernet->needs_met) &&
	       READ_ONCE(find_connection) && READ_ONCE(find_expectation) &&
	       !READ_ONCE(pernet->has_zones) && !bloomnf_has_tc_ingress(dev);
}

/* The table also has the tuple of each connection's replies, as NAT has made it. */
static bool is_awaited(struct net *net, const struct bloomnf_packet *packet,
		       const struct bloomnf_transport *transport)
{
	struct nf_conntrack_tuple tuple = { .src.u.all = transport->source_port,
					    .dst.u.all = transport->destination_port,
					    .dst.protonum = transport->protocol };
	struct nf_conntrack_tuple_hash *found;

	if (packet->family == BLOOMNF_IPV4) {
		tuple.src.l3num = NFPROTO_IPV4;
		tuple.src.u3.ip = *bloomnf_source(packet);
		tuple.dst.u3.ip = *bloomnf_destination(packet);
	} else {
		tuple.src.l3num = NFPROTO_IPV6;
		memcpy(&tuple.src.u3, bloomnf_source(packet), sizeof(tuple.src.u3));
		memcpy(&tuple.dst.u3, bloomnf_destination(packet), sizeof(tuple.dst.u3));
	}
	if (READ_ONCE(find_expectation)(net, &nf_ct_zone_dflt, &tuple))
		return true;
	found = READ_ONCE(find_connection)(net, &nf_ct_zone_dflt, &tuple);
	if (found)
		nf_conntrack_put(&nf_ct_tuplehash_to_ctrack(found)->ct_general);
	return found;
}

/* A bare SYN may be one too: in a simultaneous open, or for FTP's data. */
bool bloomnf_may_be_reply(const struct bloomnf_pernet *pernet, const struct bloomnf_packet *packet)
{
	struct bloomnf_transport transport = bloomnf_find_transport(packet);

	if (transport.is_fragment)
		return true;
	if (transport.port_state != BLOOMNF_HAS_PORT || transport.protocol == IPPROTO_SCTP)
		return !bloomnf_is_echo_request(packet, &transport);
	return !bloomnf_can_foresee_tracking(pernet, bloomnf_device(packet)) ||
	       is_awaited(pernet->net, packet, &transport);
}
