// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "feeds/state.h"
#include "lib/replace.h"

#define RETRY_SECONDS 3600
#define MAX_SECONDS 999999999999

static const char *const result_names[] = { "new", "ok", "failed" };

const char *result_name(enum result result)
{
	return result_names[result];
}

void validators_take(struct validators *validators, const char *key, const char *value)
{
	for (const char *at = value; *at; at++)
		if (!isprint((unsigned char)*at) || at - value == VALIDATOR_SIZE - 1)
			return;
	if (!strcmp(key, "etag"))
		snprintf(validators->etag, VALIDATOR_SIZE, "%s", value);
	else if (!strcmp(key, "modified"))
		snprintf(validators->modified, VALIDATOR_SIZE, "%s", value);
}

static void take_pair(struct state *state, const char *key, const char *value)
{
	uint64_t seconds;

	if (!decimal_parse(value, MAX_SECONDS, &seconds))
		seconds = 0;
	if (!strcmp(key, "attempted"))
		state->attempted = seconds;
	else if (!strcmp(key, "succeeded"))
		state->succeeded = seconds;
	else if (!strcmp(key, "hold"))
		state->hold = seconds;
	else if (!strcmp(key, "running"))
		state->is_running = !strcmp(value, "yes");
	else if (!strcmp(key, "would-lock-out"))
		state->would_lock_out = !strcmp(value, "yes");
	else if (!strcmp(key, "requests"))
		state->requests = strtoull(value, NULL, 16);
	else if (!strcmp(key, "settings"))
		state->settings = strtoull(value, NULL, 16);
	else if (!strcmp(key, "reason"))
		snprintf(state->reason, sizeof(state->reason), "%s", value);
	for (size_t i = 0; !strcmp(key, "result") && i < ARRAY_SIZE(result_names); i++)
		if (!strcmp(value, result_names[i]))
			state->result = i;
}

static struct validators *find_validators(struct state *state, const struct feed *feed, uint64_t id)
{
	for (size_t i = 0; i < feed->nr_sources; i++)
		if (feed->sources[i].id == id)
			return &state->validators[i];
	return NULL;
}

void state_read(struct state *state, const struct feed *feed)
{
	/* A refresh that ends just after the file is read must not look as if it had died. */
	bool is_alive = is_locked_by_another(LOCK_FEED, feed->name);
	char *text = read_text(PATH(STATE_FILE, feed->name)), *rest = text, *key;
	struct validators *validators = NULL;

	*state = (struct state){ .validators = xcalloc(feed->nr_sources, sizeof(*validators)) };
	while ((key = strsep(&rest, "\n"))) {
		const char *value = split_pair(key);

		take_pair(state, key, value);
		if (!strcmp(key, "source"))
			validators = find_validators(state, feed, strtoull(value, NULL, 16));
		else if (validators)
			validators_take(validators, key, value);
	}
	free(text);

	if (state->is_running && !is_alive && !is_locked_by_another(LOCK_FEED, feed->name)) {
		state->is_running = false;
		state->result = RESULT_FAILED;
		snprintf(state->reason, sizeof(state->reason), "the refresh was interrupted");
	}
}

int state_write(const struct state *state, const struct feed *feed)
{
	struct replacement file;
	int err = replacement_begin(&file, PATH(STATE_FILE, feed->name));

	if (err)
		return err;
	fprintf(file.out, "result %s\nreason %s\n", result_name(state->result), state->reason);
	fprintf(file.out, "attempted %jd\nsucceeded %jd\nhold %" PRIu64 "\n",
		(intmax_t)state->attempted, (intmax_t)state->succeeded, state->hold);
	fprintf(file.out, "running %s\nwould-lock-out %s\n", state->is_running ? "yes" : "no",
		state->would_lock_out ? "yes" : "no");
	fprintf(file.out, "requests %" PRIx64 "\nsettings %" PRIx64 "\n", feed->requests,
		feed->settings);
	for (size_t i = 0; i < feed->nr_sources; i++)
		fprintf(file.out, "source %016" PRIx64 "\netag %s\nmodified %s\n",
			feed->sources[i].id, state->validators[i].etag,
			state->validators[i].modified);
	return replacement_commit(&file);
}

void state_free(struct state *state)
{
	free(state->validators);
	state->validators = NULL;
}

void state_forget_stale(struct state *state, const struct feed *feed, bool list_is_loaded)
{
	bool has_new_settings = state->settings != feed->settings;

	if (state->requests && state->requests != feed->requests)
		state->hold = 0;
	if (has_new_settings || !list_is_loaded)
		memset(state->validators, 0, feed->nr_sources * sizeof(*state->validators));
	if (has_new_settings || (!list_is_loaded && state->result == RESULT_OK))
		state->result = RESULT_NEW;
}

time_t state_next_due(const struct state *state, const struct feed *feed)
{
	uint64_t pause = feed->interval;

	if (state->result != RESULT_OK && pause > RETRY_SECONDS)
		pause = feed->min_interval > RETRY_SECONDS ? feed->min_interval : RETRY_SECONDS;
	return state->attempted + (state->hold > pause ? state->hold : pause);
}

bool is_between(time_t since, time_t until)
{
	time_t now = time(NULL);

	return since <= now && now < until;
}
