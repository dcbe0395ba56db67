// SPDX-License-Identifier: GPL-2.0
/* The dumps. They hold nothing between messages, so a slow reader delays no
 * writer; generations tell whether what it got was one state.
 */
#include <linux/ktime.h>
#include <linux/slab.h>
#include <net/sock.h>

#include "control/netlink.h"

/* The parts of a list, in the order shown, start with the two families. */
enum { PART_ENTRIES = BLOOMNF_FAMILIES, PART_END };

/**
 * struct show - how far a list has been shown
 * @name: in the request, which the dump keeps
 * @within: what to show, if @narrowed
 * @narrowed: the request had @within
 * @part: the one being shown
 * @pos: the next range, in a loaded part
 * @next: the next entry, in the added part
 * @generation: the list's, at the start
 * @entries_generation: the added part's, when it was reached
 */
struct show {
	const char *name;
	struct bloomnf_prefix within;
	bool narrowed;
	unsigned int part;
	u32 pos;
	struct bloomnf_prefix next;
	u64 generation;
	u32 entries_generation;
};

static struct bloomnf_pernet *pernet_of(const struct netlink_callback *cb)
{
	return bloomnf_pernet_of(sock_net(cb->skb->sk));
}

static void *start_message(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &bloomnf_nl_family,
			   NLM_F_MULTI, cmd);
}

int bloomnf_nl_list_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct bloomnf_snapshot *snapshot;
	long *index = &cb->args[0];
	void *header;

	/* The shared attribute policy accepts a name. Refuse it, so that it can filter one day. */
	if (nlmsg_find_attr(cb->nlh, GENL_HDRLEN, BLOOMNF_A_LIST)) {
		NL_SET_ERR_MSG(cb->extack, "a dump of all lists takes no name");
		return -EINVAL;
	}

	rcu_read_lock();
	snapshot = rcu_dereference(pernet_of(cb)->snapshot);
	cb->seq = snapshot->generation;
	for (; *index < snapshot->nr_lists; ++*index) {
		header = start_message(skb, cb, BLOOMNF_CMD_LIST_GET);
		if (!header)
			break;
		if (bloomnf_nl_put_summary(skb, &snapshot->lists[*index])) {
			genlmsg_cancel(skb, header);
			break;
		}
		genl_dump_check_consistent(cb, header);
		genlmsg_end(skb, header);
	}
	rcu_read_unlock();
	return skb->len;
}

int bloomnf_nl_show_start(struct netlink_callback *cb)
{
	const struct nlattr *name = nlmsg_find_attr(cb->nlh, GENL_HDRLEN, BLOOMNF_A_LIST);
	const struct nlattr *within = nlmsg_find_attr(cb->nlh, GENL_HDRLEN, BLOOMNF_A_WITHIN);
	struct show show = { .narrowed = within };
	const struct bloomnf_list *list;
	int err;

	if (!name) {
		NL_SET_ERR_MSG(cb->extack, "the list's name is missing");
		return -EINVAL;
	}
	show.name = nla_data(name);
	err = within ? bloomnf_nl_get_entry(within, &show.within, NULL, cb->extack) : 0;
	if (err)
		return err;

	rcu_read_lock();
	list = bloomnf_snapshot_find(rcu_dereference(pernet_of(cb)->snapshot), show.name);
	rcu_read_unlock();
	if (!list)
		return bloomnf_no_such_list(cb->extack);

	cb->seq = 1;
	cb->prev_seq = 1;
	cb->args[0] = (long)kmemdup(&show, sizeof(show), GFP_KERNEL);
	return cb->args[0] ? 0 : -ENOMEM;
}

int bloomnf_nl_show_done(struct netlink_callback *cb)
{
	kfree((struct show *)cb->args[0]);
	return 0;
}

static int show_ranges(struct sk_buff *skb, struct show *show, const struct bloomnf_list *list)
{
	struct bloomnf_prefix all = { .family = show->part };
	const struct bloomnf_prefix *window = show->narrowed ? &show->within : &all;
	const struct bloomnf_ranges *ranges = list->loaded[show->part];

	if (window->family != show->part)
		return 0;

	show->pos = max(show->pos, bloomnf_ranges_seek(ranges, window->addr));
	return bloomnf_nl_put_ranges(skb, ranges, &show->pos, bloomnf_prefix_range(window).last);
}

/* The first entry from @entry on that is to be shown. Those that overlap a
 * prefix are the wider ones around it, and a run that starts with the prefix.
 */
static const struct bloomnf_entry *skip_outside(const struct show *show,
						const struct bloomnf_entries *entries,
						const struct bloomnf_entry *entry)
{
	const struct bloomnf_prefix *within = &show->within;
	struct bloomnf_prefix prefix, around;
	unsigned int len = 0;

	while (entry && show->narrowed) {
		prefix = bloomnf_entry_prefix(entry);
		if (bloomnf_prefix_overlaps(&prefix, within))
			break;
		if (bloomnf_prefix_cmp(&prefix, within) > 0)
			return NULL;
		do {
			around = bloomnf_prefix_of(within->family, within->addr, len++);
		} while (bloomnf_prefix_cmp(&around, &prefix) < 0);
		entry = bloomnf_entries_seek(entries, &around);
	}
	return entry;
}

static int show_entries(struct sk_buff *skb, struct show *show, const struct bloomnf_list *list)
{
	const struct bloomnf_entry *entry = bloomnf_entries_seek(list->added, &show->next);
	s64 now = ktime_get_boottime_ns();

	while ((entry = skip_outside(show, list->added, entry))) {
		show->next = bloomnf_entry_prefix(entry);
		if (bloomnf_nl_put_entry(skb, entry, now))
			return -EMSGSIZE;
		entry = bloomnf_entry_next(entry);
		cond_resched();
	}
	return 0;
}

/* Fills the message, and returns whether that continued the same state. The
 * loaded part lasts through the dump, or the dump ends. So what is shown is the
 * list as it was when the added part began, and busy banning spoils only a dump
 * whose entries take several messages.
 */
static bool show_parts(struct sk_buff *skb, struct show *show, const struct bloomnf_list *list)
{
	bool same;

	if (!list || (show->generation && show->generation != list->generation)) {
		show->part = PART_END;
		return false;
	}
	show->generation = list->generation;
	same = show->part < PART_ENTRIES || show->entries_generation == list->added->generation;
	show->entries_generation = list->added->generation;

	for (; show->part < PART_ENTRIES; show->part++, show->pos = 0)
		if (show_ranges(skb, show, list))
			return same;
	if (!show_entries(skb, show, list))
		show->part = PART_END;
	return same;
}

int bloomnf_nl_show_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct bloomnf_pernet *pernet = pernet_of(cb);
	struct show *show = (struct show *)cb->args[0];
	void *header;

	if (show->part == PART_END)
		return 0;
	header = start_message(skb, cb, BLOOMNF_CMD_LIST_SHOW);
	if (!header)
		return -EMSGSIZE;

	mutex_lock(&pernet->edit_mutex);
	if (!show_parts(skb, show,
			bloomnf_snapshot_find(bloomnf_locked_snapshot(pernet), show->name)))
		cb->seq++;
	mutex_unlock(&pernet->edit_mutex);

	genl_dump_check_consistent(cb, header);
	genlmsg_end(skb, header);
	return skb->len;
}
