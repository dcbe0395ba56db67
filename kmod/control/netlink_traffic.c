// SPDX-License-Identifier: GPL-2.0
/* The operations that tell of matched packets: top and watch. */
#include "control/netlink.h"

#define ADDRESS_SIZE nla_total_size(sizeof(struct in6_addr))
#define NUMBER_SIZE nla_total_size_64bit(sizeof(u64))
#define SAMPLE_SIZE                                                                   \
	(NLA_HDRLEN + 3 * ADDRESS_SIZE + nla_total_size(IFNAMSIZ) + 5 * NUMBER_SIZE + \
	 BLOOMNF_SAMPLE_LISTS * nla_total_size(BLOOMNF_MAX_NAME_LEN + 1))
#define RANKING_SIZE                                         \
	(BLOOMNF_SMALL_TOP / sizeof(struct bloomnf_hitter) * \
	 (NLA_HDRLEN + 2 * ADDRESS_SIZE + 4 * NUMBER_SIZE))
#define WATCH_REPLY_SIZE (BLOOMNF_SAMPLES * SAMPLE_SIZE + 2 * RANKING_SIZE + 3 * NUMBER_SIZE)

/* With more names than this, a message might not fit into a page. */
#define MAX_HITTER_LISTS 32

static int put_host(struct sk_buff *skb, int type, u8 family, struct bloomnf_addr addr)
{
	return bloomnf_nl_put_address(skb, type, &(struct bloomnf_prefix){ addr, family });
}

static int put_counts(struct sk_buff *skb, const struct bloomnf_hitter *hitter)
{
	const struct bloomnf_endpoint *endpoint = &hitter->endpoint;

	if (put_host(skb, BLOOMNF_A_HITTER_ADDRESS, endpoint->family, endpoint->addr) ||
	    (endpoint->direction &&
	     nla_put_u32(skb, BLOOMNF_A_HITTER_DIRECTION, endpoint->direction)) ||
	    (endpoint->has_host &&
	     put_host(skb, BLOOMNF_A_HITTER_HOST, endpoint->host_family, endpoint->host)) ||
	    (endpoint->has_protocol &&
	     nla_put_u32(skb, BLOOMNF_A_HITTER_PROTOCOL, endpoint->protocol)) ||
	    (endpoint->has_port && nla_put_u32(skb, BLOOMNF_A_HITTER_PORT, endpoint->port)) ||
	    nla_put_u64_64bit(skb, BLOOMNF_A_HITTER_PACKETS, hitter->packets, BLOOMNF_A_HITTER_PAD))
		return -EMSGSIZE;
	return nla_put_u64_64bit(skb, BLOOMNF_A_HITTER_ERROR, bloomnf_hitter_error(hitter),
				 BLOOMNF_A_HITTER_PAD);
}

static int put_hitter(struct sk_buff *skb, const struct bloomnf_snapshot *snapshot,
		      const struct bloomnf_hitter *hitter)
{
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_HITTER);
	const struct bloomnf_list *list;
	u32 nr_lists = 0;

	if (!nest || put_counts(skb, hitter))
		return -EMSGSIZE;
	bloomnf_for_each_list(list, snapshot)
		if (bloomnf_ids_has(&hitter->lists, list->id) && nr_lists++ < MAX_HITTER_LISTS &&
		    nla_put_string(skb, BLOOMNF_A_HITTER_LIST, list->name))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

/* A message for each slot in use, from the one at cb->args[0] on. */
static int dump_top(struct sk_buff *skb, struct netlink_callback *cb,
		    const struct bloomnf_snapshot *snapshot, struct bloomnf_top *top)
{
	struct bloomnf_hitter hitter;
	void *header;

	if (top && !cb->args[0])
		bloomnf_top_merge_shards(top);
	for (; top && cb->args[0] < top->nr_slots; cb->args[0]++) {
		if (!bloomnf_top_read(top, cb->args[0], &hitter))
			continue;
		header = bloomnf_nl_start_message(skb, cb, BLOOMNF_CMD_TOP);
		if (!header)
			break;
		if (put_hitter(skb, snapshot, &hitter)) {
			genlmsg_cancel(skb, header);
			break;
		}
		genlmsg_end(skb, header);
	}
	return skb->len;
}

int bloomnf_nl_top_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct nlattr *name = nlmsg_find_attr(cb->nlh, GENL_HDRLEN, BLOOMNF_A_LIST);
	struct bloomnf_snapshot *snapshot;
	const struct bloomnf_list *list;
	int result;

	rcu_read_lock();
	snapshot = rcu_dereference(bloomnf_nl_dump_pernet(cb)->snapshot);
	list = name ? bloomnf_snapshot_find(snapshot, nla_data(name)) : NULL;
	if (name && !list)
		result = bloomnf_no_such_list(cb->extack);
	else
		result = dump_top(skb, cb, snapshot, list ? list->top : snapshot->top);
	rcu_read_unlock();
	return result;
}

static int put_flow(struct sk_buff *skb, const struct bloomnf_flow *flow)
{
	if (bloomnf_nl_put_address(skb, BLOOMNF_A_SAMPLE_SOURCE, &flow->source) ||
	    bloomnf_nl_put_address(skb, BLOOMNF_A_SAMPLE_DESTINATION, &flow->destination) ||
	    nla_put_u32(skb, BLOOMNF_A_SAMPLE_PROTOCOL, flow->protocol))
		return -EMSGSIZE;
	if (!flow->has_ports)
		return 0;
	return nla_put_u32(skb, BLOOMNF_A_SAMPLE_SOURCE_PORT, flow->source_port) ?:
		       nla_put_u32(skb, BLOOMNF_A_SAMPLE_DESTINATION_PORT, flow->destination_port);
}

