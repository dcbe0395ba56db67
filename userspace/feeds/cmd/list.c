// SPDX-License-Identifier: GPL-2.0
/* list, and list --probe */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"
#include "cli/table.h"
#include "feeds/cmd/commands.h"
#include "feeds/steps.h"

static int read_from_catalogue(struct feed *feed, const char *name, const struct choice *choice,
			       struct error *error)
{
	char *text = catalogue_text(name, choice);
	int err;

	*feed = (struct feed){ 0 };
	if (!text)
		return error_set(error, -1, "%s",
				 errno == ENOENT ? NO_SUCH_FEED : open_error(errno));
	err = feed_parse(feed, name, catalogue_path(name).text, text, error);
	free(text);
	return err;
}

static int choose_catalogue(struct choices *choices)
{
	struct strings names = { 0 };
	int err = list_names(catalogue_dir, ".feed", &names);

	for (size_t i = 0; i < names.count; i++)
		err = err ?: choices_add(choices, names.at[i]);
	strings_free(&names);
	return err;
}

static void add_remark(const char *label, const char *text)
{
	for (int column = 0; column < 3; column++)
		table_cell("%s", "");
	table_cell("%s%s", label, text);
}

static void print_feed(const char *name, const struct feed *feed)
{
	char text[POLICY_TEXT_SIZE];
	struct bloomnf_policy policy = feed->policy.to;

	policy.direction = bloomnf_default_direction(policy.action);
	table_cell("%s", name);
	table_cell("%s", direction_name(feed->policy.to.direction));
	table_cell("%s", duration_format(feed->interval, text));
	table_cell("%s", feed->description ?: "");
	if (*conditions_text(&policy, text))
		add_remark("Policy: ", policy_text(&policy, text));
	add_remark(feed->non_commercial ? "Terms: NON-COMMERCIAL use only. " : "Terms: ",
		   feed->terms ?: "-");
	add_remark("Credit: ", feed->credit ?: "-");
}

static void json_feed(const char *name, const struct feed *feed, bool is_template)
{
	json_object();
	json_string("name", name);
	json_bool("template", is_template);
	json_bool("enabled", !is_template && exists(PATH(FEED_FILE, name)));
	json_string_or_null("description", feed->description);
	json_policy(&feed->policy.to);
	json_number("interval_seconds", feed->interval);
	json_number("min_interval_seconds", feed->min_interval);
	json_string_or_null("terms", feed->terms);
	json_string_or_null("credit", feed->credit);
	json_bool("non_commercial", feed->non_commercial);
	json_array("urls");
	for (size_t i = 0; i < feed->nr_sources; i++)
		json_string(NULL, feed->sources[i].text);
	json_array_end();
	json_object_end();
}

static int show_feed(const char *name, const struct choice *choice)
{
	const struct template *template = choice->template;
	struct path shown = template ? make_path("%s:%s", name, template->usage) :
				       make_path("%s", name);
	struct error error;
	struct feed feed;
	int err = read_from_catalogue(&feed, name, choice, &error);

	if (err)
		notice("%s: %s", name, error.message);
	else if (prints_json)
		json_feed(shown.text, &feed, template);
	else
		print_feed(shown.text, &feed);
	feed_free(&feed);
	return err;
}

int cmd_list(const struct request *request)
{
	struct choices choices = { 0 };
	int err;

	if (request->words.count)
		return fail("list takes names only with --probe");
	err = choose_catalogue(&choices);
	if (prints_json) {
		json_begin();
		json_array("feeds");
	} else {
		table_begin("FEED|DIRECTION|INTERVAL|HOLDS");
	}
	for (size_t i = 0; i < choices.names.count; i++)
		err |= show_feed(choices.names.at[i], &choices.at[i]);
	for (size_t i = 0; i < ARRAY_SIZE(templates); i++) {
		struct choice choice = { .template = &templates[i] };

		strings_add(&choice.codes, "%s", templates[i].usage);
		err |= show_feed(templates[i].name, &choice);
		strings_free(&choice.codes);
	}
	if (prints_json) {
		json_array_end();
		json_end();
	} else {
		table_end();
	}
	choices_free(&choices);
	return err;
}

struct probes {
	struct choices choices;
	struct reports reports;
	bool prefers_own; /* files to the catalogue's */
};

static int read_for_probe(const struct probes *probes, struct job *job)
{
	const char *name = job->report->feed;
	const struct choice *choice = &probes->choices.at[job->report - probes->reports.at];
	const struct path own = make_path(FEED_FILE, name);
	struct error error;

	if (probes->prefers_own && !choice->template && exists(own.text) ?
		    feed_read(&job->feed, name, own.text, &error) :
		    read_from_catalogue(&job->feed, name, choice, &error))
		return job_fail(job, "%s", error.message);
	job_prepare(job);
	state_forget_stale(&job->state, &job->feed, false);
	return 0;
}

static void probe_feed(struct report *report, void *probes)
{
	struct job job = { .mode = PROBE, .report = report };
	struct addrset set = { 0 };

	if (!read_for_probe(probes, &job) && !check_hold(&job) && !gather_documents(&job) &&
	    !build_list(&job, &set) && !report->failed) {
		report->has_entries = true;
		report->entries = addrset_count(&set);
		say(report->feed, "ok, %zu %s", addrset_count(&set),
		    plural(addrset_count(&set), "entry", "entries"));
	}
	addrset_free(&set);
	job_free(&job);
}

int cmd_probe(const struct request *request)
{
	struct probes probes = { .prefers_own = request->words.count };
	int err = choose_feeds(request, &probes.choices);

	if (!request->words.count)
		err = choose_catalogue(&probes.choices);
	for (size_t i = 0; !err && !request->words.count && i < ARRAY_SIZE(templates); i++)
		err = choices_add(&probes.choices,
				  PATH("%s:%s", templates[i].name, templates[i].example));
	if (!err) {
		probes.reports = reports_new(&probes.choices.names, 0);
		run_side_by_side(&probes.reports, probe_feed, &probes);
		err = reports_finish(&probes.reports);
	}
	choices_free(&probes.choices);
	return err;
}
