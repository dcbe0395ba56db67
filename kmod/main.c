// SPDX-License-Identifier: GPL-2.0
/* bloomnf: address blocklists behind a Bloom filter. */
#include <linux/module.h>

#include "change/autoban.h"
#include "change/follow.h"
#include "change/revert.h"
#include "change/trail.h"
#include "change/upkeep.h"
#include "control/netlink.h"
#include "control/sysfs.h"
#include "datapath/attachments.h"
#include "datapath/hooks.h"

unsigned int bloomnf_net_id __read_mostly;

static int __net_init pernet_init(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);
	unsigned int id;

	pernet->counters = bloomnf_counters_alloc();
	if (!pernet->counters)
		return -ENOMEM;

	/* Zero is a time that comes five minutes after boot. */
	for (id = 0; id < BLOOMNF_NR_IDS; id++)
		atomic_set(&pernet->log_drained_at[id], (u32)jiffies);
	RCU_INIT_POINTER(pernet->snapshot, &bloomnf_empty_snapshot);
	pernet->net = net;
	INIT_LIST_HEAD(&pernet->attachments);
	INIT_LIST_HEAD(&pernet->trail);
	mutex_init(&pernet->transaction_mutex);
	mutex_init(&pernet->edit_mutex);
	INIT_DELAYED_WORK(&pernet->revert_work, bloomnf_revert_work);
	INIT_DELAYED_WORK(&pernet->gc_work, bloomnf_gc_work);
	INIT_DELAYED_WORK(&pernet->networks_work, bloomnf_networks_work);
	INIT_DELAYED_WORK(&pernet->ban_work, bloomnf_ban_work);
	INIT_DELAYED_WORK(&pernet->optimize_work, bloomnf_optimize_work);
	bloomnf_staging_init(&pernet->staging, &pernet->quota);
	bloomnf_watchers_init(&pernet->watchers);
	return 0;
}

/* No request can arrive any more, and a grace period follows. */
static void __net_exit pernet_pre_exit(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);
	unsigned int need;

	mutex_lock(&pernet->transaction_mutex);
	for (need = 0; need < BLOOMNF_NR_NEEDS; need++)
		bloomnf_release_need(pernet, need);
	mutex_unlock(&pernet->transaction_mutex);
}

static void __net_exit pernet_exit(struct net *net)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(net);

	/* The workers would queue each other. */
	mutex_lock(&pernet->edit_mutex);
	WRITE_ONCE(pernet->is_dying, true);
	bloomnf_trail_close(pernet);
	mutex_unlock(&pernet->edit_mutex);
	cancel_delayed_work_sync(&pernet->revert_work);
	cancel_delayed_work_sync(&pernet->ban_work);
	bloomnf_stop_following(pernet);
	cancel_delayed_work_sync(&pernet->gc_work);
	cancel_delayed_work_sync(&pernet->optimize_work);
	bloomnf_snapshot_free(rcu_dereference_protected(pernet->snapshot, true),
			      &bloomnf_empty_snapshot);
	bloomnf_quota_update(&pernet->quota, &bloomnf_empty_snapshot);
	bloomnf_staging_destroy(&pernet->staging);
	bloomnf_attachments_destroy(pernet);
	bloomnf_watchers_destroy(&pernet->watchers);
	mutex_destroy(&pernet->edit_mutex);
	mutex_destroy(&pernet->transaction_mutex);
	free_percpu(pernet->counters);
}

static struct pernet_operations net_ops = {
	.init = pernet_init,
	.pre_exit = pernet_pre_exit,
	.exit = pernet_exit,
	.id = &bloomnf_net_id,
	.size = sizeof(struct bloomnf_pernet),
};

static int __init bloomnf_init(void)
{
	int err;

	err = bloomnf_entry_cache_init();
	if (err)
		return err;
	err = register_pernet_subsys(&net_ops);
	if (err)
		goto err_cache;
	err = bloomnf_follow_register();
	if (err)
		goto err_pernets;
	err = bloomnf_attachments_register();
	if (err)
		goto err_follow;
	err = bloomnf_sysfs_register();
	if (err)
		goto err_attachments;
	err = bloomnf_netlink_register();
	if (err)
		goto err_sysfs;
	bloomnf_xdp_register();
	return 0;

err_sysfs:
	bloomnf_sysfs_unregister();
err_attachments:
	bloomnf_attachments_unregister();
err_follow:
	bloomnf_follow_unregister();
err_pernets:
	unregister_pernet_subsys(&net_ops);
err_cache:
	bloomnf_entry_cache_exit();
	return err;
}

static void __exit bloomnf_exit(void)
{
	bloomnf_netlink_unregister();
	bloomnf_sysfs_unregister();
	bloomnf_attachments_unregister();
	bloomnf_follow_unregister();
	unregister_pernet_subsys(&net_ops);
	bloomnf_entry_cache_exit();
}

module_init(bloomnf_init);
module_exit(bloomnf_exit);

/* No MODULE_ALIAS_GENL_FAMILY(): a host that was locked out boots unfiltered
 * with the service masked, and no stray command may undo that.
 */
MODULE_DESCRIPTION("Address blocklists behind a Bloom filter");
MODULE_LICENSE("GPL");
MODULE_VERSION(BLOOMNF_VERSION);
