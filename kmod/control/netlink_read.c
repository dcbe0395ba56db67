// SPDX-License-Identifier: GPL-2.0
/* The operations that answer in one message. None of them takes a mutex. */
#include <linux/ktime.h>
#include <linux/math64.h>

#include "control/netlink.h"
#include "control/query.h"
#include "control/stats.h"

static int put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, BLOOMNF_A_PAD);
}

static int put_match(struct sk_buff *skb, struct bloomnf_table *table,
		     const struct bloomnf_list *list, const struct bloomnf_prefix *host, s64 now)
{
	const struct bloomnf_ranges *ranges = list->loaded[host->family];
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_MATCH);
	struct bloomnf_position pos = bloomnf_ranges_seek(ranges, host->addr);
	const struct bloomnf_entry *entry;
	struct bloomnf_prefix prefix;
	unsigned int len;

	if (!nest || bloomnf_nl_put_list(skb, list->name, &list->policy) ||
	    bloomnf_nl_put_ranges(skb, ranges, &pos, host->addr))
		return -EMSGSIZE;

	for (len = 0; len <= host->len; len++) {
		prefix = bloomnf_prefix_of(host->family, host->addr, len);
		entry = bloomnf_table_find(table, &prefix, list->id, false);
		if (entry && bloomnf_nl_put_entry(skb, entry, NULL, now))
			return -EMSGSIZE;
		entry = bloomnf_table_find(table, &prefix, list->id, true);
		if (entry && bloomnf_entry_is_live(entry) &&
		    bloomnf_nl_put_prefix(skb, BLOOMNF_A_WIDENED, &prefix))
			return -EMSGSIZE;
	}
	nla_nest_end(skb, nest);
	return 0;
}

static int put_listing(void *skb, const struct bloomnf_prefix *host, bool is_embedded,
		       const struct bloomnf_listing *listing)
{
	const struct bloomnf_snapshot *snapshot = listing->snapshot;
	enum bloomnf_answer answer = BLOOMNF_ANSWER_NO;
	s64 now = ktime_get_boottime_ns();
	const struct bloomnf_list *list;
	unsigned int probes;

	if (snapshot->prefilter)
		answer = bloomnf_prefilter_ask(snapshot->prefilter, host->family, host->addr,
					       &probes);
	if (!is_embedded && (bloomnf_nl_put_address(skb, BLOOMNF_A_ADDRESS, host) ||
			     nla_put_u32(skb, BLOOMNF_A_ANSWER, answer)))
		return -EMSGSIZE;

	bloomnf_for_each_list(list, snapshot)
		if (bloomnf_ids_has(&listing->ids, list->id) &&
		    put_match(skb, snapshot->table, list, host, now))
			return -EMSGSIZE;
	return 0;
}

static int get_query(struct genl_info *info, struct bloomnf_query *query)
{
	struct nlattr **attrs = info->attrs;
	int err = 0;

	if (attrs[BLOOMNF_A_DIRECTION])
		query->direction = nla_get_u32(attrs[BLOOMNF_A_DIRECTION]);
	if (attrs[BLOOMNF_A_INTERFACE])
		query->interface = nla_data(attrs[BLOOMNF_A_INTERFACE]);
	if (attrs[BLOOMNF_A_PORTS])
		err = bloomnf_nl_get_ports(attrs[BLOOMNF_A_PORTS], &query->port, info->extack);
	if (!err && query->port.first != query->port.last) {
		NL_SET_ERR_MSG(info->extack, "a query is about one port");
		return -EINVAL;
	}
	if (!err && attrs[BLOOMNF_A_FOR])
		err = bloomnf_nl_get_entry(attrs[BLOOMNF_A_FOR], &query->near, NULL, info->extack);
	if (!err && attrs[BLOOMNF_A_FOR] &&
	    query->near.len != bloomnf_family_bits(query->near.family)) {
		NL_SET_ERR_MSG(info->extack, "a query is about one protected address");
		return -EINVAL;
	}
	return err;
}

int bloomnf_nl_query(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_query query = { .describe = put_listing };
	struct sk_buff *reply;
	size_t size;
	int err;

	err = bloomnf_nl_get_address(info->attrs[BLOOMNF_A_ADDRESS], NULL, &query.host,
				     info->extack);
	if (!err)
		err = get_query(info, &query);
	if (err)
		return err;

	/* Most answers are small, but every list may match at every length. */
	for (size = GENLMSG_DEFAULT_SIZE;; size *= 2) {
		reply = bloomnf_nl_new_reply(info, size);
		if (!reply)
			return bloomnf_nl_finish(info, NULL, -ENOMEM);

		query.arg = reply;
		err = bloomnf_is_blocked(bloomnf_nl_pernet(info), &query);
		if (err > 0)
			err = nla_put_flag(reply, BLOOMNF_A_BLOCKED);
		if (err != -EMSGSIZE)
			return bloomnf_nl_finish(info, reply, err);
		nlmsg_free(reply);
	}
}

