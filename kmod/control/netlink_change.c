// SPDX-License-Identifier: GPL-2.0
/* The operations that change something. */
#include <linux/ktime.h>

#include "change/revert.h"
#include "control/netlink.h"
#include "util/memory.h"

#define CHANGE_REPLY_SIZE (BLOOMNF_NL_LIST_SIZE + nla_total_size(0) + nla_total_size(sizeof(u32)))
#define DEL_REPLY_SIZE \
	(BLOOMNF_MAX_LISTS * nla_total_size(BLOOMNF_MAX_NAME_LEN + 1) + nla_total_size(sizeof(u32)))

static const char *list_name(struct genl_info *info, const char *otherwise)
{
	return info->attrs[BLOOMNF_A_LIST] ? nla_data(info->attrs[BLOOMNF_A_LIST]) : otherwise;
}

static u32 u32_or_zero(struct genl_info *info, int type)
{
	return info->attrs[type] ? nla_get_u32(info->attrs[type]) : 0;
}

static int get_revert_after(struct genl_info *info, struct bloomnf_change *change)
{
	const struct nlattr *attr = info->attrs[BLOOMNF_A_REVERT_MS];

	if (attr && !nla_get_u64(attr)) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr, "a time of 0 leaves none to confirm");
		return -ERANGE;
	}
	return attr ? bloomnf_nl_get_duration(attr, &change->revert_after, info->extack) : 0;
}

static struct bloomnf_staging *staging_of(struct genl_info *info)
{
	return &bloomnf_nl_pernet(info)->staging;
}

static struct bloomnf_load *take_load(struct genl_info *info)
{
	if (bloomnf_nl_lacks(info, BLOOMNF_A_LOAD_ID))
		return ERR_PTR(-EINVAL);
	return bloomnf_staging_take(staging_of(info), info->snd_portid,
				    nla_get_u32(info->attrs[BLOOMNF_A_LOAD_ID]), info->extack);
}

/* The entries that were staged for the request, if any, and then its own. */
static int get_entries(struct genl_info *info, struct bloomnf_batch *batch,
		       enum bloomnf_batch_use use)
{
	struct bloomnf_load *load;

	if (info->attrs[BLOOMNF_A_LOAD_ID]) {
		load = take_load(info);
		if (IS_ERR(load))
			return PTR_ERR(load);
		swap(*batch, load->batch);
		bloomnf_load_end(staging_of(info), load);
		if (!batch->capacity) {
			NL_SET_ERR_MSG(info->extack, "that load is a list, and no batch");
			return -EINVAL;
		}
	}
	return bloomnf_nl_get_batch(info, batch, use);
}

static int put_outcome(struct sk_buff *reply, const struct bloomnf_change *change)
{
	if (bloomnf_nl_put_list(reply, change->name, &change->policy.to) ||
	    (change->created && nla_put_flag(reply, BLOOMNF_A_CREATED)))
		return -EMSGSIZE;
	return nla_put_u32(reply, BLOOMNF_A_CHANGED, change->changed);
}

/* add, and list-set, whose attribute policy accepts no entries */
int bloomnf_nl_add(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = bloomnf_nl_new_reply(info, CHANGE_REPLY_SIZE);
	struct bloomnf_change change = {
		.name = list_name(info, BLOOMNF_DEFAULT_LIST),
		.extack = info->extack,
	};
	struct bloomnf_protected *protected;
	int err;

	err = get_entries(info, &change.batch, BLOOMNF_TO_ADD);
	if (!err)
		err = reply ? bloomnf_nl_get_policy(info, &change.policy) : -ENOMEM;
	protected = change.policy.to.protected;
	if (!err)
		err = get_revert_after(info, &change);
	if (!err)
		err = bloomnf_add(bloomnf_nl_pernet(info), &change);
	if (!err)
		err = put_outcome(reply, &change);
	bloomnf_protected_put(protected);
	bloomnf_batch_release(&change.batch);
	return bloomnf_nl_finish(info, reply, err);
}

static void put_cut(void *reply, const char *name)
{
	WARN_ON_ONCE(nla_put_string(reply, BLOOMNF_A_CUT, name));
}

int bloomnf_nl_del(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = bloomnf_nl_new_reply(info, DEL_REPLY_SIZE);
	struct bloomnf_change change = {
		.name = list_name(info, NULL),
		.extack = info->extack,
		.was_cut = put_cut,
		.arg = reply,
	};
	int err;

	err = get_entries(info, &change.batch, BLOOMNF_TO_DELETE);
	if (!err)
		err = reply ? bloomnf_del(bloomnf_nl_pernet(info), &change) : -ENOMEM;
	if (!err)
		err = nla_put_u32(reply, BLOOMNF_A_CHANGED, change.changed);
	bloomnf_batch_release(&change.batch);
	return bloomnf_nl_finish(info, reply, err);
}

