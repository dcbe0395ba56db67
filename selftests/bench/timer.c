// SPDX-License-Identifier: GPL-2.0
/* Times the PRE_ROUTING hooks of the caller's namespace, whoever owns them.
 * For User-mode Linux, which has one CPU; timer.py is the other end.
 */
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/nsproxy.h>
#include <linux/prandom.h>
#include <linux/proc_fs.h>
#include <linux/udp.h>

#include "core/pernet.h"

enum { OP_SEND, OP_SWEEP, OP_EMPTY_HOOK, OP_BYPASS, OP_FALSE_POSITIVES, OP_REJECTED };

struct request {
	u64 op;
	u64 words; /* in an address */
	u64 sources; /* the user's array, in network order */
	u64 count;
	u64 next; /* where in the array to start; moves on */
	u64 limit; /* nanoseconds for OP_SEND, otherwise addresses */
	u64 sent;
	u64 dropped;
	u64 timed; /* those of @sent that took @ns */
	u64 ns;
};

#define BURST 1024

static struct sk_buff *make_packet(struct net_device *dev, bool ipv4, __be32 **source)
{
	struct sk_buff *skb = alloc_skb(128, GFP_KERNEL);
	struct ipv6hdr *ip6;
	struct iphdr *ip;

	if (!skb)
		return NULL;

	skb->dev = dev;
	skb_reset_network_header(skb);
	if (ipv4) {
		ip = skb_put_zero(skb, sizeof(*ip));
		*ip = (struct iphdr){ .version = 4, .ihl = 5, .ttl = 64, .protocol = IPPROTO_UDP };
		ip->tot_len = htons(sizeof(*ip) + sizeof(struct udphdr));
		skb->protocol = htons(ETH_P_IP);
		*source = &ip->saddr;
	} else {
		ip6 = skb_put_zero(skb, sizeof(*ip6));
		*ip6 = (struct ipv6hdr){ .version = 6, .nexthdr = IPPROTO_UDP, .hop_limit = 64 };
		ip6->payload_len = htons(sizeof(struct udphdr));
		skb->protocol = htons(ETH_P_IPV6);
		*source = ip6->saddr.s6_addr32;
	}
	skb_set_transport_header(skb, skb->len);
	skb_put_zero(skb, sizeof(struct udphdr));
	return skb;
}

static void send_burst(struct request *request, const __be32 *sources, struct sk_buff *skb,
		       __be32 *source)
{
	u8 pf = request->words == 1 ? NFPROTO_IPV4 : NFPROTO_IPV6;
	struct net_device *dev = skb->dev;
	u64 next = request->next, dropped = 0;
	struct net *net = dev_net(dev);
	int i;

	/* A drop only gives up one of these. */
	refcount_set(&skb->users, BURST + 1);
	local_bh_disable();
	for (i = 0; i < BURST; i++) {
		if (!sources)
			*source = htonl((request->sent + i) * 2654435761U);
		else if (pf == NFPROTO_IPV4)
			*source = sources[next];
		else
			memcpy(source, &sources[4 * next], sizeof(struct in6_addr));
		if (++next == request->count)
			next = 0;

		dropped += nf_hook(pf, NF_INET_PRE_ROUTING, net, NULL, skb, dev, NULL, NULL) != 1;
		/* In a real stack, packets are too far apart to share their cache misses. */
		asm volatile("lfence" : : : "memory");
	}
	local_bh_enable();
	refcount_set(&skb->users, 1);

	request->next = next;
	request->dropped += dropped;
	request->sent += BURST;
}

static void time_bursts(struct request *request, const __be32 *sources, struct sk_buff *skb,
			__be32 *source)
{
	u64 start = ktime_get_ns();

	request->timed = 0;
	do {
		send_burst(request, sources, skb, source);
		request->timed += BURST;
		request->ns = ktime_get_ns() - start;
	} while ((sources ? request->ns : request->sent) < request->limit);
}

/* Without @sources, from distinct addresses all over IPv4. */
static int send(struct request *request, const __be32 *sources)
{
	struct net_device *dev = dev_get_by_name(current->nsproxy->net_ns, "wan0");
	struct sk_buff *skb;
	__be32 *source;

	if (!dev)
		return -ENODEV;
	skb = make_packet(dev, request->words == 1, &source);
	if (!skb) {
		dev_put(dev);
		return -ENOMEM;
	}

	/* The first half of a turn wins back the caches, which copying @sources has emptied. */
	if (sources)
		time_bursts(request, sources, skb, source);
	time_bursts(request, sources, skb, source);

	consume_skb(skb);
	dev_put(dev);
	return 0;
}

