// SPDX-License-Identifier: GPL-2.0
#include <linux/bpf.h>
#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/if_vlan.h>
#include <linux/module.h>

#include "datapath/enforce.h"
#include "datapath/hooks.h"

#if defined(CONFIG_DEBUG_INFO_BTF_MODULES) && defined(HAVE_BTF_KFUNCS_START)
BTF_KFUNCS_START(kfunc_ids)
BTF_ID_FLAGS(func, bloomnf_xdp_verdict)
BTF_KFUNCS_END(kfunc_ids)

static const struct btf_kfunc_id_set kfuncs = { .owner = THIS_MODULE, .set = &kfunc_ids };

/* A program that calls it holds the module, so there is nothing to undo. All else works without. */
void __init bloomnf_xdp_register(void)
{
	int err = register_btf_kfunc_id_set(BPF_PROG_TYPE_XDP, &kfuncs);

	if (err)
		pr_warn("XDP is not available: error %d\n", err);
}
#else
void __init bloomnf_xdp_register(void)
{
}
#endif

static __always_inline bool drops(struct xdp_buff *xdp, const void *ip, enum bloomnf_family family)
{
	const struct bloomnf_packet packet = {
		ip, { xdp }, .family = family, .stage = BLOOMNF_XDP
	};
	/* net_generic() would take the read lock. */
	const struct net_generic *all = rcu_dereference(dev_net(xdp->rxq->dev)->gen);

	return ip + bloomnf_ip_size(family) <= xdp->data_end && bloomnf_ip_is_valid(family, ip) &&
	       bloomnf_filter(all->ptr[bloomnf_net_id], &packet) == NF_DROP;
}

static noinline bool drops_ipv6(struct xdp_buff *xdp, const void *ip)
{
	return drops(xdp, ip, BLOOMNF_IPV6);
}

static __always_inline bool drops_frame(struct xdp_buff *xdp)
{
	const __be16 *type = xdp->data + 2 * ETH_ALEN;

	for (; (const void *)(type + 1) <= xdp->data_end; type += VLAN_HLEN / sizeof(*type)) {
		if (likely(*type == htons(ETH_P_IP)))
			return drops(xdp, type + 1, BLOOMNF_IPV4);
		if (!eth_type_vlan(*type))
			return *type == htons(ETH_P_IPV6) && drops_ipv6(xdp, type + 1);
	}
	return false;
}

/**
 * bloomnf_xdp_verdict() - judge a frame by the lists of its device's namespace
 * @ctx: the frame, which stays as it is
 *
 * Return: XDP_DROP, in which case the drop has been counted, or XDP_PASS.
 */
__used noinline int bloomnf_xdp_verdict(struct xdp_md *ctx)
{
	bool drop;

	/* XDP runs with softirqs off, which makes it an RCU reader. Only lockdep must be told. */
	rcu_lock_acquire(&rcu_lock_map);
	drop = drops_frame((struct xdp_buff *)ctx);
	rcu_lock_release(&rcu_lock_map);
	return drop ? XDP_DROP : XDP_PASS;
}
