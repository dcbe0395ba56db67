// SPDX-License-Identifier: GPL-2.0
/* From documents to the addresses of the list. */
#include "change/load.h"
#include "cli/program.h"
#include "feeds/helpers/protocol.h"
#include "feeds/record.h"
#include "feeds/steps.h"

struct helper parser_for(const struct job *job)
{
	const struct feed *feed = &job->feed;
	struct helper helper = { "bloomnf-parse",
				 .reads = xcalloc(feed->nr_sources, sizeof(bool)) };

	for (size_t i = 0; i < feed->nr_sources; i++) {
		const struct source *source = &feed->sources[i];

		helper.reads[i] = job->source ? source == job->source : source->kind != SOURCE_NAME;
		if (helper.reads[i])
			strings_add(&helper.arguments, "read " DOCUMENT_PATH "%zu",
				    DOCUMENT_FILENO + i);
	}
	if (job->source && job->source->kind == SOURCE_NAME)
		return helper;
	if (feed->format)
		strings_add(&helper.arguments, "format %s", feed->format);
	if (feed->column)
		strings_add(&helper.arguments, "column %s", feed->column);
	for (size_t i = 0; i < feed->sets.count; i++)
		strings_add(&helper.arguments, "set %s", feed->sets.at[i]);
	for (size_t i = 0; i < feed->where.count; i++)
		strings_add(&helper.arguments, "where %s", feed->where.at[i]);
	if (feed->ignore_conditions)
		strings_add(&helper.arguments, "ignore-conditions");
	if (feed->strict)
		strings_add(&helper.arguments, "strict");
	if (feed->allow_empty)
		strings_add(&helper.arguments, "allow-empty");
	return helper;
}

static int parse(struct job *job, struct addrset *set)
{
	const char *what = job->feed.nr_urls ? "download" : "list";
	struct helper helper = parser_for(job);
	int err = helper_run(job, &helper);

	if (err)
		job_fail(job, "the %s was refused%s", what, OLD_LIST(job));
	else if (read_ranges(helper.output, set))
		err = job_fail(job, "the parser gave something other than addresses%s",
			       OLD_LIST(job));
	helper_free(&helper);
	return err;
}

/* Downloads and files are read together, as "load" reads several: "where" is judged over all. */
static int parse_documents(struct job *job, struct addrset *set)
{
	bool has_lists = false;
	int err = 0;

	for (size_t i = 0; !err && i < job->feed.nr_sources; i++) {
		job->source = &job->feed.sources[i];
		if (job->source->kind != SOURCE_NAME)
			has_lists = true;
		else if (job->documents[i].fd >= 0)
			err = parse(job, set);
		else if (job->feed.invert)
			err = job_fail(job, "without it the inverse would be too wide%s",
				       OLD_LIST(job));
	}
	job->source = NULL;
	return !err && has_lists ? parse(job, set) : err;
}

int build_list(struct job *job, struct addrset *set)
{
	const struct feed *feed = &job->feed;
	struct load load = { .feed = feed->name,
			     .invert = feed->invert,
			     .skip_private = feed->skip_private,
			     .omits = { feed->omits[IPV4], feed->omits[IPV6] } };
	int err = parse_documents(job, &load.set);

	if (!err)
		load_shape(&load);
	*set = load.set;
	if (err)
		return err;
	if (load.stray_everything)
		return job_fail(job, "the download lists every address beside other entries%s",
				OLD_LIST(job));
	if (!addrset_count(set) && !feed->allow_empty)
		return job_fail(
			job,
			"no address is left; check 'family', 'skip-private' and 'allow-empty'");
	return 0;
}
