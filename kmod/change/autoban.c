// SPDX-License-Identifier: GPL-2.0
#include "change/autoban.h"
#include "change/revision.h"
#include "change/upkeep.h"
#include "change/widen.h"
#include "util/memory.h"

/* A rule bans a thousand sources a second at most, which bounds what a flood can make the
 * recorder write. The others wait in the meter.
 */
#define BANS_PER_RUN 100
#define MS_PER_BAN 1

#define COMMENT_START "autoban: "
#define PORTS_IN_COMMENT 4

/* For a clone. A rule that has changed counts afresh, since it must not convict by old counts.
 * A revert brings its own meter, and so cannot fail here.
 */
int bloomnf_update_meters(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next)
{
	const struct bloomnf_list *old;
	const struct bloomnf_rule *rule;
	struct bloomnf_meter *meter;
	struct bloomnf_list *list;

	bloomnf_for_each_list(list, next) {
		old = bloomnf_snapshot_by_id(bloomnf_locked_snapshot(pernet), list->id);
		rule = &list->policy.rule;
		if (list->meter &&
		    (list->meter != old->meter || !memcmp(&old->policy.rule, rule, sizeof(*rule))))
			continue;
		meter = bloomnf_policy_has_rule(&list->policy) ?
				bloomnf_meter_alloc(rule->limit, rule->window_s) :
				NULL;
		if (IS_ERR(meter))
			return PTR_ERR(meter);
		list->meter = meter;
	}
	return 0;
}

static const char *protocol_name(u16 protocol)
{
	return protocol == IPPROTO_TCP ? "tcp" : protocol == IPPROTO_UDP ? "udp" : "sctp";
}

/* "autoban: over 10 packets in 60 s to tcp/22" */
static struct bloomnf_comment *explain(const struct bloomnf_rule *rule)
{
	char text[BLOOMNF_MAX_COMMENT_LEN + 1], *end = text + sizeof(text), *at = text;
	const struct bloomnf_ports *ports;
	u32 i;

	if (rule->limit)
		at += scnprintf(at, end - at, COMMENT_START "over %u packets in %u s", rule->limit,
				rule->window_s);
	else
		at += scnprintf(at, end - at, COMMENT_START "a packet");
	for (i = 0; i < min_t(u32, rule->nr_ports, PORTS_IN_COMMENT); i++) {
		ports = &rule->ports[i];
		at += scnprintf(at, end - at, " %s %s/%u", i ? "or" : "to",
				protocol_name(ports->protocol), ports->first);
		if (ports->last != ports->first)
			at += scnprintf(at, end - at, "-%u", ports->last);
	}
	if (i < rule->nr_ports)
		scnprintf(at, end - at, " or another");
	return bloomnf_comment_alloc(text);
}

static bool has_space(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	return list->added->count < list->policy.rule.max_entries &&
	       bloomnf_quota_fits_autoban(bloomnf_locked_snapshot(pernet)) &&
	       bloomnf_system_can_spare(SZ_1M);
}

/* The bans of a policy that awaits confirmation go with it. */
static void ban(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		struct bloomnf_prefix *source)
{
	struct bloomnf_details details = { .added_at = ktime_get_real_seconds() };
	s64 timeout = (s64)list->policy.rule.timeout_s * NSEC_PER_SEC;
	struct bloomnf_batch batch = {
		.prefixes = source,
		.timeouts = &timeout,
		.details = &details,
		.count = 1,
		.max_bytes = U64_MAX,
		.unconfirmed = list->undo && list->undo->has_policy,
	};

	details.comment = has_space(pernet, list) ? explain(&list->policy.rule) : NULL;
	if (!details.comment || bloomnf_entries_reserve(list->added, &batch)) {
		atomic64_inc(&pernet->autobans_refused);
		kfree(details.comment);
		return;
	}
	atomic64_add(bloomnf_edit_add(pernet, list, &batch), &pernet->autobans_made);
	bloomnf_widen_added(pernet, list, &batch);
}

static void lift_if_ours(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
			 struct bloomnf_entry *entry)
{
	const struct bloomnf_comment *comment = bloomnf_note_comment(bloomnf_entry_note(entry));
	struct bloomnf_prefix source = bloomnf_entry_prefix(entry);

	if (!comment || !str_has_prefix(comment->text, COMMENT_START) ||
	    !bloomnf_protects_any(bloomnf_locked_networks(pernet), &source))
		return;
	bloomnf_edit_remove(pernet, list->added, entry);
	bloomnf_stamp_entry(pernet, list->added, &source);
	list->added->generation++;
}

/* For sources that have since become gateways or neighbours. bloomnf_widen_list() comes next. */
void bloomnf_lift_own_bans(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	if (bloomnf_policy_has_rule(&list->policy))
		bloomnf_edit_walk(pernet, list, list->added, lift_if_ours);
}

/* Returns how many it has dealt with. The networks may have changed since their conviction. */
static u32 ban_convicts(struct bloomnf_pernet *pernet, const struct bloomnf_list *list)
{
	struct bloomnf_prefix source;
	u32 count = 0;

	while (list->meter && count < BANS_PER_RUN &&
	       bloomnf_meter_take_convict(list->meter, ktime_get_coarse_boottime_ns(), &source)) {
		if (!bloomnf_protects_any(bloomnf_locked_networks(pernet), &source))
			ban(pernet, list, &source);
		bloomnf_edit_step(pernet);
		count++;
	}
	return count;
}

void bloomnf_ban_work(struct work_struct *work)
{
	struct bloomnf_pernet *pernet = container_of(to_delayed_work(work), struct bloomnf_pernet,
						     ban_work);
	const struct bloomnf_snapshot *snapshot;
	const struct bloomnf_list *list;
	u32 most = 0;

	flush_work(&pernet->networks_work.work);
	if (bloomnf_request_begin(pernet, false, NULL)) {
		mod_delayed_work(system_dfl_wq, &pernet->ban_work, HZ);
		return;
	}
	/* No revert or confirmation may be under way. */
	mutex_lock(&pernet->transaction_mutex);
	mutex_lock(&pernet->edit_mutex);
	snapshot = bloomnf_locked_snapshot(pernet);
	bloomnf_for_each_list(list, snapshot)
		most = max(most, ban_convicts(pernet, list));
	bloomnf_unlock_and_schedule(pernet);
	mutex_unlock(&pernet->transaction_mutex);
	bloomnf_request_end(pernet);

	if (most)
		mod_delayed_work(system_dfl_wq, &pernet->ban_work,
				 msecs_to_jiffies(most * MS_PER_BAN) + 1);
}
