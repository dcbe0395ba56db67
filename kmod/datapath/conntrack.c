// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <net/netfilter/nf_conntrack.h>

#include "datapath/conntrack.h"

/* Loads nf_conntrack if need be, and keeps it until bloomnf_conntrack_put(). */
int bloomnf_conntrack_get(struct net *net, struct netlink_ext_ack *extack)
{
	typeof(nf_ct_netns_get) *get = symbol_request(nf_ct_netns_get);
	int err;

	if (!get) {
		NL_SET_ERR_MSG(extack, "allowing replies needs the module nf_conntrack");
		return -EOPNOTSUPP;
	}
	err = get(net, NFPROTO_INET);
	if (err)
		symbol_put(nf_ct_netns_get);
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
	symbol_put(nf_ct_netns_get);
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

/* Untracked and invalid packets are no replies. */
bool bloomnf_is_reply(const struct sk_buff *skb)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = nf_ct_get(skb, &info);

	if (!ct || nf_ct_is_template(ct))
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

/* Under a VRF the hook sees a packet again after DNAT, and must judge the same port. */
__be16 bloomnf_port_on_arrival(const struct sk_buff *skb, u8 protocol, __be16 port)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = nf_ct_get(skb, &info);

	if (!ct || nf_ct_is_template(ct) || nf_ct_protonum(ct) != protocol)
		return port;
	return ct->tuplehash[CTINFO2DIR(info)].tuple.dst.u.all;
}
