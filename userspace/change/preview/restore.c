// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/preview/forecast.h"
#include "change/restore.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"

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

static bool forecast_differs(const struct restore_forecast *forecast)
{
	return forecast->differences.count || forecast->attached.count ||
	       forecast->detached.count || forecast->new_target;
}

int restore_differs(struct client *client, const struct state *state)
{
	struct restore_forecast forecast = { 0 };
	int result = forecast_restore(client, state, &forecast) ?: forecast_differs(&forecast);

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
	json_verdict(NULL, false, forecast_differs(forecast));
	json_end();
}

static void print_restore(const struct restore_forecast *forecast, const struct state *state)
{
	print_differences(&forecast->differences);
	for (size_t i = 0; i < forecast->attached.count; i++)
		print_line("would attach %s in mode %s", forecast->attached.at[i].interface,
			   mode_name(forecast->attached.at[i].mode));
	for (size_t i = 0; i < forecast->detached.count; i++)
		print_line("would detach %s", forecast->detached.at[i].interface);
	if (forecast->new_target)
		print_line("would set the false-positive target to %g%%",
			   state->fp_target_ppm / 1e4);
}

int restore_preview(struct client *client, const struct state *state)
{
	struct restore_forecast forecast = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < state->nr_lists; i++)
		err = check_policy(state->lists[i].info.name, &state->lists[i].info.policy);
	err = err ?: forecast_restore(client, state, &forecast);
	if (!err && prints_json)
		json_restore(&forecast);
	else if (!err)
		print_restore(&forecast, state);
	differences_free(&forecast.differences);
	return err;
}
