// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "change/advice/advice.h"
#include "change/change.h"
#include "change/fetch.h"
#include "change/load.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"

int change_plan(struct client *client, const struct change *change, struct plan *plan)
{
	int err = change->list ? describe_list(client, change->list, &plan->old, &plan->is_new) : 0;

	/* Keeping the action instead would let all of a blocklist through. */
	if (!err && change->has_default_action && plan->old.policy.action == BLOOMNF_ACTION_ALLOW &&
	    change->policy->to.action != BLOOMNF_ACTION_ALLOW)
		return error_set(
			&library_error, -1,
			"list %s is an allow list, and stays as it is; write 'action = allow' to fill it, 'action = drop' to block with it, or choose another 'list'",
			change->list);
	return err;
}

int change_commit(struct client *client, const struct change *change, struct plan *plan)
{
	int err;

	if (change->is_renewal)
		return change_apply(client, change, plan);
	if (change->loaded)
		advise_on_load(client, change->list, change->loaded);
	err = change_apply(client, change, plan);
	if (err == -ENOENT && change->del && change->list)
		notice("there is no list named %s, so there is nothing to delete", change->list);
	else if (err)
		return change->clear ? explain_missing(err, change->list) : err;
	advise_on_outcome(client, change, plan);
	return 0;
}

int change_obey_guards(struct client *client, const struct change *change, struct plan *plan)
{
	const struct objections *objections = &plan->objections;

	if (change_guard(client, change, plan)) {
		report_error();
		return fail("the guards could not check this change; --force goes ahead unchecked");
	}
	for (unsigned int i = 0; i < objections->count; i++)
		notice("%s", objections->at[i].message);
	return objections->count ? fail("refused, and nothing changed; --force overrides this") : 0;
}

static void json_outcome(const struct change *change, const struct plan *plan, bool differs)
{
	json_begin();
	if (!change->del && !change->clear) {
		json_string("list", change->list);
		json_bool("created", plan->result.created);
		json_policy(&plan->result.policy);
	}
	if (change->load)
		json_totals(change->load);
	json_bool("changed", differs || plan->deleted.removed || plan->deleted.nr_cut);
	json_end();
}

int change_make(struct client *client, const struct change *change)
{
	struct plan plan = { 0 };
	int differs;

	if (change_plan(client, change, &plan))
		return -1;
	if (change->dry_run)
		return change_preview(client, change, &plan);
	if (!change->force && change_obey_guards(client, change, &plan))
		return -1;
	/* That may take a dump of the list. Of a deletion the module itself tells. */
	differs = prints_json && !change->del ? change_differs(client, change, &plan) : 0;
	if (differs < 0 || change_commit(client, change, &plan))
		return -1;
	if (prints_json)
		json_outcome(change, &plan, differs);
	return 0;
}