/* Under the RCU read lock. */
void bloomnf_nl_summarise(const struct bloomnf_list *list, struct bloomnf_summary *summary)
{
	u64 sums[BLOOMNF_NR_COUNTERS];

	bloomnf_counters_sum(list->counters, sums);
	strscpy(summary->name, list->name, sizeof(summary->name));
	summary->policy = list->policy;
	summary->nr_loaded = bloomnf_list_nr_loaded(list);
	summary->nr_added = READ_ONCE(list->added->count);
	summary->nr_comments = READ_ONCE(list->added->nr_comments);
	summary->packets = sums[BLOOMNF_LIST_PACKETS] + list->restored[BLOOMNF_LIST_PACKETS];
	summary->bytes = sums[BLOOMNF_LIST_BYTES] + list->restored[BLOOMNF_LIST_BYTES];
	summary->unique = sums[BLOOMNF_LIST_UNIQUE] + list->restored[BLOOMNF_LIST_UNIQUE];
	summary->memory = bloomnf_list_memory(list);
	summary->loaded_at = list->loaded_at;
	summary->owner = list->owner;
	summary->revert_at = list->undo ? list->undo->due : BLOOMNF_FOREVER;
}

size_t bloomnf_nl_summary_size(const struct bloomnf_summary *summary)
{
	return GENLMSG_DEFAULT_SIZE + bloomnf_nl_protected_size(summary->policy.protected);
}

int bloomnf_nl_put_summary(struct sk_buff *skb, const struct bloomnf_summary *summary)
{
	s64 now = ktime_get_boottime_ns();

	if (bloomnf_nl_put_list(skb, summary->name, &summary->policy) ||
	    bloomnf_nl_put_protected(skb, summary->policy.protected) ||
	    nla_put_u32(skb, BLOOMNF_A_LOADED, summary->nr_loaded) ||
	    nla_put_u32(skb, BLOOMNF_A_ADDED, summary->nr_added) ||
	    nla_put_u32(skb, BLOOMNF_A_COMMENTS, summary->nr_comments) ||
	    put_u64(skb, BLOOMNF_A_PACKETS, summary->packets) ||
	    put_u64(skb, BLOOMNF_A_BYTES, summary->bytes) ||
	    put_u64(skb, BLOOMNF_A_UNIQUE_PACKETS, summary->unique) ||
	    put_u64(skb, BLOOMNF_A_MEMORY_BYTES, summary->memory))
		return -EMSGSIZE;

	if (summary->revert_at != BLOOMNF_FOREVER &&
	    put_u64(skb, BLOOMNF_A_REVERT_MS,
		    max_t(s64, div_s64(summary->revert_at - now, NSEC_PER_MSEC), 1)))
		return -EMSGSIZE;
	if (*summary->owner.name && (nla_put_string(skb, BLOOMNF_A_OWNER, summary->owner.name) ||
				     put_u64(skb, BLOOMNF_A_OWNER_VERSION, summary->owner.version)))
		return -EMSGSIZE;
	if (summary->loaded_at == BLOOMNF_NEVER_LOADED)
		return 0;
	return put_u64(skb, BLOOMNF_A_AGE_MS, div_u64(now - summary->loaded_at, NSEC_PER_MSEC));
}

int bloomnf_nl_list_get(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_pernet *pernet = bloomnf_nl_pernet(info);
	const struct bloomnf_list *list;
	struct bloomnf_summary summary;
	struct sk_buff *reply;
	int err;

	if (info->attrs[BLOOMNF_A_CONFIRMED]) {
		NL_SET_ERR_MSG(info->extack, "only a dump can leave out what is unconfirmed");
		return -EINVAL;
	}

	rcu_read_lock();
	list = bloomnf_snapshot_find(rcu_dereference(pernet->snapshot),
				     nla_data(info->attrs[BLOOMNF_A_LIST]));
	if (list) {
		bloomnf_nl_summarise(list, &summary);
		bloomnf_protected_get(summary.policy.protected);
	}
	rcu_read_unlock();
	if (!list)
		return bloomnf_no_such_list(info->extack);

	reply = bloomnf_nl_new_reply(info, bloomnf_nl_summary_size(&summary));
	err = reply ? bloomnf_nl_put_summary(reply, &summary) : -ENOMEM;
	bloomnf_protected_put(summary.policy.protected);
	return bloomnf_nl_finish(info, reply, err);
}

int bloomnf_nl_stats(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = bloomnf_nl_new_reply(info, GENLMSG_DEFAULT_SIZE);
	int err = reply ? 0 : -ENOMEM, type;
	struct bloomnf_stats stats;

	bloomnf_stats_read(bloomnf_nl_pernet(info), &stats);
	for (type = BLOOMNF_A_STATS_PAD + 1; type <= BLOOMNF_A_STATS_MAX && !err; type++)
		err = nla_put_u64_64bit(reply, type, stats.values[type], BLOOMNF_A_STATS_PAD);
	return bloomnf_nl_finish(info, reply, err);
}
