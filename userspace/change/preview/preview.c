// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/advice/advice.h"
#include "change/preview/forecast.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"

static int preview_list(struct client *client, const struct change *change, struct plan *plan,
			struct difference *difference)
{
	const struct objections *objections = &plan->objections;
	const struct load *load = change->load;
	bool refused;

	if (explain_missing(difference_of_change(client, change, difference), change->list))
		return -1;
	if (change->policy)
		advise_on_policy(client, change->list, change->policy, &difference->policy);
	if (change->loaded)
		advise_on_load(client, change->list, change->loaded);
	if (change_guard(client, change, plan) || check_policy(change->list, &difference->policy))
		return -1;

	refused = objections->count && !change->force;
	if (prints_json) {
		json_begin();
		json_difference(difference, load);
		json_verdict(objections, refused, !difference_is_none(difference));
		json_end();
	} else {
		print_difference(difference, load, objections);
	}
	if (!refused)
		return 0;
	fflush(stdout);
	return fail("this %s would be refused; --force overrides the guards",
		    load ? "load" : "change");
}

static int preview_del_everywhere(struct client *client, const struct entries *entries)
{
	struct differences differences = { 0 };
	struct lists lists;
	int err = client_get_lists(client, &lists);

	for (size_t i = 0; !err && i < lists.count; i++) {
		const struct change change = { .list = lists.at[i].name, .del = entries };
		struct difference difference = { 0 };

		if (lists.at[i].policy.action != BLOOMNF_ACTION_ALLOW)
			err = difference_of_change(client, &change, &difference);
		differences_add(&differences, &difference);
	}
	if (!err && prints_json) {
		json_begin();
		json_differences(&differences);
		json_verdict(NULL, false, differences.count);
		json_end();
	} else if (!err) {
		print_differences(&differences);
	}
	differences_free(&differences);
	free(lists.at);
	return err;
}

int change_preview(struct client *client, const struct change *change, struct plan *plan)
{
	struct difference difference = { 0 };
	int err = change->list ? preview_list(client, change, plan, &difference) :
				 preview_del_everywhere(client, change->del);

	difference_free(&difference);
	return err;
}
