// SPDX-License-Identifier: GPL-2.0
/* The feeds, as bloomnf-feeds sees them. */
#include <json-c/json.h>
#include <stdlib.h>

#include "change/health/ask.h"
#include "change/health/checks.h"
#include "cli/program.h"

/* Returns NULL unless there is one of that type. */
static struct json_object *member(struct json_object *object, const char *key, enum json_type type)
{
	struct json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return json_object_is_type(value, type) ? value : NULL;
}

static const char *text_of(struct json_object *feed, const char *key)
{
	return json_object_get_string(member(feed, key, json_type_string)) ?: "";
}

static void add_feed_problem(struct health *health, struct json_object *feed, bool is_enabled)
{
	const char *name = text_of(feed, "name"), *state = text_of(feed, "state");
	const char *reason = text_of(feed, "reason"), *advice = text_of(feed, "advice");
	struct problem *problem = add_problem(health, SUBJECT_FEED, name, "feed %s %s %s%s%s", name,
					      strcmp(state, "failed") != 0 ? "is" : "has", state,
					      *reason ? ": " : "", reason);

	/* Where it knows no cure, another try shows whether the cause has gone. */
	if (*advice) {
		advise(problem, "%s", advice);
	} else if (is_enabled) {
		advise(problem, "bloomnf-feeds refresh");
		advise_argument(problem, name);
	} else {
		advise(problem, "bloomnf-feeds sync");
	}
}

static void add_enabled(struct health *health, struct json_object *feed)
{
	struct feed_health *row;

	health->feeds.at = xreallocarray(health->feeds.at, health->feeds.enabled + 1, sizeof(*row));
	row = &health->feeds.at[health->feeds.enabled++];
	snprintf(row->name, sizeof(row->name), "%s", text_of(feed, "name"));
	snprintf(row->list, sizeof(row->list), "%s", text_of(feed, "list"));
	snprintf(row->state, sizeof(row->state), "%s", text_of(feed, "state"));
	row->entries = json_object_get_int64(member(feed, "entries", json_type_int));
	row->last_success = json_object_get_int64(member(feed, "last_success", json_type_int));
}

static void check_feed(struct health *health, struct json_object *feed)
{
	bool is_enabled = json_object_get_boolean(member(feed, "enabled", json_type_boolean));
	struct json_object *spared = member(feed, "spared", json_type_array);
	const char *state = text_of(feed, "state");
	bool is_ok = !strcmp(state, "ok");

	if (is_enabled)
		add_enabled(health, feed);
	health->feeds.ok += is_enabled && is_ok;
	health->feeds.spared_ranges += spared ? json_object_array_length(spared) : 0;
	if (!is_ok && strcmp(state, "disabled") != 0)
		add_feed_problem(health, feed, is_enabled);
}

void check_feeds(struct health *health)
{
	struct answer answer =
		ask_program((const char *[]){ "bloomnf-feeds", "status", "--json", NULL });
	struct json_object *root = json_tokener_parse(answer.output);
	struct json_object *feeds = member(root, "feeds", json_type_array);
	bool is_explained;

	health->feeds.known = feeds;
	for (size_t i = 0; feeds && i < json_object_array_length(feeds); i++)
		check_feed(health, json_object_array_get_idx(feeds, i));
	/* If it fails though no feed does, it has not seen them all. */
	is_explained = answer.succeeded || health->problems[SUBJECT_FEED].count;
	if (!answer.is_absent && !(feeds && is_explained))
		advise(add_problem(health, SUBJECT_FEED, "", "cannot check the feeds: %s",
				   answer.succeeded ? "the answer is not understood" :
						      answer.complaint),
		       "bloomnf-feeds status");
	json_object_put(root);
	free(answer.output);
}
