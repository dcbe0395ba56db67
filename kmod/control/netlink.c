// SPDX-License-Identifier: GPL-2.0
/* The family itself: what each operation accepts, and how it answers. */
#include <linux/module.h>
#include <linux/notifier.h>

#include "change/revision.h"
#include "control/netlink.h"

static const struct nla_policy entry_policy[] = {
	[BLOOMNF_A_ENTRY_ADDRESS] = { .type = NLA_BINARY },
	[BLOOMNF_A_ENTRY_PREFIX_LEN] = { .type = NLA_U32 },
	[BLOOMNF_A_ENTRY_TIMEOUT_MS] = { .type = NLA_U64 },
};

static const struct nla_policy new_entry_policy[] = {
	[BLOOMNF_A_ENTRY_ADDRESS] = { .type = NLA_BINARY },
	[BLOOMNF_A_ENTRY_PREFIX_LEN] = { .type = NLA_U32 },
	[BLOOMNF_A_ENTRY_TIMEOUT_MS] = { .type = NLA_U64 },
	[BLOOMNF_A_ENTRY_COMMENT] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_ENTRY_ADDED_AT] = { .type = NLA_U64 },
	[BLOOMNF_A_ENTRY_PACKETS] = { .type = NLA_U64 },
};

static const struct nla_policy ports_policy[] = {
	[BLOOMNF_A_PORTS_PROTOCOL] = { .type = NLA_U32 },
	[BLOOMNF_A_PORTS_FIRST] = { .type = NLA_U32 },
	[BLOOMNF_A_PORTS_LAST] = { .type = NLA_U32 },
};

static const struct nla_policy rule_policy[] = {
	[BLOOMNF_A_RULE_LIMIT] = { .type = NLA_U32 },
	[BLOOMNF_A_RULE_WINDOW_S] = { .type = NLA_U32 },
	[BLOOMNF_A_RULE_TIMEOUT_S] = { .type = NLA_U32 },
	[BLOOMNF_A_RULE_MAX_ENTRIES] = { .type = NLA_U32 },
	[BLOOMNF_A_RULE_PORTS] = NLA_POLICY_NESTED(ports_policy),
};

static const struct nla_policy pattern_policy[] = {
	[BLOOMNF_A_PATTERN_NAME] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_PATTERN_WILDCARD] = { .type = NLA_FLAG },
	[BLOOMNF_A_PATTERN_NEGATED] = { .type = NLA_FLAG },
};

/* Lengths and ranges are checked later, where the refusal can say more. */
#define LIST_AND_ITS_POLICY                                                                        \
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING },                                             \
	[BLOOMNF_A_ACTION] = NLA_POLICY_MAX(NLA_U32, BLOOMNF_ACTION_COUNT),                        \
	[BLOOMNF_A_MARK] = { .type = NLA_U32 },                                                    \
	[BLOOMNF_A_INTERFACE] = { .type = NLA_NUL_STRING },                                        \
	[BLOOMNF_A_ANY_INTERFACE] = { .type = NLA_FLAG },                                          \
	[BLOOMNF_A_DIRECTION] = NLA_POLICY_MAX(NLA_U32, BLOOMNF_DIRECTION_BOTH),                   \
	[BLOOMNF_A_REPLIES] = NLA_POLICY_MAX(NLA_U32, BLOOMNF_REPLIES_STATELESS),                  \
	[BLOOMNF_A_PORTS] = NLA_POLICY_NESTED(ports_policy),                                       \
	[BLOOMNF_A_ANY_PORT] = { .type = NLA_FLAG }, [BLOOMNF_A_LOG] = NLA_POLICY_MAX(NLA_U32, 1), \
	[BLOOMNF_A_INTERFACE_PATTERN] = NLA_POLICY_NESTED(pattern_policy),                         \
	[BLOOMNF_A_FOR] = NLA_POLICY_NESTED(entry_policy),                                         \
	[BLOOMNF_A_NOT_FOR] = NLA_POLICY_NESTED(entry_policy),                                     \
	[BLOOMNF_A_FOR_ANY] = { .type = NLA_FLAG }, [BLOOMNF_A_WIDEN4] = { .type = NLA_U32 },      \
	[BLOOMNF_A_WIDEN6] = { .type = NLA_U32 },                                                  \
	[BLOOMNF_A_AUTOBAN] = NLA_POLICY_NESTED(rule_policy)

