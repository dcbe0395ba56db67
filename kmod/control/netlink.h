/* SPDX-License-Identifier: GPL-2.0 */
/* The generic netlink family, which uapi/bloomnf.yaml describes. */
#ifndef _BLOOMNF_NETLINK_H
#define _BLOOMNF_NETLINK_H

#include <net/genetlink.h>
#include <net/sock.h>

#include "change/operations.h"

/* The most that bloomnf_nl_put_list() writes. */
#define BLOOMNF_NL_LIST_SIZE                                                           \
	(nla_total_size(BLOOMNF_MAX_NAME_LEN + 1) + 13 * nla_total_size(sizeof(u32)) + \
	 BLOOMNF_MAX_INTERFACES * (nla_total_size(IFNAMSIZ) + 3 * NLA_HDRLEN) +        \
	 2 * BLOOMNF_MAX_PORTS * nla_total_size(3 * nla_total_size(sizeof(u32))))

#define bloomnf_for_each_attr(attr, info, left) \
	nlmsg_for_each_attr(attr, (info)->nlhdr, GENL_HDRLEN, left)

/* netlink.c */
extern struct genl_family bloomnf_nl_family;

int bloomnf_netlink_register(void);
void bloomnf_netlink_unregister(void);
struct sk_buff *bloomnf_nl_new_reply(struct genl_info *info, size_t size);
int bloomnf_nl_finish(struct genl_info *info, struct sk_buff *reply, int err);
void *bloomnf_nl_start_message(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd);

static inline struct bloomnf_pernet *bloomnf_nl_pernet(struct genl_info *info)
{
	return bloomnf_pernet_of(genl_info_net(info));
}

static inline struct bloomnf_pernet *bloomnf_nl_dump_pernet(const struct netlink_callback *cb)
{
	return bloomnf_pernet_of(sock_net(cb->skb->sk));
}

/* netlink_attr.c */
bool bloomnf_nl_lacks(struct genl_info *info, int type);
int bloomnf_nl_get_address(const struct nlattr *address, const struct nlattr *len,
			   struct bloomnf_prefix *prefix, struct netlink_ext_ack *extack);
int bloomnf_nl_get_entry(const struct nlattr *nest, struct bloomnf_prefix *prefix, s64 *timeout_ns,
			 struct netlink_ext_ack *extack);
int bloomnf_nl_get_duration(const struct nlattr *attr, s64 *ns, struct netlink_ext_ack *extack);

enum bloomnf_batch_use { BLOOMNF_TO_DELETE, BLOOMNF_TO_ADD, BLOOMNF_TO_RESTORE };

int bloomnf_nl_get_batch(struct genl_info *info, struct bloomnf_batch *batch,
			 enum bloomnf_batch_use use);

int bloomnf_nl_put_address(struct sk_buff *skb, int type, const struct bloomnf_prefix *prefix);
int bloomnf_nl_put_entry(struct sk_buff *skb, const struct bloomnf_entry *entry,
			 const struct bloomnf_rollback *rollback, s64 now);
int bloomnf_nl_put_prefix(struct sk_buff *skb, int type, const struct bloomnf_prefix *prefix);
int bloomnf_nl_put_ranges(struct sk_buff *skb, const struct bloomnf_ranges *ranges,
			  struct bloomnf_position *pos, struct bloomnf_addr limit);

/* netlink_policy.c */
int bloomnf_nl_get_ports(const struct nlattr *nest, struct bloomnf_ports *ports,
			 struct netlink_ext_ack *extack);
int bloomnf_nl_get_policy(struct genl_info *info, struct bloomnf_policy_change *change);
int bloomnf_nl_put_list(struct sk_buff *skb, const char *name, const struct bloomnf_policy *policy);
int bloomnf_nl_put_protected(struct sk_buff *skb, const struct bloomnf_protected *protected);
size_t bloomnf_nl_protected_size(const struct bloomnf_protected *protected);

/* netlink_change.c */
int bloomnf_nl_add(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_del(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_list_discard(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_load_begin(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_batch_begin(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_load_data(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_load_commit(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_load_abort(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_restore(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_rebuild(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_zero(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_confirm(struct sk_buff *skb, struct genl_info *info);

/* netlink_attach.c */
int bloomnf_nl_attach(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_detach(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_attachments(struct sk_buff *skb, struct genl_info *info);

/* netlink_read.c */
int bloomnf_nl_query(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_list_get(struct sk_buff *skb, struct genl_info *info);
int bloomnf_nl_stats(struct sk_buff *skb, struct genl_info *info);

/* What list-get says of a list. To outlive the list, it needs a reference to the policy's
 * protected addresses.
 */
struct bloomnf_summary {
	char name[BLOOMNF_MAX_NAME_LEN + 1];
	struct bloomnf_policy policy;
	u32 nr_loaded, nr_added, nr_comments;
	u64 packets, bytes, unique, memory;
	s64 loaded_at, revert_at;
	struct bloomnf_owner owner;
};

void bloomnf_nl_summarise(const struct bloomnf_list *list, struct bloomnf_summary *summary);
size_t bloomnf_nl_summary_size(const struct bloomnf_summary *summary);
int bloomnf_nl_put_summary(struct sk_buff *skb, const struct bloomnf_summary *summary);

/* netlink_traffic.c */
int bloomnf_nl_top_dump(struct sk_buff *skb, struct netlink_callback *cb);
int bloomnf_nl_watch(struct sk_buff *skb, struct genl_info *info);

/* netlink_trail.c */
int bloomnf_nl_trail(struct sk_buff *skb, struct genl_info *info);

/* netlink_dump.c */
int bloomnf_nl_list_start(struct netlink_callback *cb);
int bloomnf_nl_list_dump(struct sk_buff *skb, struct netlink_callback *cb);
int bloomnf_nl_list_done(struct netlink_callback *cb);
int bloomnf_nl_show_start(struct netlink_callback *cb);
int bloomnf_nl_show_dump(struct sk_buff *skb, struct netlink_callback *cb);
int bloomnf_nl_show_done(struct netlink_callback *cb);

#endif /* _BLOOMNF_NETLINK_H */