static unsigned int empty_hook(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	return NF_ACCEPT;
}

static const struct nf_hook_ops empty_hooks[] = {
	{ .hook = empty_hook, .pf = NFPROTO_IPV4, .hooknum = NF_INET_PRE_ROUTING },
	{ .hook = empty_hook, .pf = NFPROTO_IPV6, .hooknum = NF_INET_PRE_ROUTING },
};

/* bloomnf must have the only hook here, and nothing may change its lists. */
static struct bloomnf_snapshot *find_snapshot(void)
{
	struct net *net = current->nsproxy->net_ns;
	struct bloomnf_pernet *pernet;

	pernet = rcu_dereference_raw(net->nf.hooks_ipv4[NF_INET_PRE_ROUTING])->hooks[0].priv;
	return rcu_dereference_raw(pernet->snapshot);
}

/* With every region wide, all packets go to the lists. */
static void bypass_filter(struct bloomnf_prefilter *filter)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		memset(filter->regions[family].flags, BLOOMNF_REGION_WIDE,
		       filter->regions[family].count);
}

static bool gets_answer(const struct bloomnf_snapshot *snapshot, const __be32 *source, u64 words,
			enum bloomnf_answer wanted)
{
	enum bloomnf_family family = words == 1 ? BLOOMNF_IPV4 : BLOOMNF_IPV6;
	struct bloomnf_addr addr = bloomnf_addr_read(family, source);
	const struct bloomnf_list *list;
	unsigned int probes;

	if (bloomnf_prefilter_ask(snapshot->prefilter, family, addr, &probes) != wanted)
		return false;
	bloomnf_for_each_list(list, snapshot)
		if (bloomnf_ranges_hold(list->set.loaded[family], family, addr))
			return false;
	return true;
}

/* Writes the unlisted sources that get an answer over the user's array. For
 * false positives, which are rare, it tries neighbours of the given ones.
 */
static int select_sources(struct request *request, const __be32 *sources, bool false_positives)
{
	enum bloomnf_answer wanted = false_positives ? BLOOMNF_ANSWER_MAYBE : BLOOMNF_ANSWER_NO;
	u8 __user *to = u64_to_user_ptr(request->sources);
	const struct bloomnf_snapshot *snapshot = find_snapshot();
	size_t size = request->words * sizeof(__be32);
	struct rnd_state random;
	__be32 source[4];
	u64 i;

	prandom_seed_state(&random, 1);
	for (i = 0; i < request->limit && request->sent < request->count; i++) {
		memcpy(source, &sources[i % request->count * request->words], size);
		if (false_positives)
			prandom_bytes_state(&random, (u8 *)source + 2 + (size > 4),
					    size - 2 - (size > 4));
		if (gets_answer(snapshot, source, request->words, wanted) &&
		    copy_to_user(to + size * request->sent++, source, size))
			return -EFAULT;
	}
	return 0;
}

static int run_on_sources(struct request *request)
{
	__be32 *sources;
	int err;

	if (request->next >= request->count || (request->words != 1 && request->words != 4))
		return -EINVAL;
	sources = vmemdup_array_user(u64_to_user_ptr(request->sources), request->count,
				     request->words * sizeof(*sources));
	if (IS_ERR(sources))
		return PTR_ERR(sources);

	if (request->op == OP_SEND)
		err = send(request, sources);
	else
		err = select_sources(request, sources, request->op == OP_FALSE_POSITIVES);
	kvfree(sources);
	return err;
}

static long timer_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct request request;
	int err = 0;

	if (copy_from_user(&request, (void __user *)arg, sizeof(request)))
		return -EFAULT;

	if (request.op == OP_EMPTY_HOOK)
		err = nf_register_net_hooks(current->nsproxy->net_ns, empty_hooks, 2);
	else if (request.op == OP_BYPASS)
		bypass_filter(find_snapshot()->prefilter);
	else if (request.op == OP_SWEEP)
		err = send(&request, NULL);
	else
		err = run_on_sources(&request);

	return copy_to_user((void __user *)arg, &request, sizeof(request)) ? -EFAULT : err;
}

static const struct proc_ops timer_ops = { .proc_ioctl = timer_ioctl };

/* There is no exit: the empty hooks stay until the guest ends. */
static int __init timer_init(void)
{
	return proc_create(KBUILD_MODNAME, 0600, NULL, &timer_ops) ? 0 : -ENOMEM;
}
module_init(timer_init);

MODULE_DESCRIPTION("Times PRE_ROUTING hooks for bloomnf's benchmark");
MODULE_LICENSE("GPL");
