// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "change/advice/advice.h"
#include "change/forecast/dry_run.h"
#include "change/forecast/forecast.h"
#include "cli/json_writer.h"
#include "cli/notices.h"
#include "cli/program.h"

/* The rules that the module would apply to the policy, if it were asked. */
static int check_policy(const char *list, const struct bloomnf_policy *policy)
{
	if (!strcmp(list, ALLOW_LIST) && policy->action != BLOOMNF_ACTION_ALLOW)
		return fail("the list named allow always has the action allow; use another name");
	if (policy->action == BLOOMNF_ACTION_MARK && !policy->mark)
		return fail("the action mark needs a --mark other than 0");
	return 0;
}

static int dry_run_list(struct client *client, const struct options *options,
			const struct load *load, const struct change *change,
			struct difference *difference)
{
	struct objections objections;
	bool refused;

	if (explain_missing(difference_of_change(client, change, difference), change->list))
		return -1;
	if (change->policy)
		advise_on_policy(client, change->list, change->policy, &difference->policy);
	if (change->loaded)
		advise_on_load(client, change->list, change->loaded);
	if (guard_check(client, change, &objections) ||
	    check_policy(change->list, &difference->policy))
		return -1;

	refused = objections.count && !given(options, OPT_FORCE);
	if (given(options, OPT_JSON)) {
		json_begin();
		json_difference(difference, load);
		json_verdict(&objections, refused, !difference_is_none(difference));
		json_end();
	} else {
		print_difference(difference, load, &objections);
	}
	if (!refused)
		return 0;
	fflush(stdout);
	return fail("this %s would be refused; --force overrides the guards",
		    load ? "load" : "change");
}

static int dry_run_del_everywhere(struct client *client, const struct options *options,
				  const struct entries *entries)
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
	if (!err && given(options, OPT_JSON)) {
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

int dry_run(struct client *client, const struct options *options, const struct load *load,
	    const struct change *change)
{
	struct difference difference = { 0 };
	int err = change->list ? dry_run_list(client, options, load, change, &difference) :
				 dry_run_del_everywhere(client, options, change->del);

	difference_free(&difference);
	return err;
}

struct restore_forecast {
	struct differences differences;
	struct attachments attached, detached;
	bool new_target;
};

static int compare_lists(struct client *client, const struct state *state,
			 struct differences *differences)
{
	struct lists lists;
	int err = client_get_lists(client, &lists);

	for (size_t i = 0; !err && i < state->nr_lists; i++) {
		const struct saved_list *list = &state->lists[i];
		struct difference difference = { 0 };
		struct moment now = moment_now();

		err = difference_of_restore(client, list, ms_between(&state->saved, &now),
					    &difference);
		differences_add(differences, &difference);
	}
	for (size_t i = 0; !err && i < lists.count; i++) {
		const struct change change = { lists.at[i].name, .clear = true, .destroy = true };
		struct difference difference = { 0 };

		if (!state_find_list(state, change.list))
			err = explain_missing(difference_of_change(client, &change, &difference),
					      change.list);
		differences_add(differences, &difference);
	}
	free(lists.at);
	return err;
}

/* The caller frees the differences, after a failure too. */
static int forecast_restore(struct client *client, const struct state *state,
			    struct restore_forecast *forecast)
{
	const struct attachments *saved = &state->attachments;
	struct attachments now;
	struct stats stats;

	if (client_get_stats(client, &stats) || client_get_attachments(client, &now))
		return -1;
	forecast->new_target = state->fp_target_ppm &&
			       state->fp_target_ppm != stats.value[BLOOMNF_A_STATS_FP_TARGET_PPM];
	for (size_t i = 0; i < saved->count; i++)
		if (!attachments_hold(&now, &saved->at[i]))
			forecast->attached.at[forecast->attached.count++] = saved->at[i];
	for (size_t i = 0; i < now.count; i++)
		if (!attachments_find(saved, now.at[i].interface))
			forecast->detached.at[forecast->detached.count++] = now.at[i];
	return compare_lists(client, state, &forecast->differences);
}

static bool restore_differs(const struct restore_forecast *forecast)
{
	return forecast->differences.count || forecast->attached.count ||
	       forecast->detached.count || forecast->new_target;
}

int restore_would_differ(struct client *client, const struct state *state)
{
	struct restore_forecast forecast = { 0 };
	int result = forecast_restore(client, state, &forecast) ?: restore_differs(&forecast);

	differences_free(&forecast.differences);
	return result;
}

static void json_interfaces(const char *key, const struct attachments *attachments)
{
	json_array(key);
	for (size_t i = 0; i < attachments->count; i++)
		json_string(NULL, attachments->at[i].interface);
	json_array_end();
}

static void json_restore(const struct restore_forecast *forecast)
{
	json_begin();
	json_differences(&forecast->differences);
	json_interfaces("attached", &forecast->attached);
	json_interfaces("detached", &forecast->detached);
	json_verdict(NULL, false, restore_differs(forecast));
	json_end();
}

static void print_restore(const struct restore_forecast *forecast, const struct state *state)
{
	print_differences(&forecast->differences);
	for (size_t i = 0; i < forecast->attached.count; i++)
		printf("would attach %s in mode %s\n", forecast->attached.at[i].interface,
		       mode_name(forecast->attached.at[i].mode));
	for (size_t i = 0; i < forecast->detached.count; i++)
		printf("would detach %s\n", forecast->detached.at[i].interface);
	if (forecast->new_target)
		printf("would set the false-positive target to %g%%\n", state->fp_target_ppm / 1e4);
}

int dry_run_restore(struct client *client, const struct options *options, const struct state *state)
{
	struct restore_forecast forecast = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < state->nr_lists; i++)
		err = check_policy(state->lists[i].info.name, &state->lists[i].info.policy);
	err = err ?: forecast_restore(client, state, &forecast);
	if (!err && given(options, OPT_JSON))
		json_restore(&forecast);
	else if (!err)
		print_restore(&forecast, state);
	differences_free(&forecast.differences);
	return err;
}
