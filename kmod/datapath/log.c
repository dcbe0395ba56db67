// SPDX-License-Identifier: GPL-2.0
#include <linux/if_arp.h>
#include <linux/ip.h>
#include <linux/kmod.h>
#include <net/netfilter/nf_log.h>

#include "datapath/log.h"

/* The kernel log's backend binds itself to each family that has no other. Without one the
 * lists work all the same, and an administrator may bind one later.
 */
void bloomnf_log_request_backend(void)
{
	request_module("nf-logger-%u-%u", NFPROTO_IPV4, NF_LOG_TYPE_LOG);
	request_module("nf-logger-%u-%u", NFPROTO_IPV6, NF_LOG_TYPE_LOG);
}

/* Returns whether the list logs this packet. */
bool bloomnf_log_admit(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	atomic_t *drained_at = &pernet->log_drained_at[list->id];
	int old = atomic_read(drained_at);
	u32 backlog = bloomnf_log_backlog(old);

	return list->policy.log && bloomnf_log_has_room(backlog) &&
	       atomic_try_cmpxchg(drained_at, &old, (u32)jiffies + backlog + HZ);
}

void bloomnf_log(const struct bloomnf_list *list, const struct sk_buff *skb,
		 const struct nf_hook_state *state)
{
	static const char *const actions[] = {
		[BLOOMNF_ACTION_DROP] = "drop",
		[BLOOMNF_ACTION_ALLOW] = "allow",
		[BLOOMNF_ACTION_MARK] = "mark",
		[BLOOMNF_ACTION_COUNT] = "count",
	};

	nf_log_packet(state->net, state->pf, state->hook, skb, state->in, state->out, NULL,
		      KBUILD_MODNAME " %s %s: ", actions[list->policy.action], list->name);
}

/* An early drop has no sk_buff as the loggers expect it, so this makes one of the @len bytes
 * at @ip. Leaving the packet to a later hook would let it through a bridge. @mac may be NULL.
 */
void bloomnf_log_frame(const struct bloomnf_list *list, struct net_device *dev, const void *mac,
		       const void *ip, u32 len)
{
	bool is_ipv4 = ((const struct iphdr *)ip)->version == 4;
	const struct nf_hook_state state = { .hook = NF_INET_PRE_ROUTING,
					     .pf = is_ipv4 ? NFPROTO_IPV4 : NFPROTO_IPV6,
					     .in = dev,
					     .net = dev_net(dev) };
	u32 mac_len = mac && dev->type == ARPHRD_ETHER ? ETH_HLEN : 0;
	struct sk_buff *skb = alloc_skb(NET_IP_ALIGN + LL_MAX_HEADER + len,
					GFP_ATOMIC | __GFP_NOWARN);

	if (!skb)
		return;
	/* Some loggers read the device's length of header, whatever the packet has. */
	memset(skb->head, 0, skb_end_offset(skb));
	skb_reserve(skb, mac_len ? NET_IP_ALIGN : 0);
	skb_reset_mac_header(skb);
	if (mac_len)
		skb_put_data(skb, mac, mac_len);
	skb_put_data(skb, ip, len);
	skb_pull(skb, mac_len);
	skb_reset_network_header(skb);
	skb->protocol = htons(is_ipv4 ? ETH_P_IP : ETH_P_IPV6);
	skb->dev = dev;
	bloomnf_log(list, skb, &state);
	consume_skb(skb);
}
