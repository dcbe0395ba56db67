// SPDX-License-Identifier: GPL-2.0
/* Times the PRE_ROUTING hooks of the caller's namespace, whoever owns them.
 * For a guest with one CPU; timer.py is the other end.
 */
#include <linux/bpf.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/nsproxy.h>
#include <linux/prandom.h>
#include <linux/proc_fs.h>
#include <linux/udp.h>

#include "state/pernet.h"

enum {
	OP_SEND,
	OP_SWEEP,
	OP_EMPTY_HOOK,
	OP_MAP_HOOK,
	OP_BYPASS,
	OP_FALSE_POSITIVES,
	OP_REJECTED,
	OP_SEND_ONCE
};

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
	u64 map_fd;
	u64 forward; /* IPv4: what passes goes on to FORWARD, to the source before it */
};

#define BURST 1024

/* One packet stands for all. Only its source changes. */
struct packet {
	struct sk_buff *skb;
	__be32 *source;
	u8 pf;
};

static int make_packet(struct packet *packet, bool ipv4)
{
	struct net_device *dev = __dev_get_by_name(current->nsproxy->net_ns, "wan0");
	struct sk_buff *skb = dev ? alloc_skb(128, GFP_KERNEL) : NULL;
	struct ipv6hdr *ip6;
	struct udphdr *udp;
	struct iphdr *ip;

	if (!skb)
		return dev ? -ENOMEM : -ENODEV;

	skb->dev = dev;
	skb_reset_network_header(skb);
	if (ipv4) {
		ip = skb_put_zero(skb, sizeof(*ip));
		*ip = (struct iphdr){ .version = 4, .ihl = 5, .ttl = 64, .protocol = IPPROTO_UDP };
		ip->tot_len = htons(sizeof(*ip) + sizeof(struct udphdr));
		skb->protocol = htons(ETH_P_IP);
		*packet = (struct packet){ skb, &ip->saddr, NFPROTO_IPV4 };
	} else {
		ip6 = skb_put_zero(skb, sizeof(*ip6));
		*ip6 = (struct ipv6hdr){ .version = 6, .nexthdr = IPPROTO_UDP, .hop_limit = 64 };
		ip6->payload_len = htons(sizeof(struct udphdr));
		skb->protocol = htons(ETH_P_IPV6);
		*packet = (struct packet){ skb, ip6->saddr.s6_addr32, NFPROTO_IPV6 };
	}
	skb_set_transport_header(skb, skb->len);
	udp = skb_put_zero(skb, sizeof(*udp));
	udp->len = htons(sizeof(*udp));
	return 0;
}

/* A drop gives up one of the packet's references. */
static __always_inline bool is_dropped(struct packet packet)
{
	struct net_device *dev = packet.skb->dev;

	return nf_hook(packet.pf, NF_INET_PRE_ROUTING, dev_net(dev), NULL, packet.skb, dev, NULL,
		       NULL) != 1;
}

static bool is_dropped_by_router(struct packet packet)
{
	struct net_device *dev = packet.skb->dev;
	bool dropped = is_dropped(packet) || nf_hook(packet.pf, NF_INET_FORWARD, dev_net(dev), NULL,
						     packet.skb, dev, dev, NULL) != 1;

	nf_reset_ct(packet.skb);
	ip_hdr(packet.skb)->daddr = *packet.source;
	return dropped;
}

static void send_burst(struct request *request, const __be32 *sources, struct packet packet)
{
	u64 next = request->next, dropped = 0;
	int i;

	refcount_set(&packet.skb->users, BURST + 1);
	local_bh_disable();
	for (i = 0; i < BURST; i++) {
		if (!sources)
			*packet.source = htonl((request->sent + i) * 2654435761U);
		else if (packet.pf == NFPROTO_IPV4)
			*packet.source = sources[next];
		else
			memcpy(packet.source, &sources[4 * next], sizeof(struct in6_addr));
		if (++next == request->count)
			next = 0;

		dropped += unlikely(request->forward) ? is_dropped_by_router(packet) :
							is_dropped(packet);
		/* In a real stack, packets are too far apart to share their cache misses. */
		asm volatile("lfence" : : : "memory");
	}
	local_bh_enable();
	refcount_set(&packet.skb->users, 1);

	request->next = next;
	request->dropped += dropped;
	request->sent += BURST;
}

