// SPDX-License-Identifier: GPL-2.0
#include "bloomnfctl/cmd/changing.h"
#include "change/forecast/difference.h"
#include "cli/json_writer.h"
#include "cli/notices.h"
#include "cli/print.h"
#include "cli/history.h"

int prepare_change(struct client *client, const struct options *options,
		   const struct change *change, struct progress *progress)
{
	int differs;

	if (!given(options, OPT_FORCE) && guard_enforce(client, change))
		return -1;
	differs = given(options, OPT_JSON) ? would_differ(client, change) : 0;
	if (differs < 0)
		return differs;
	progress->differs = differs;
	return recall_policy(client, change->list, change->policy, &progress->before);
}

static void log_change(const struct change *change, const struct progress *progress,
		       bool new_policy)
{
	const struct bloomnf_policy *policy = &progress->result.policy;
	char text[2][POLICY_TEXT_SIZE];
	size_t ranges;

	if (progress->result.created)
		history("created list %s: %s", change->list, policy_text(policy, text[0]));
	if (new_policy)
		history("changed list %s from '%s' to '%s'", change->list,
			policy_text(&progress->before, text[0]), policy_text(policy, text[1]));
	if (change->add)
		history_of_add(change->list, policy->action, change->add);
	if (change->loaded) {
		ranges = addrset_count(change->loaded);
		history("loaded list %s (%s): %zu %s", change->list, action_name(policy->action),
			ranges, plural(ranges, "range", "ranges"));
	}
}

void warn_of_earlier_revert(struct client *client, const char *list)
{
	char time[DURATION_TEXT_SIZE];
	struct list_info info;

	if (!client_get_list(client, list, &info) && info.revert_ms)
		notice("an earlier change to list %s will be reverted in %s, and may take this one with it; 'bloomnfctl confirm' keeps both",
		       list, duration_format(seconds_left(info.revert_ms), time));
}

static void report_revert(struct client *client, const struct options *options, const char *list)
{
	char time[DURATION_TEXT_SIZE];

	if (options->revert_ms) {
		history("the change to list %s awaits confirmation for %s", list,
			duration_format(seconds_left(options->revert_ms), time));
		warn_of_revert(list, options->revert_ms);
	} else {
		warn_of_earlier_revert(client, list);
	}
}

bool report_change(struct client *client, const struct options *options, const struct load *load,
		   const struct change *change, const struct progress *progress)
{
	const struct change_result *result = &progress->result;
	bool new_policy = policy_has_changed(change->policy, &progress->before, result);

	log_change(change, progress, new_policy);
	report_revert(client, options, change->list);
	if (new_policy && (change->add || change->loaded))
		warn_of_new_policy(change->list, &progress->before, &result->policy);
	report_policy(client, change->list, change->policy, result);
	if (given(options, OPT_JSON)) {
		json_begin();
		json_string("list", change->list);
		json_bool("created", result->created);
		json_policy(&result->policy);
		if (load)
			json_totals(load);
		json_bool("changed", progress->differs);
		json_end();
	}
	return new_policy;
}
