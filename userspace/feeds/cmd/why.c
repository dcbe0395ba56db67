// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/json_writer.h"
#include "cli/program.h"
#include "feeds/cmd/commands.h"
#include "feeds/kept.h"
#include "feeds/record.h"
#include "feeds/secrets.h"
#include "feeds/steps.h"

struct inquiry {
	const char *text;
	struct range address;
	bool is_listed, has_failed;
};

/* What one feed's list has to do with the address. */
struct finding {
	struct job job;
	const char *list;
	bool is_enabled, is_listed, is_shown;
};

static void begin_finding(const struct inquiry *inquiry, struct finding *finding)
{
	const struct feed *feed = &finding->job.feed;
	const char *verdict = finding->is_listed ? "lists" : "leaves out";

	if (finding->is_shown)
		return;
	finding->is_shown = true;
	if (!prints_json) {
		print_line("%s%s %s %s%s", finding->job.report->feed,
			   finding->is_enabled ? "" : " (no longer enabled)", verdict,
			   inquiry->text,
			   feed->invert && finding->is_listed ?
				   ", being the inverse of its sources" :
				   "");
		return;
	}
	json_object();
	json_string("name", finding->job.report->feed);
	json_string("list", finding->list);
	json_bool("enabled", finding->is_enabled);
	json_bool("listed", finding->is_listed);
	json_bool("inverted", feed->invert);
	json_string_or_null("credit", feed->credit);
	json_array("sources");
}

static void show_entry(const struct feed *feed, char *entry)
{
	char *line = split_pair(entry), *text = mask_secrets(feed, split_pair(line));
	uint64_t number;

	if (!decimal_parse(line, UINT64_MAX, &number))
		number = 0;
	if (!prints_json) {
		print_line("    line %ju: %s", (uintmax_t)number, text);
		return;
	}
	json_object();
	json_string("entry", entry);
	json_number("line", number);
	json_string("text", text);
	json_object_end();
}

static void show_source(const struct job *job, const struct strings *entries,
			const struct strings *notes)
{
	char label[LABEL_SIZE], date[TIME_TEXT_SIZE];

	source_label(&job->feed, job->source, label);
	if (!prints_json) {
		print_line("  %s, as of %s", label, time_text(document_in_hand(job)->date, date));
		for (size_t i = 0; i < entries->count; i++)
			show_entry(&job->feed, entries->at[i]);
		for (size_t i = 0; i < notes->count; i++)
			print_line("    note: %s", notes->at[i]);
		return;
	}
	json_object();
	json_string("source", label);
	json_number("date", document_in_hand(job)->date);
	json_array("lines");
	for (size_t i = 0; i < entries->count; i++)
		show_entry(&job->feed, entries->at[i]);
	json_array_end();
	json_array("notes");
	for (size_t i = 0; i < notes->count; i++)
		json_string(NULL, notes->at[i]);
	json_array_end();
	json_object_end();
}

static void search_source(struct inquiry *inquiry, struct finding *finding)
{
	struct strings entries = { 0 }, notes = { 0 };
	struct job *job = &finding->job;
	struct helper helper = parser_for(job);
	char key[1024];

	helper.is_repeat = true;
	strings_add(&helper.arguments, "why %s", inquiry->text);
	if (helper_run(job, &helper))
		inquiry->has_failed = true;
	while (helper.output && fgets(key, sizeof(key), helper.output)) {
		char *value = split_pair(key);

		if (!strcmp(key, "entry"))
			strings_add(&entries, "%s", value);
		else
			strings_add(&notes, "%s", mask_secrets(&job->feed, value));
	}
	if (entries.count) {
		begin_finding(inquiry, finding);
		show_source(job, &entries, &notes);
	}
	strings_free(&entries);
	strings_free(&notes);
	helper_free(&helper);
}

static void search_feed(struct inquiry *inquiry, struct finding *finding)
{
	struct job *job = &finding->job;
	const char *name = job->report->feed;
	struct error ignored;

	finding->is_enabled = exists(PATH(FEED_FILE, name));
	if (feed_read(&job->feed, name, PATH(finding->is_enabled ? FEED_FILE : DISABLED_FILE, name),
		      &ignored) ||
	    strcmp(job->feed.list, finding->list) != 0)
		return;
	job_prepare(job);
	for (size_t i = 0; i < job->feed.nr_sources; i++) {
		job->source = &job->feed.sources[i];
		if (kept_open(&job->feed, job->source, &job->documents[i]))
			search_source(inquiry, finding);
	}
}

static void search_list(struct inquiry *inquiry, const char *list)
{
	struct report report = { 0 };
	struct finding finding = { .job.report = &report, .list = list };
	struct addrset set = { 0 };
	struct record record;

	if (!record_read(list, &record, &set)) {
		memcpy(report.feed, record.feed, sizeof(report.feed));
		finding.is_listed = addrset_overlaps(&set, &inquiry->address);
		search_feed(inquiry, &finding);
	}
	if (finding.is_listed)
		begin_finding(inquiry, &finding);
	if (finding.is_shown && prints_json) {
		json_array_end();
		json_object_end();
	}
	inquiry->is_listed |= finding.is_listed;
	addrset_free(&set);
	job_free(&finding.job);
}

int cmd_why(const struct request *request)
{
	struct inquiry inquiry = { .text = request->words.at[0] };
	const char *why = range_parse(inquiry.text, strlen(inquiry.text), &inquiry.address);
	struct strings lists = { 0 };

	if (why)
		return fail("'%s': %s", inquiry.text, why);
	if (list_names(STATE_DIR, RECORD_SUFFIX, &lists))
		return -1;
	if (prints_json) {
		json_begin();
		json_range("address", &inquiry.address);
		json_array("feeds");
	}
	for (size_t i = 0; i < lists.count; i++)
		search_list(&inquiry, lists.at[i]);
	if (prints_json) {
		json_array_end();
		json_bool("listed", inquiry.is_listed);
		json_end();
	} else if (!inquiry.is_listed) {
		print_line("no feed lists %s; 'bloomnfctl query' covers every list", inquiry.text);
	}
	strings_free(&lists);
	if (inquiry.has_failed)
		return -1;
	return inquiry.is_listed ? STATUS_DONE : STATUS_NO;
}
