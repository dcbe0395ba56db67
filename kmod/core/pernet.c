// SPDX-License-Identifier: GPL-2.0
#include <net/netns/generic.h>

#include "core/gc.h"
#include "core/optimize.h"
#include "core/pernet.h"

static const struct bloomnf_hook_ops *hook;
static unsigned int net_id;

struct bloomnf_pernet *bloomnf_pernet_of(const struct net *net)
{
	return net_generic(net, net_id);
}

/* The hook then stays for the namespace's life: removing one flushes every
 * NFQUEUE there.
 */
int bloomnf_attach(struct bloomnf_pernet *pernet)
{
	int err = pernet->attached ? 0 : hook->attach(pernet);

	pernet->attached = !err;
	return err;
}

static int __net_init pernet_init(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);

	pernet->counters = bloomnf_counters_alloc();
	if (!pernet->counters)
		return -ENOMEM;

	RCU_INIT_POINTER(pernet->snapshot, &bloomnf_empty_snapshot);
	pernet->net = net;
	mutex_init(&pernet->transaction_mutex);
	mutex_init(&pernet->edit_mutex);
	INIT_DELAYED_WORK(&pernet->gc_work, bloomnf_gc_work);
	INIT_DELAYED_WORK(&pernet->optimize_work, bloomnf_optimize_work);
	bloomnf_staging_init(&pernet->staging);
	bloomnf_sampler_init(&pernet->sampler);
	return 0;
}

/* No request can arrive any more, and a grace period follows. */
static void __net_exit pernet_pre_exit(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);

	if (pernet->attached)
		hook->detach(pernet);
}

static void __net_exit pernet_exit(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);

	/* GC may queue the other, but not the reverse. */
	cancel_delayed_work_sync(&pernet->gc_work);
	cancel_delayed_work_sync(&pernet->optimize_work);
	bloomnf_snapshot_free(rcu_dereference_protected(pernet->snapshot, true),
			      &bloomnf_empty_snapshot);
	bloomnf_staging_destroy(&pernet->staging);
	bloomnf_sampler_destroy(&pernet->sampler);
	mutex_destroy(&pernet->edit_mutex);
	mutex_destroy(&pernet->transaction_mutex);
	free_percpu(pernet->counters);
}

static struct pernet_operations net_ops = {
	.init = pernet_init,
	.pre_exit = pernet_pre_exit,
	.exit = pernet_exit,
	.id = &net_id,
	.size = sizeof(struct bloomnf_pernet),
};

int bloomnf_pernet_register(const struct bloomnf_hook_ops *hook_ops)
{
	int err = bloomnf_entry_cache_init();

	if (err)
		return err;

	hook = hook_ops;
	err = register_pernet_subsys(&net_ops);
	if (err)
		bloomnf_entry_cache_exit();
	return err;
}

void bloomnf_pernet_unregister(void)
{
	unregister_pernet_subsys(&net_ops);
	bloomnf_entry_cache_exit();
}
