// SPDX-License-Identifier: GPL-2.0
/* For flood.py: a sender of frames, and the programs that bloomnf is compared with. */
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_helpers.h>

#define NR_SOURCES 100000
#define SENDER_IFINDEX 100

struct prefix {
	__u32 len;
	__be32 addr;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, NR_SOURCES);
	__type(key, __u32);
	__type(value, __be32);
} sources SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_LPM_TRIE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, 4000000);
	__type(key, struct prefix);
	__type(value, __u8);
} prefixes SEC(".maps");

static __u32 sent;

static __always_inline struct iphdr *ip_header(const struct xdp_md *ctx)
{
	struct iphdr *ip = (void *)(long)ctx->data + ETH_HLEN;

	return (void *)(ip + 1) <= (void *)(long)ctx->data_end ? ip : NULL;
}

SEC("xdp")
int send(struct xdp_md *ctx)
{
	__u32 index = sent++ % NR_SOURCES, sum = 0;
	const __be32 *source = bpf_map_lookup_elem(&sources, &index);
	struct iphdr *ip = ip_header(ctx);

	if (!source || !ip)
		return XDP_ABORTED;
	ip->saddr = *source;
	ip->check = 0;
	for (unsigned int i = 0; i < sizeof(*ip) / 2; i++)
		sum += ((volatile __u16 *)ip)[i];
	sum = (sum & 0xffff) + (sum >> 16);
	ip->check = ~(sum + (sum >> 16));
	return (int)bpf_redirect(SENDER_IFINDEX, 0);
}

SEC("xdp")
int drop(void)
{
	return XDP_DROP;
}

SEC("xdp")
int pass(void)
{
	return XDP_PASS;
}

SEC("xdp")
int trie(struct xdp_md *ctx)
{
	const struct iphdr *ip = ip_header(ctx);
	struct prefix key = { 32, ip ? ip->saddr : 0 };

	return bpf_map_lookup_elem(&prefixes, &key) ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