/* list-flush and list-destroy */
int bloomnf_nl_list_discard(struct sk_buff *skb, struct genl_info *info)
{
	int err = bloomnf_discard(bloomnf_nl_pernet(info), list_name(info, NULL),
				  info->genlhdr->cmd == BLOOMNF_CMD_LIST_FLUSH, info->extack);

	return bloomnf_nl_finish(info, NULL, err);
}

int bloomnf_nl_zero(struct sk_buff *skb, struct genl_info *info)
{
	int err = bloomnf_zero(bloomnf_nl_pernet(info), list_name(info, NULL), info->extack);

	return bloomnf_nl_finish(info, NULL, err);
}

int bloomnf_nl_confirm(struct sk_buff *skb, struct genl_info *info)
{
	int err = bloomnf_confirm(bloomnf_nl_pernet(info), list_name(info, NULL), info->extack);

	return bloomnf_nl_finish(info, NULL, err);
}

/* Ends a request on a load, which goes back to staging only after a success. */
static int finish_with_load(struct genl_info *info, struct bloomnf_load *load,
			    struct sk_buff *reply, int err)
{
	if (err)
		bloomnf_load_end(staging_of(info), load);
	else
		bloomnf_staging_put(staging_of(info), load);
	return bloomnf_nl_finish(info, reply, err);
}

/* For a load that has just begun. */
static int reply_with_id(struct genl_info *info, struct bloomnf_load *load, int err)
{
	struct sk_buff *reply = bloomnf_nl_new_reply(info, nla_total_size(sizeof(u32)));

	if (!err)
		err = reply ? nla_put_u32(reply, BLOOMNF_A_LOAD_ID, load->id) : -ENOMEM;
	return finish_with_load(info, load, reply, err);
}

static int get_age(struct genl_info *info, struct bloomnf_list *list)
{
	s64 age;
	int err;

	if (!info->attrs[BLOOMNF_A_AGE_MS])
		return 0;

	err = bloomnf_nl_get_duration(info->attrs[BLOOMNF_A_AGE_MS], &age, info->extack);
	if (!err)
		list->loaded_at = ktime_get_boottime_ns() - age;
	return err;
}

static int get_owner(struct genl_info *info, struct bloomnf_list *list)
{
	if (!info->attrs[BLOOMNF_A_OWNER] && !info->attrs[BLOOMNF_A_OWNER_VERSION])
		return 0;
	if (bloomnf_nl_lacks(info, BLOOMNF_A_OWNER) ||
	    bloomnf_nl_lacks(info, BLOOMNF_A_OWNER_VERSION))
		return -EINVAL;

	return bloomnf_list_set_owner(list, nla_data(info->attrs[BLOOMNF_A_OWNER]),
				      nla_get_u64(info->attrs[BLOOMNF_A_OWNER_VERSION]),
				      info->extack);
}

int bloomnf_nl_load_begin(struct sk_buff *skb, struct genl_info *info)
{
	const struct bloomnf_load_size size = {
		.hosts[BLOOMNF_IPV4] = u32_or_zero(info, BLOOMNF_A_HOSTS4),
		.spans[BLOOMNF_IPV4] = u32_or_zero(info, BLOOMNF_A_SPANS4),
		.hosts[BLOOMNF_IPV6] = u32_or_zero(info, BLOOMNF_A_HOSTS6),
		.spans[BLOOMNF_IPV6] = u32_or_zero(info, BLOOMNF_A_SPANS6),
	};
	const char *name = list_name(info, NULL);
	struct bloomnf_policy_change policy = {};
	struct bloomnf_load *load;
	int err;

	err = bloomnf_nl_get_policy(info, &policy);
	load = err ? ERR_PTR(err) :
		     bloomnf_load_begin(staging_of(info), info->snd_portid, name,
					bloomnf_would_allow(bloomnf_nl_pernet(info), name, &policy),
					&size, info->extack);
	if (IS_ERR(load)) {
		bloomnf_protected_put(policy.to.protected);
		return bloomnf_nl_finish(info, NULL, PTR_ERR(load));
	}
	load->policy = policy;
	return reply_with_id(info, load,
			     get_age(info, &load->list) ?: get_owner(info, &load->list));
}

int bloomnf_nl_batch_begin(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_load *load = bloomnf_load_begin_batch(staging_of(info), info->snd_portid,
							     u32_or_zero(info, BLOOMNF_A_ADDED),
							     info->extack);

	return IS_ERR(load) ? bloomnf_nl_finish(info, NULL, PTR_ERR(load)) :
			      reply_with_id(info, load, 0);
}