static const struct nla_policy set_policy[] = {
	LIST_AND_ITS_POLICY,
	[BLOOMNF_A_REVERT_MS] = { .type = NLA_U64 },
};

static const struct nla_policy add_policy[] = {
	LIST_AND_ITS_POLICY,
	[BLOOMNF_A_ENTRY] = NLA_POLICY_NESTED(new_entry_policy),
	[BLOOMNF_A_COMMENT] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_LOAD_ID] = { .type = NLA_U32 },
	[BLOOMNF_A_REVERT_MS] = { .type = NLA_U64 },
};

static const struct nla_policy del_policy[] = {
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_ENTRY] = NLA_POLICY_NESTED(entry_policy),
	[BLOOMNF_A_LOAD_ID] = { .type = NLA_U32 },
};

static const struct nla_policy query_policy[] = {
	[BLOOMNF_A_INTERFACE] = { .type = NLA_NUL_STRING, .len = IFNAMSIZ - 1 },
	[BLOOMNF_A_ADDRESS] = { .type = NLA_BINARY },
	[BLOOMNF_A_DIRECTION] = NLA_POLICY_MAX(NLA_U32, BLOOMNF_DIRECTION_BOTH),
	[BLOOMNF_A_PORTS] = NLA_POLICY_NESTED(ports_policy),
	[BLOOMNF_A_FOR] = NLA_POLICY_NESTED(entry_policy),
};

static const struct nla_policy list_policy[] = {
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING },
};

static const struct nla_policy get_policy[] = {
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_CONFIRMED] = { .type = NLA_FLAG },
};

static const struct nla_policy show_policy[] = {
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_WITHIN] = NLA_POLICY_NESTED(entry_policy),
	[BLOOMNF_A_CONFIRMED] = { .type = NLA_FLAG },
	[BLOOMNF_A_SINCE] = { .type = NLA_U64 },
};

static const struct nla_policy begin_policy[] = {
	LIST_AND_ITS_POLICY,
	[BLOOMNF_A_HOSTS4] = { .type = NLA_U32 },
	[BLOOMNF_A_SPANS4] = { .type = NLA_U32 },
	[BLOOMNF_A_HOSTS6] = { .type = NLA_U32 },
	[BLOOMNF_A_SPANS6] = { .type = NLA_U32 },
	[BLOOMNF_A_AGE_MS] = { .type = NLA_U64 },
	[BLOOMNF_A_OWNER] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_OWNER_VERSION] = { .type = NLA_U64 },
};

static const struct nla_policy batch_policy[] = {
	[BLOOMNF_A_ADDED] = { .type = NLA_U32 },
};

static const struct nla_policy data_policy[] = {
	[BLOOMNF_A_ENTRY] = NLA_POLICY_NESTED(new_entry_policy),
	[BLOOMNF_A_COMMENT] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_RANGES4] = { .type = NLA_BINARY },
	[BLOOMNF_A_RANGES6] = { .type = NLA_BINARY },
	[BLOOMNF_A_LOAD_ID] = { .type = NLA_U32 },
	[BLOOMNF_A_PACKETS] = { .type = NLA_U64 },
	[BLOOMNF_A_BYTES] = { .type = NLA_U64 },
	[BLOOMNF_A_UNIQUE_PACKETS] = { .type = NLA_U64 },
};

static const struct nla_policy load_policy[] = {
	[BLOOMNF_A_LOAD_ID] = { .type = NLA_U32 },
};

static const struct nla_policy commit_policy[] = {
	[BLOOMNF_A_LOAD_ID] = { .type = NLA_U32 },
	[BLOOMNF_A_REVERT_MS] = { .type = NLA_U64 },
};

static const struct nla_policy restore_policy[] = {
	[BLOOMNF_A_STAGED] = { .type = NLA_U32 },
	[BLOOMNF_A_FP_TARGET_PPM] = { .type = NLA_U32 },
	[BLOOMNF_A_EVEN_IF_FROZEN] = { .type = NLA_FLAG },
};

static const struct nla_policy rebuild_policy[] = {
	[BLOOMNF_A_FP_TARGET_PPM] = { .type = NLA_U32 },
};

