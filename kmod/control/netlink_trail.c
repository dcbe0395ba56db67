// SPDX-License-Identifier: GPL-2.0
/* The operation that reads the audit trail. */
#include <linux/sizes.h>

#include "change/trail.h"
#include "control/netlink.h"

#define TRAIL_REPLY_SIZE SZ_8K

static int put_subject(struct sk_buff *skb, const struct bloomnf_record *record)
{
	if (record->parts)
		return nla_put_u32(skb, BLOOMNF_A_PARTS, record->parts);
	if (record->expiry == BLOOMNF_RESERVED)
		return bloomnf_nl_put_prefix(skb, BLOOMNF_A_DELETED, &record->prefix);
	if (bloomnf_nl_put_prefix(skb, BLOOMNF_A_ENTRY, &record->prefix) ||
	    (*record->comment && nla_put_string(skb, BLOOMNF_A_COMMENT, record->comment)))
		return -EMSGSIZE;
	if (record->expiry == BLOOMNF_FOREVER)
		return 0;
	return nla_put_u64_64bit(skb, BLOOMNF_A_EXPIRY_MS, ktime_to_ms(record->expiry),
				 BLOOMNF_A_PAD);
}

static int put_record(void *skb, const struct bloomnf_record *record)
{
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_RECORD);

	if (!nest || nla_put_string(skb, BLOOMNF_A_LIST, record->list) ||
	    nla_put_u64_64bit(skb, BLOOMNF_A_TIME_MS, ktime_to_ms(record->time), BLOOMNF_A_PAD) ||
	    nla_put_string(skb, BLOOMNF_A_AUTHOR, record->author) ||
	    (uid_valid(record->login_uid) &&
	     nla_put_u32(skb, BLOOMNF_A_LOGIN_UID, from_kuid(&init_user_ns, record->login_uid))) ||
	    put_subject(skb, record)) {
		nla_nest_cancel(skb, nest);
		return -EMSGSIZE;
	}
	nla_nest_end(skb, nest);
	return 0;
}

int bloomnf_nl_trail(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = bloomnf_nl_new_reply(info, TRAIL_REPLY_SIZE);
	struct bloomnf_pernet *pernet = bloomnf_nl_pernet(info);
	int err;

	if (!reply)
		return bloomnf_nl_finish(info, NULL, -ENOMEM);

	mutex_lock(&pernet->edit_mutex);
	err = nla_put_u64_64bit(reply, BLOOMNF_A_CURSOR, bloomnf_trail_open(pernet), BLOOMNF_A_PAD);
	if (!err)
		bloomnf_trail_take(pernet, put_record, reply);
	mutex_unlock(&pernet->edit_mutex);
	return bloomnf_nl_finish(info, reply, err);
}
