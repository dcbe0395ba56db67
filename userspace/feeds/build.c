// SPDX-License-Identifier: GPL-2.0
/* From documents to the addresses of the list. */
#include "cli/print.h"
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

/* Before the entries are merged. 0.0.0.0/0 and ::/0 together are a way to say "everything". */
static bool has_stray_everything(const struct addrset *set)
{
	size_t found = 0;

	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		const struct range all = range_from_prefix(family, (struct u128){ 0 }, 0);

		for (size_t i = 0; i < set->count[family]; i++) {
			struct range range = addrset_get(set, family, i);

			found += !u128_cmp(range.first, all.first) &&
				 !u128_cmp(range.last, all.last);
		}
	}
	return found && found < addrset_count(set);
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

static void omit_families(const struct feed *feed, struct addrset *set)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		if (feed->omits[family])
			set->count[family] = 0;
}

static void invert(const struct feed *feed, struct addrset *set)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		if (!set->count[family] && !feed->omits[family])
			notice("%s: there is no IPv%d address to invert, so every public one is listed",
			       feed->name, family == IPV4 ? 4 : 6);
	or_exit(addrset_invert(set));
}

static void skip_private(const struct feed *feed, struct addrset *set)
{
	char text[NR_FAMILIES][RANGE_TEXT_SIZE];
	struct addrset private = { 0 };
	struct u128 taken[NR_FAMILIES] = { addrset_size(set, IPV4), addrset_size(set, IPV6) };
	bool has_any = false;

	or_exit(addrset_add_private(&private) ?: addrset_subtract(set, &private));
	addrset_free(&private);
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		taken[family] = u128_sub(taken[family], addrset_size(set, family));
		has_any |= taken[family].hi || taken[family].lo;
	}
	if (has_any)
		notice("%s: skip-private took out %s and %s", feed->name,
		       amount_text(IPV4, taken[IPV4], text[IPV4]),
		       amount_text(IPV6, taken[IPV6], text[IPV6]));
}

int build_list(struct job *job, struct addrset *set)
{
	const struct feed *feed = &job->feed;

	if (parse_documents(job, set))
		return -1;
	if (has_stray_everything(set))
		return job_fail(job, "the download lists every address beside other entries%s",
				OLD_LIST(job));
	or_exit(addrset_normalise(set));

	omit_families(feed, set);
	/* What is inverted holds nothing private. */
	if (feed->invert)
		invert(feed, set);
	else if (feed->skip_private)
		skip_private(feed, set);
	omit_families(feed, set);
	if (!addrset_count(set) && !feed->allow_empty)
		return job_fail(
			job,
			"no address is left; check 'family', 'skip-private' and 'allow-empty'");
	return 0;
}