/* Without @sources, from distinct addresses all over IPv4. */
static void time_bursts(struct request *request, const __be32 *sources, struct packet packet)
{
	u64 start = ktime_get_ns();

	request->timed = 0;
	do {
		send_burst(request, sources, packet);
		request->timed += BURST;
		request->ns = ktime_get_ns() - start;
	} while ((sources ? request->ns : request->sent) < request->limit);
}

/* IPv4: each packet begins a connection. The user's array keeps the sources of the dropped. */
static int send_once(struct request *request, __be32 *sources, struct packet packet)
{
	u64 start = ktime_get_ns(), i, end;

	for (i = 0; i < request->count; cond_resched()) {
		refcount_set(&packet.skb->users, BURST + 1);
		local_bh_disable();
		for (end = min(i + BURST, request->count); i < end; i++) {
			*packet.source = sources[i];
			if (is_dropped(packet))
				sources[request->dropped++] = *packet.source;
			nf_reset_ct(packet.skb);
			asm volatile("lfence" : : : "memory");
		}
		local_bh_enable();
		refcount_set(&packet.skb->users, 1);
	}
	request->ns = ktime_get_ns() - start;
	return copy_to_user(u64_to_user_ptr(request->sources), sources,
			    request->dropped * sizeof(*sources)) ?
		       -EFAULT :
		       0;
}

static unsigned int empty_hook(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	return NF_ACCEPT;
}

static const struct nf_hook_ops empty_hooks[] = {
	{ .hook = empty_hook, .pf = NFPROTO_IPV4, .hooknum = NF_INET_PRE_ROUTING },
	{ .hook = empty_hook, .pf = NFPROTO_IPV6, .hooknum = NF_INET_PRE_ROUTING },
};

/* A map at its best: with no BPF program around the look-up, and no expiry. */
static unsigned int map_hook(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct {
		u32 len;
		struct in6_addr addr;
	} key;
	struct bpf_map *map = priv;

	if (state->pf == NFPROTO_IPV4) {
		key.len = 32;
		key.addr.s6_addr32[0] = ip_hdr(skb)->saddr;
	} else {
		key.len = 128;
		key.addr = ipv6_hdr(skb)->saddr;
	}
	if (map->map_type == BPF_MAP_TYPE_HASH)
		return map->ops->map_lookup_elem(map, &key.addr) ? NF_DROP : NF_ACCEPT;
	return map->ops->map_lookup_elem(map, &key) ? NF_DROP : NF_ACCEPT;
}

static int add_map_hook(const struct request *request)
{
	struct bpf_map *map = bpf_map_get(request->map_fd);
	struct nf_hook_ops *ops;

	if (IS_ERR(map))
		return PTR_ERR(map);
	ops = kmemdup(&empty_hooks[request->words != 1], sizeof(*ops), GFP_KERNEL);
	if (!ops)
		return -ENOMEM;
	ops->hook = map_hook;
	ops->priv = map;
	return nf_register_net_hook(current->nsproxy->net_ns, ops);
}

/* bloomnf must have the only hook here, and nothing may change its lists. */
static struct bloomnf_prefilter *find_prefilter(void)
{
	struct net *net = current->nsproxy->net_ns;
	struct bloomnf_pernet *pernet;

	pernet = rcu_dereference_raw(net->nf.hooks_ipv4[NF_INET_PRE_ROUTING])->hooks[0].priv;
	return rcu_dereference_raw(pernet->prefilter);
}

