// SPDX-License-Identifier: GPL-2.0
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>

#include "datapath/attachments.h"
#include "datapath/conntrack.h"
#include "datapath/hooks.h"
#include "datapath/uppers.h"

/* Before a flowtable, whatever priority that was given. */
#define INGRESS_PRIORITY INT_MIN

static struct bloomnf_attachment *find(struct bloomnf_pernet *pernet, const char *name)
{
	struct bloomnf_attachment *attachment;

	ASSERT_RTNL();
	list_for_each_entry(attachment, &pernet->attachments, node)
		if (!strcmp(attachment->name, name))
			return attachment;
	return NULL;
}

/* No packet comes from outside through these. */
static bool is_internal(const struct net_device *dev)
{
	return dev->flags & IFF_LOOPBACK || netif_is_l3_master(dev);
}

static int hook_in(struct bloomnf_pernet *pernet, struct bloomnf_attachment *attachment,
		   struct net_device *dev)
{
	int err;

	if (attachment->hook.dev || !dev || is_internal(dev))
		return 0;

	attachment->hook.dev = dev;
	err = nf_register_net_hook(pernet->net, &attachment->hook);
	if (err)
		attachment->hook.dev = NULL;
	return err;
}

static void hook_out(struct bloomnf_pernet *pernet, struct bloomnf_attachment *attachment)
{
	if (attachment->hook.dev)
		nf_unregister_net_hook(pernet->net, &attachment->hook);
	attachment->hook.dev = NULL;
}

static struct bloomnf_attachment *create(struct bloomnf_pernet *pernet, const char *name,
					 struct netlink_ext_ack *extack)
{
	struct bloomnf_attachment *attachment;
	unsigned int count = 0;

	list_for_each_entry(attachment, &pernet->attachments, node)
		count++;
	if (count == BLOOMNF_MAX_ATTACHMENTS) {
		NL_SET_ERR_MSG(extack, "a namespace is limited to 256 attachments");
		return ERR_PTR(-ENOSPC);
	}
	attachment = kzalloc(sizeof(*attachment), GFP_KERNEL);
	if (!attachment)
		return ERR_PTR(-ENOMEM);

	strscpy(attachment->name, name, sizeof(attachment->name));
	attachment->hook.hook = bloomnf_ingress_hook;
	attachment->hook.priv = pernet;
	attachment->hook.pf = NFPROTO_NETDEV;
	attachment->hook.hooknum = NF_NETDEV_INGRESS;
	attachment->hook.priority = INGRESS_PRIORITY;
	return attachment;
}

/* The interface need not exist yet. For one that is attached, this changes the mode. */
int bloomnf_attach(struct bloomnf_pernet *pernet, const char *name, u32 mode,
		   struct netlink_ext_ack *extack)
{
	struct net_device *dev = __dev_get_by_name(pernet->net, name);
	struct bloomnf_attachment *old = find(pernet, name), *attachment;
	int err;

	if (bloomnf_check_interface(name, extack))
		return -EINVAL;
	if (!IS_ENABLED(CONFIG_NETFILTER_INGRESS)) {
		NL_SET_ERR_MSG(extack, "this kernel has no CONFIG_NETFILTER_INGRESS");
		return -EOPNOTSUPP;
	}
	if (dev && (is_internal(dev) || strcmp(dev->name, name))) {
		NL_SET_ERR_MSG(extack, "that is a loopback, a VRF or an alternative name");
		return -EINVAL;
	}

	attachment = old ?: create(pernet, name, extack);
	if (IS_ERR(attachment))
		return PTR_ERR(attachment);
	err = hook_in(pernet, attachment, dev);
	if (err) {
		if (!old)
			kfree(attachment);
		return err;
	}
	attachment->mode = mode;
	if (!old)
		list_add_tail(&attachment->node, &pernet->attachments);
	return 0;
}

int bloomnf_detach(struct bloomnf_pernet *pernet, const char *name, struct netlink_ext_ack *extack)
{
	struct bloomnf_attachment *attachment = find(pernet, name);

	if (!attachment) {
		NL_SET_ERR_MSG(extack, "that interface is not attached");
		return -ENOENT;
	}
	hook_out(pernet, attachment);
	list_del(&attachment->node);
	kfree_rcu(attachment, rcu);
	return 0;
}

/* Whether lists that allow replies drop there. */
bool bloomnf_attachment_tells_replies(struct bloomnf_pernet *pernet,
				      const struct bloomnf_attachment *attachment)
{
	struct net_device *dev = attachment->hook.dev;
	struct bloomnf_uppers scratch;
	bool tells;

	rcu_read_lock();
	tells = dev && bloomnf_can_foresee_tracking(pernet, dev) &&
		bloomnf_uppers_of(rcu_dereference(pernet->snapshot), dev, &scratch)->is_routed;
	rcu_read_unlock();
	return tells;
}

/* The devices have gone, or the notifier has, and so the hooks. */
void bloomnf_attachments_destroy(struct bloomnf_pernet *pernet)
{
	struct bloomnf_attachment *attachment, *next;

	list_for_each_entry_safe(attachment, next, &pernet->attachments, node)
		kfree_rcu(attachment, rcu);
}

static int device_event(struct notifier_block *block, unsigned long event, void *info)
{
	struct net_device *dev = netdev_notifier_info_to_dev(info);
	struct bloomnf_attachment *attachment;
	struct bloomnf_pernet *pernet;

	if (event != NETDEV_REGISTER && event != NETDEV_CHANGENAME && event != NETDEV_UNREGISTER &&
	    event != NETDEV_CHANGEUPPER)
		return NOTIFY_DONE;

	bloomnf_topology_changed();
	pernet = bloomnf_pernet_of(dev_net(dev));
	list_for_each_entry(attachment, &pernet->attachments, node) {
		if (event != NETDEV_UNREGISTER && !strcmp(attachment->name, dev->name)) {
			if (hook_in(pernet, attachment, dev))
				pr_warn("no memory to attach %s again\n", dev->name);
		} else if (attachment->hook.dev == dev) {
			hook_out(pernet, attachment);
		}
	}
	return NOTIFY_DONE;
}

static struct notifier_block device_notifier = { .notifier_call = device_event };

int bloomnf_attachments_register(void)
{
	return register_netdevice_notifier(&device_notifier);
}

/* The notifier is told that each device is going. */
void bloomnf_attachments_unregister(void)
{
	unregister_netdevice_notifier(&device_notifier);
}