static int put_sample(void *skb, const struct bloomnf_sample *sample)
{
	struct nlattr *nest = nla_nest_start(skb, BLOOMNF_A_SAMPLE);
	u32 i;

	if (!nest || bloomnf_nl_put_address(skb, BLOOMNF_A_SAMPLE_ADDRESS, &sample->address) ||
	    nla_put_u32(skb, BLOOMNF_A_SAMPLE_DIRECTION, sample->direction) ||
	    nla_put_u32(skb, BLOOMNF_A_SAMPLE_ACTION, sample->action) ||
	    nla_put_string(skb, BLOOMNF_A_SAMPLE_INTERFACE, sample->interface) ||
	    put_flow(skb, &sample->flow))
		return -EMSGSIZE;

	for (i = 0; i < sample->nr_lists; i++)
		if (nla_put_string(skb, BLOOMNF_A_SAMPLE_LIST, sample->lists[i]))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int drain_ranking(struct sk_buff *skb, int type, struct bloomnf_top *top)
{
	struct bloomnf_hitter hitter;
	struct nlattr *nest;
	u32 pos;

	bloomnf_top_merge_shards(top);
	for (pos = 0; pos < top->nr_slots; pos++) {
		if (!bloomnf_top_read(top, pos, &hitter))
			continue;
		nest = nla_nest_start(skb, type);
		if (!nest || put_counts(skb, &hitter))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	bloomnf_top_clear(top);
	return 0;
}

static int put_tally(struct sk_buff *skb, struct bloomnf_watcher *watcher)
{
	u64 sums[BLOOMNF_NR_COUNTERS];

	bloomnf_counters_sum(watcher->matched, sums);
	if (nla_put_u64_64bit(skb, BLOOMNF_A_OUTBOUND, sums[BLOOMNF_WATCHED_OUTBOUND],
			      BLOOMNF_A_PAD))
		return -EMSGSIZE;
	return drain_ranking(skb, BLOOMNF_A_OFFENDER, watcher->offenders);
}

/* No reset touches this count. */
static u64 count_packets(struct bloomnf_pernet *pernet, const struct bloomnf_watcher *watcher)
{
	u64 sums[BLOOMNF_NR_COUNTERS];

	if (bloomnf_watcher_has_filter(watcher)) {
		bloomnf_counters_sum(watcher->matched, sums);
		return sums[BLOOMNF_WATCHED];
	}
	bloomnf_counters_sum(pernet->counters, sums);
	return sums[BLOOMNF_DROPPED] + sums[BLOOMNF_XDP_DROPPED] + sums[BLOOMNF_INGRESS_DROPPED];
}

static int get_filter(struct genl_info *info, struct bloomnf_watch_filter *filter)
{
	const struct nlattr *list = info->attrs[BLOOMNF_A_LIST];
	const struct nlattr *within = info->attrs[BLOOMNF_A_WITHIN];

	filter->tallies = info->attrs[BLOOMNF_A_TALLY];
	if ((list || within || filter->tallies) && !info->attrs[BLOOMNF_A_PRIVATE]) {
		NL_SET_ERR_MSG(info->extack, "only a private watcher takes a filter");
		return -EINVAL;
	}
	if (list)
		strscpy(filter->list, nla_data(list), sizeof(filter->list));
	filter->has_prefix = within;
	return within ? bloomnf_nl_get_entry(within, &filter->within, NULL, info->extack) : 0;
}

static int put_poll(struct sk_buff *skb, struct genl_info *info, struct bloomnf_watcher *watcher)
{
	const struct nlattr *from = info->attrs[BLOOMNF_A_CURSOR];
	struct bloomnf_pernet *pernet = bloomnf_nl_pernet(info);
	u64 cursor = from ? nla_get_u64(from) : U64_MAX;

	if (drain_ranking(skb, BLOOMNF_A_HITTER, watcher->victims) ||
	    (watcher->filter.tallies && put_tally(skb, watcher)) ||
	    bloomnf_watcher_poll(&pernet->watchers, watcher, &cursor, put_sample, skb) ||
	    nla_put_u64_64bit(skb, BLOOMNF_A_CURSOR, cursor, BLOOMNF_A_PAD))
		return -EMSGSIZE;
	return nla_put_u64_64bit(skb, BLOOMNF_A_DROPPED, count_packets(pernet, watcher),
				 BLOOMNF_A_PAD);
}

int bloomnf_nl_watch(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_watchers *watchers = &bloomnf_nl_pernet(info)->watchers;
	u32 portid = info->attrs[BLOOMNF_A_PRIVATE] ? info->snd_portid : 0;
	struct sk_buff *reply = bloomnf_nl_new_reply(info, WATCH_REPLY_SIZE);
	struct bloomnf_watch_filter filter = {};
	struct bloomnf_watcher *watcher;
	int err;

	err = reply ? get_filter(info, &filter) : -ENOMEM;
	if (err)
		return bloomnf_nl_finish(info, reply, err);

	mutex_lock(&watchers->mutex);
	watcher = bloomnf_watcher_get(watchers, portid, &filter, info->extack);
	err = IS_ERR(watcher) ? PTR_ERR(watcher) : put_poll(reply, info, watcher);
	mutex_unlock(&watchers->mutex);
	return bloomnf_nl_finish(info, reply, err);
}