static const struct nla_policy watch_policy[] = {
	[BLOOMNF_A_CURSOR] = { .type = NLA_U64 },
	[BLOOMNF_A_LIST] = { .type = NLA_NUL_STRING, .len = BLOOMNF_MAX_NAME_LEN },
	[BLOOMNF_A_WITHIN] = NLA_POLICY_NESTED(entry_policy),
	[BLOOMNF_A_PRIVATE] = { .type = NLA_FLAG },
	[BLOOMNF_A_TALLY] = { .type = NLA_FLAG },
};

static const struct nla_policy attach_policy[] = {
	[BLOOMNF_A_INTERFACE] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_MODE] = NLA_POLICY_MAX(NLA_U32, BLOOMNF_MODE_INGRESS),
	[BLOOMNF_A_EVEN_IF_FROZEN] = { .type = NLA_FLAG },
};

static const struct nla_policy detach_policy[] = {
	[BLOOMNF_A_INTERFACE] = { .type = NLA_NUL_STRING },
	[BLOOMNF_A_EVEN_IF_FROZEN] = { .type = NLA_FLAG },
};

/* Whether an operation may change what is saved, and whether it needs a list's name. */
enum { NO_CHANGE, CHANGE = BIT(0), NAMED = BIT(1) };

#define DO(command, handler, attrs, effect)                                 \
	{                                                                   \
		.cmd = (command), .doit = (handler), .policy = (attrs),     \
		.maxattr = ARRAY_SIZE(attrs) - 1, .flags = GENL_ADMIN_PERM, \
		.internal_flags = (effect),                                 \
	}

static const struct genl_ops ops[] = {
	DO(BLOOMNF_CMD_ADD, bloomnf_nl_add, add_policy, CHANGE),
	DO(BLOOMNF_CMD_DEL, bloomnf_nl_del, del_policy, CHANGE),
	DO(BLOOMNF_CMD_QUERY, bloomnf_nl_query, query_policy, NO_CHANGE),
	{
		.cmd = BLOOMNF_CMD_LIST_GET,
		.doit = bloomnf_nl_list_get,
		.start = bloomnf_nl_list_start,
		.dumpit = bloomnf_nl_list_dump,
		.done = bloomnf_nl_list_done,
		.policy = get_policy,
		.maxattr = BLOOMNF_A_CONFIRMED,
		.flags = GENL_ADMIN_PERM,
		.internal_flags = NAMED,
	},
	DO(BLOOMNF_CMD_LIST_SET, bloomnf_nl_add, set_policy, CHANGE | NAMED),
	{
		.cmd = BLOOMNF_CMD_LIST_SHOW,
		.start = bloomnf_nl_show_start,
		.dumpit = bloomnf_nl_show_dump,
		.done = bloomnf_nl_show_done,
		.policy = show_policy,
		.maxattr = BLOOMNF_A_SINCE,
		.flags = GENL_ADMIN_PERM,
	},
	DO(BLOOMNF_CMD_LIST_FLUSH, bloomnf_nl_list_discard, list_policy, CHANGE | NAMED),
	DO(BLOOMNF_CMD_LIST_DESTROY, bloomnf_nl_list_discard, list_policy, CHANGE | NAMED),
	DO(BLOOMNF_CMD_LOAD_BEGIN, bloomnf_nl_load_begin, begin_policy, NAMED),
	DO(BLOOMNF_CMD_LOAD_DATA, bloomnf_nl_load_data, data_policy, NO_CHANGE),
	DO(BLOOMNF_CMD_LOAD_COMMIT, bloomnf_nl_load_commit, commit_policy, CHANGE),
	DO(BLOOMNF_CMD_LOAD_ABORT, bloomnf_nl_load_abort, load_policy, NO_CHANGE),
	DO(BLOOMNF_CMD_RESTORE, bloomnf_nl_restore, restore_policy, CHANGE),
	{ .cmd = BLOOMNF_CMD_STATS, .doit = bloomnf_nl_stats, .flags = GENL_ADMIN_PERM },
	DO(BLOOMNF_CMD_REBUILD, bloomnf_nl_rebuild, rebuild_policy, CHANGE),
	DO(BLOOMNF_CMD_WATCH, bloomnf_nl_watch, watch_policy, NO_CHANGE),
	DO(BLOOMNF_CMD_ATTACH, bloomnf_nl_attach, attach_policy, CHANGE),
	DO(BLOOMNF_CMD_DETACH, bloomnf_nl_detach, detach_policy, CHANGE),
	{ .cmd = BLOOMNF_CMD_ATTACHMENTS,
	  .doit = bloomnf_nl_attachments,
	  .flags = GENL_ADMIN_PERM },
	{
		.cmd = BLOOMNF_CMD_TOP,
		.dumpit = bloomnf_nl_top_dump,
		.policy = list_policy,
		.maxattr = BLOOMNF_A_LIST,
		.flags = GENL_ADMIN_PERM,
	},
	DO(BLOOMNF_CMD_ZERO, bloomnf_nl_zero, list_policy, CHANGE),
	DO(BLOOMNF_CMD_CONFIRM, bloomnf_nl_confirm, list_policy, CHANGE | NAMED),
	DO(BLOOMNF_CMD_BATCH_BEGIN, bloomnf_nl_batch_begin, batch_policy, NO_CHANGE),
	{ .cmd = BLOOMNF_CMD_TRAIL, .doit = bloomnf_nl_trail, .flags = GENL_ADMIN_PERM },
};

