// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/json_writer.h"
#include "cli/program.h"
#include "cli/utf8.h"
#include "feeds/job.h"
#include "feeds/secrets.h"

#define format_into(text, format)                            \
	do {                                                 \
		va_list args;                                \
		va_start(args, format);                      \
		vsnprintf(text, sizeof(text), format, args); \
		va_end(args);                                \
	} while (0)

int report_failure(struct report *report, const char *format, ...)
{
	size_t len = strlen(report->reason);
	char text[ERROR_SIZE], escaped[QUOTED_SIZE(ERROR_SIZE)];

	format_into(text, format);
	report->failed = true;
	snprintf(report->reason + len, REASON_SIZE - len, "%s%s", len ? "; " : "",
		 utf8_escape(text, escaped));
	return fail("%s: %s", report->feed, text);
}

/* With the source in hand, if there are several. */
static const char *place_of(const struct job *job, char place[LABEL_SIZE + 2])
{
	char label[LABEL_SIZE];

	if (!job->source || job->feed.nr_sources == 1)
		return "";
	snprintf(place, LABEL_SIZE + 2, "%s: ", source_label(&job->feed, job->source, label));
	return place;
}

int job_fail(struct job *job, const char *format, ...)
{
	char text[ERROR_SIZE], place[LABEL_SIZE + 2];

	format_into(text, format);
	return report_failure(job->report, "%s%s", place_of(job, place), text);
}

void job_warn(const struct job *job, const char *format, ...)
{
	char text[ERROR_SIZE], place[LABEL_SIZE + 2];

	format_into(text, format);
	notice("%s: %s%s", job->feed.name, place_of(job, place), text);
}

int report_library_failure(struct report *report)
{
	report_failure(report, "%s", *library_error.message ? library_error.message : "not done");
	*library_error.message = '\0';
	return -1;
}

void job_prepare(struct job *job)
{
	job->documents = xcalloc(job->feed.nr_sources, sizeof(*job->documents));
	for (size_t i = 0; i < job->feed.nr_sources; i++)
		job->documents[i].fd = -1;
	state_read(&job->state, &job->feed);
}

void job_free(struct job *job)
{
	for (size_t i = 0; job->documents && i < job->feed.nr_sources; i++)
		if (job->documents[i].fd >= 0)
			close(job->documents[i].fd);
	free(job->documents);
	client_close(job->client);
	state_free(&job->state);
	feed_free(&job->feed);
}

struct reports reports_new(const struct strings *names, size_t spare)
{
	struct reports reports = { .count = names->count };

	reports.at = mmap(NULL, (names->count + spare + 1) * sizeof(*reports.at),
			  PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	or_exit(reports.at == MAP_FAILED ? -ENOMEM : 0);
	for (size_t i = 0; i < names->count; i++) {
		struct error error;

		snprintf(reports.at[i].feed, LIST_NAME_SIZE, "%s", names->at[i]);
		if (check_name(names->at[i], &error))
			report_failure(&reports.at[i], "%s", error.message);
	}
	return reports;
}

void run_side_by_side(const struct reports *reports, void (*work)(struct report *report, void *arg),
		      void *arg)
{
	pid_t *pids = xcalloc(reports->count, sizeof(*pids));
	int status;

	fflush(stdout);
	for (size_t i = 0; i < reports->count; i++) {
		if (reports->at[i].failed)
			continue;
		pids[i] = fork();
		if (pids[i] < 0)
			report_failure(&reports->at[i], "cannot start: %s", strerror(errno));
		if (pids[i])
			continue;
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		work(&reports->at[i], arg);
		exit(STATUS_DONE);
	}
	for (size_t i = 0; i < reports->count; i++)
		if (pids[i] > 0 && (waitpid(pids[i], &status, 0) < 0 || status))
			report_failure(&reports->at[i], "its process ended early");
	free(pids);
}

static void json_report(const struct report *report)
{
	json_object();
	json_string("name", report->feed);
	json_string_or_null("list", report->list);
	json_bool("changed", report->changed);
	json_bool("removed", report->removed);
	json_number_or_null("entries", report->has_entries, report->entries);
	json_string_or_null("reason", report->reason);
	json_object_end();
}

int reports_finish(const struct reports *reports)
{
	bool changed = false, failed = false;

	for (size_t i = 0; i < reports->count; i++) {
		changed |= reports->at[i].changed;
		failed |= reports->at[i].failed;
	}
	if (prints_json) {
		json_begin();
		json_bool("changed", changed);
		json_bool("failed", failed);
		json_array("feeds");
		for (size_t i = 0; i < reports->count; i++)
			json_report(&reports->at[i]);
		json_array_end();
		json_end();
	}
	return failed ? -1 : 0;
}