/* With every region wide, all packets go to the lists. */
static void bypass_filter(struct bloomnf_prefilter *filter)
{
	enum bloomnf_family family;

	bloomnf_for_each_family(family)
		bitmap_fill(filter->regions[family].flags,
			    filter->regions[family].nr_flags * BLOOMNF_REGION_BITS);
}

static bool gets_answer(const struct bloomnf_prefilter *filter, const __be32 *source, u64 words,
			enum bloomnf_answer wanted)
{
	enum bloomnf_family family = words == 1 ? BLOOMNF_IPV4 : BLOOMNF_IPV6;
	unsigned int probes;

	return bloomnf_prefilter_ask(filter, family, bloomnf_addr_read(family, source), &probes) ==
	       wanted;
}

/* Writes the unlisted sources that get an answer over the user's array. For
 * false positives, which are rare, it tries neighbours of the given ones.
 */
static int select_sources(struct request *request, const __be32 *sources, struct packet packet)
{
	bool false_positives = request->op == OP_FALSE_POSITIVES;
	enum bloomnf_answer wanted = false_positives ? BLOOMNF_ANSWER_MAYBE : BLOOMNF_ANSWER_NO;
	const struct bloomnf_prefilter *filter = find_prefilter();
	u8 __user *to = u64_to_user_ptr(request->sources);
	size_t size = request->words * sizeof(__be32);
	struct rnd_state random;
	bool listed;
	u64 i;

	prandom_seed_state(&random, 1);
	for (i = 0; i < request->limit && request->sent < request->count; i++) {
		memcpy(packet.source, &sources[i % request->count * request->words], size);
		if (false_positives)
			prandom_bytes_state(&random, (u8 *)packet.source + 2 + (size > 4),
					    size - 2 - (size > 4));
		if (!gets_answer(filter, packet.source, request->words, wanted))
			continue;
		refcount_set(&packet.skb->users, 2);
		listed = is_dropped(packet);
		refcount_set(&packet.skb->users, 1);
		if (!listed && copy_to_user(to + size * request->sent++, packet.source, size))
			return -EFAULT;
	}
	return 0;
}

static int run_on_sources(struct request *request, struct packet packet)
{
	__be32 *sources;
	int err = 0;

	if (request->next >= request->count || (request->words != 1 && request->words != 4))
		return -EINVAL;
	sources = vmemdup_array_user(u64_to_user_ptr(request->sources), request->count,
				     request->words * sizeof(*sources));
	if (IS_ERR(sources))
		return PTR_ERR(sources);

	if (request->op == OP_SEND) {
		/* The first half of a turn wins back the caches, which the copy has emptied. */
		time_bursts(request, sources, packet);
		time_bursts(request, sources, packet);
	} else if (request->op == OP_SEND_ONCE) {
		err = send_once(request, sources, packet);
	} else {
		err = select_sources(request, sources, packet);
	}
	kvfree(sources);
	return err;
}

static int run_with_packet(struct request *request)
{
	struct packet packet;
	int err = make_packet(&packet, request->words == 1);

	if (err)
		return err;
	if (request->op == OP_SWEEP)
		time_bursts(request, NULL, packet);
	else
		err = run_on_sources(request, packet);
	consume_skb(packet.skb);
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
	else if (request.op == OP_MAP_HOOK)
		err = add_map_hook(&request);
	else if (request.op == OP_BYPASS)
		bypass_filter(find_prefilter());
	else
		err = run_with_packet(&request);

	return copy_to_user((void __user *)arg, &request, sizeof(request)) ? -EFAULT : err;
}

static const struct proc_ops timer_ops = { .proc_ioctl = timer_ioctl };

/* There is no exit: the hooks stay until the guest ends. */
static int __init timer_init(void)
{
	return proc_create(KBUILD_MODNAME, 0600, NULL, &timer_ops) ? 0 : -ENOMEM;
}
module_init(timer_init);

MODULE_DESCRIPTION("Times PRE_ROUTING hooks for bloomnf's benchmark");
MODULE_IMPORT_NS(BPF_INTERNAL);
MODULE_LICENSE("GPL");