static int pre_doit(const struct genl_split_ops *op, struct sk_buff *skb, struct genl_info *info)
{
	bool even_if_frozen = op->maxattr >= BLOOMNF_A_EVEN_IF_FROZEN &&
			      info->attrs[BLOOMNF_A_EVEN_IF_FROZEN];

	if (op->internal_flags & NAMED && bloomnf_nl_lacks(info, BLOOMNF_A_LIST))
		return -EINVAL;
	if (!(op->internal_flags & CHANGE))
		return 0;
	return bloomnf_request_begin(bloomnf_nl_pernet(info), even_if_frozen, info->extack);
}

static void post_doit(const struct genl_split_ops *op, struct sk_buff *skb, struct genl_info *info)
{
	if (op->internal_flags & CHANGE)
		bloomnf_request_end(bloomnf_nl_pernet(info));
}

struct genl_family bloomnf_nl_family __ro_after_init = {
	.name = BLOOMNF_FAMILY_NAME,
	.version = BLOOMNF_FAMILY_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	/* Without this, a long commit would hold genl_mutex against every other family. */
	.parallel_ops = true,
	.pre_doit = pre_doit,
	.post_doit = post_doit,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
};

/* A change makes its reply first, so that lack of memory cannot make it succeed and
 * report failure. A caller that lets its receive buffer fill still loses the reply.
 */
struct sk_buff *bloomnf_nl_new_reply(struct genl_info *info, size_t size)
{
	struct sk_buff *reply = genlmsg_new(size, GFP_KERNEL | __GFP_NOWARN);

	if (reply && !genlmsg_put_reply(reply, info, &bloomnf_nl_family, 0, info->genlhdr->cmd)) {
		nlmsg_free(reply);
		return NULL;
	}
	return reply;
}

/* Ends a request: sends @reply, which may be NULL, or frees it if @err is set. */
int bloomnf_nl_finish(struct genl_info *info, struct sk_buff *reply, int err)
{
	if (!err && reply) {
		nlmsg_end(reply, (struct nlmsghdr *)reply->data);
		return genlmsg_reply(reply, info);
	}

	nlmsg_free(reply);
	bloomnf_explain_shortage(err, info->extack);
	return err;
}

/* Of a dump. */
void *bloomnf_nl_start_message(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &bloomnf_nl_family,
			   NLM_F_MULTI, cmd);
}

static int socket_event(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;
	struct bloomnf_pernet *pernet;

	/* The kernel's own socket has the port ID 0. */
	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC || !socket->portid)
		return NOTIFY_DONE;

	pernet = bloomnf_pernet_of(socket->net);
	bloomnf_staging_release(&pernet->staging, socket->portid);
	bloomnf_watchers_release(&pernet->watchers, socket->portid);
	return NOTIFY_DONE;
}

static struct notifier_block socket_notifier = { .notifier_call = socket_event };

int __init bloomnf_netlink_register(void)
{
	int err = netlink_register_notifier(&socket_notifier);

	if (err)
		return err;

	err = genl_register_family(&bloomnf_nl_family);
	if (err)
		netlink_unregister_notifier(&socket_notifier);
	return err;
}

/* Waits for requests under way. An open dump pins the module. */
void bloomnf_netlink_unregister(void)
{
	genl_unregister_family(&bloomnf_nl_family);
	netlink_unregister_notifier(&socket_notifier);
}
