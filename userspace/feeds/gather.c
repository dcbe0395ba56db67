// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "feeds/kept.h"
#include "feeds/steps.h"

static int open_local_file(struct job *job)
{
	struct document *document = document_in_hand(job);
	const char *path = job->source->text;
	struct stat status;

	document->fd = open_dated(path, &document->date);
	if (document->fd < 0)
		return job_fail(job, "cannot read %s: %s", path, open_error(-document->fd));
	if (fstat(document->fd, &status) || (uint64_t)status.st_size > job->feed.max_size)
		return job_fail(job,
				"%s is over %" PRIu64 " bytes; raise max-size if that is right",
				path, job->feed.max_size);
	return 0;
}

static void resolve_name(struct job *job)
{
	struct helper helper = { "bloomnf-resolve", .body = open_scratch() };
	struct document *document = document_in_hand(job);

	strings_add(&helper.input, "%s", job->source->text);
	if (!helper_run(job, &helper)) {
		*document = (struct document){ .fd = helper.body, .date = time(NULL) };
	} else {
		close(helper.body);
		if (kept_open(&job->feed, job->source, document))
			report_failure(job->report, "the old addresses of %s stay",
				       job->source->text);
		else
			report_failure(job->report, "%s has no addresses yet", job->source->text);
	}
	helper_free(&helper);
}

int gather_documents(struct job *job)
{
	bool has_any = false;
	int err = 0;

	for (size_t i = 0; !err && i < job->feed.nr_sources; i++) {
		job->source = &job->feed.sources[i];
		if (job->source->kind == SOURCE_FILE)
			err = open_local_file(job);
		else if (job->source->kind == SOURCE_NAME)
			resolve_name(job);
		else if (job->documents[i].fd < 0)
			err = download(job);
		has_any |= job->documents[i].fd >= 0;
	}
	job->source = NULL;
	return has_any ? err : -1;
}

time_t date_of_documents(const struct job *job)
{
	time_t date = time(NULL);

	for (size_t i = 0; i < job->feed.nr_sources; i++)
		if (job->feed.sources[i].kind != SOURCE_FILE && job->documents[i].fd >= 0 &&
		    job->documents[i].date < date)
			date = job->documents[i].date;
	return date;
}