static void get_counter(const struct nlattr *attr, struct bloomnf_list *list, unsigned int slot)
{
	if (attr)
		list->restored[slot] = nla_get_u64(attr);
}

static int append_to_list(struct genl_info *info, struct bloomnf_load *load)
{
	struct bloomnf_batch batch = {};
	int err;

	get_counter(info->attrs[BLOOMNF_A_PACKETS], &load->list, BLOOMNF_LIST_PACKETS);
	get_counter(info->attrs[BLOOMNF_A_BYTES], &load->list, BLOOMNF_LIST_BYTES);
	get_counter(info->attrs[BLOOMNF_A_UNIQUE_PACKETS], &load->list, BLOOMNF_LIST_UNIQUE);

	err = bloomnf_nl_get_batch(info, &batch, BLOOMNF_TO_RESTORE);
	if (!err)
		err = bloomnf_load_entries(staging_of(info), load, &batch, info->extack);
	bloomnf_batch_release(&batch);
	return err;
}

/* Its comments take memory that nothing has counted yet. */
static int append_to_batch(struct genl_info *info, struct bloomnf_load *load)
{
	if (!bloomnf_system_can_spare(info->nlhdr->nlmsg_len))
		return -ENOMEM;
	return bloomnf_nl_get_batch(info, &load->batch, BLOOMNF_TO_ADD);
}

int bloomnf_nl_load_data(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_load *load = take_load(info);
	const struct nlattr *attr;
	int left, err;

	if (IS_ERR(load))
		return PTR_ERR(load);

	err = load->batch.capacity ? append_to_batch(info, load) : append_to_list(info, load);
	bloomnf_for_each_attr(attr, info, left) {
		if (!err && nla_type(attr) == BLOOMNF_A_RANGES4)
			err = bloomnf_load_ranges(load, BLOOMNF_IPV4, nla_data(attr), nla_len(attr),
						  info->extack);
		if (!err && nla_type(attr) == BLOOMNF_A_RANGES6)
			err = bloomnf_load_ranges(load, BLOOMNF_IPV6, nla_data(attr), nla_len(attr),
						  info->extack);
	}
	return finish_with_load(info, load, NULL, err);
}

int bloomnf_nl_load_commit(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_change change = { .extack = info->extack };
	struct bloomnf_load *load = take_load(info);
	struct sk_buff *reply;
	int err;

	if (IS_ERR(load))
		return PTR_ERR(load);

	reply = bloomnf_nl_new_reply(info, CHANGE_REPLY_SIZE);
	err = reply ? get_revert_after(info, &change) : -ENOMEM;
	if (!err)
		err = bloomnf_commit(bloomnf_nl_pernet(info), load, &change);
	if (!err)
		err = put_outcome(reply, &change);
	bloomnf_load_end(staging_of(info), load);
	return bloomnf_nl_finish(info, reply, err);
}

int bloomnf_nl_load_abort(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomnf_load *load = take_load(info);

	if (IS_ERR(load))
		return PTR_ERR(load);

	bloomnf_load_end(staging_of(info), load);
	return 0;
}

static int get_target(struct genl_info *info, u32 *target_ppm)
{
	*target_ppm = u32_or_zero(info, BLOOMNF_A_FP_TARGET_PPM);
	if (!info->attrs[BLOOMNF_A_FP_TARGET_PPM])
		return 0;
	return bloomnf_check_target(*target_ppm, info->extack);
}

int bloomnf_nl_restore(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *attr;
	struct bloomnf_load *load;
	LIST_HEAD(loads);
	u32 target_ppm;
	int left, err;

	err = get_target(info, &target_ppm);
	bloomnf_for_each_attr(attr, info, left) {
		if (nla_type(attr) != BLOOMNF_A_STAGED)
			continue;
		load = bloomnf_staging_take(staging_of(info), info->snd_portid, nla_get_u32(attr),
					    info->extack);
		if (IS_ERR(load))
			err = PTR_ERR(load);
		else
			list_add_tail(&load->node, &loads);
		cond_resched();
	}
	if (!err)
		err = bloomnf_restore(bloomnf_nl_pernet(info), &loads, target_ppm, info->extack);
	bloomnf_load_end_all(staging_of(info), &loads);
	return bloomnf_nl_finish(info, NULL, err);
}

int bloomnf_nl_rebuild(struct sk_buff *skb, struct genl_info *info)
{
	u32 target_ppm;
	int err;

	err = get_target(info, &target_ppm);
	if (!err)
		err = bloomnf_rebuild(bloomnf_nl_pernet(info), target_ppm);
	return bloomnf_nl_finish(info, NULL, err);
}
