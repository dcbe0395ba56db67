// SPDX-License-Identifier: GPL-2.0
/* Putting a feed's list in force, under the guards of "bloomnfctl load". */
#include <string.h>
#include <syslog.h>

#include "change/advice/advice.h"
#include "change/fetch.h"
#include "change/guard/guard.h"
#include "change/host/ssh.h"
#include "cli/print.h"
#include "cli/program.h"
#include "feeds/kept.h"
#include "feeds/record.h"
#include "feeds/steps.h"

static bool are_equal(const struct addrset *a, const struct addrset *b)
{
	return a->count[IPV4] == b->count[IPV4] && a->count[IPV6] == b->count[IPV6] &&
	       (!a->count[IPV4] || !memcmp(a->v4, b->v4, a->count[IPV4] * sizeof(*a->v4))) &&
	       (!a->count[IPV6] || !memcmp(a->v6, b->v6, a->count[IPV6] * sizeof(*a->v6)));
}

static int compare(struct job *job, const struct addrset *set, bool *differs)
{
	struct contents old = { 0 };
	struct list_info list;
	bool is_new;
	int err = describe_list(job->client, job->feed.list, &list, &is_new);

	*differs = err || list.age_ms == NEVER_LOADED ||
		   !policy_acts_alike(&list.policy, &job->feed.policy.to);
	if (!*differs) {
		err = fetch_contents(job->client, job->feed.list, NULL, &old);
		*differs = !are_equal(&old.loaded, set);
	}
	contents_free(&old);
	return err ? report_library_failure(job->report) : 0;
}

/* The size guards catch a download that is unlike the last. That tells nothing if the feed now
 * asks for other addresses, or if its list may be empty.
 */
static bool is_beside_the_point(const struct job *job, const char *guard)
{
	struct record last;

	if (strcmp(guard, "shrink") != 0 && strcmp(guard, "growth") != 0)
		return false;
	if (job->feed.allow_empty && !strcmp(guard, "shrink"))
		return true;
	return !record_read(job->feed.list, &last, NULL) && !strcmp(last.feed, job->feed.name) &&
	       last.selection != job->feed.selection;
}

static bool would_lock_out(const struct objections *objections)
{
	for (unsigned int i = 0; i < objections->count; i++)
		if (!strcmp(objections->at[i].guard, "lock-out"))
			return true;
	return false;
}

/* Returns whether there were any. */
static bool wait_for_allow_feeds(const struct job *job)
{
	if (job->feed.policy.to.action == BLOOMNF_ACTION_ALLOW)
		return false;
	for (size_t i = 0; i < job->allow_feeds->count; i++) {
		lock(LOCK_FEED, job->allow_feeds->at[i]);
		unlock(LOCK_FEED, job->allow_feeds->at[i]);
	}
	return job->allow_feeds->count;
}

static int ask_guards(struct job *job, const struct addrset *set)
{
	const struct feed *feed = &job->feed;
	const struct change change = {
		.list = feed->list, .policy = &feed->policy, .loaded = set, .is_feed = true
	};
	struct objections objections;
	struct ssh_session session;
	int err = guard_check(job->client, &change, &objections);

	if (!err && would_lock_out(&objections) && wait_for_allow_feeds(job))
		err = guard_check(job->client, &change, &objections);
	if (err)
		return report_library_failure(job->report);
	for (unsigned int i = 0; i < objections.count; i++)
		if (!is_beside_the_point(job, objections.at[i].guard))
			err = job_fail(job, "%s", objections.at[i].message);
	if (!err)
		return 0;
	if (would_lock_out(&objections)) {
		job->state.would_lock_out |= find_ssh_session(&session);
		return job_fail(job, "not loaded; the old list stays");
	}
	return job_fail(
		job,
		"not loaded; the old list stays. A feed never forces: if the list has rightly shrunk or grown, run 'bloomnfctl flush %s' and 'bloomnf-feeds refresh %s'. The list is empty in between, and loses what 'add' gave it",
		feed->list, feed->name);
}

static int remember(struct job *job, const struct addrset *set, bool created)
{
	const struct feed *feed = &job->feed;
	struct record record;
	int err;

	record_read(feed->list, &record, NULL);
	memcpy(record.feed, feed->name, sizeof(record.feed));
	record.created |= created;
	record.selection = feed->selection;
	err = record_write(feed->list, &record, set) ?: kept_replace(job);
	if (err) {
		memset(job->state.validators, 0, feed->nr_sources * sizeof(*job->state.validators));
		return job_fail(job, "loaded, but cannot keep a copy in " STATE_DIR ": %s",
				strerror(-err));
	}
	for (size_t i = 0; i < feed->nr_sources; i++)
		job->state.validators[i] = job->documents[i].validators;
	return 0;
}

static void announce(const struct job *job, const char *verb, const struct bloomnf_policy *policy)
{
	const struct report *report = job->report;
	char text[POLICY_TEXT_SIZE];

	say(report->feed, "list %s %s: %ju %s, %s", report->list, verb, (uintmax_t)report->entries,
	    plural(report->entries, "entry", "entries"), policy_text(policy, text));
}

static int commit(struct job *job, const struct addrset *set, bool differs)
{
	uint64_t age_ms = (uint64_t)(time(NULL) - date_of_documents(job)) * 1000;
	const struct feed *feed = &job->feed;
	struct change_result result = { 0 };
	char text[POLICY_TEXT_SIZE];
	struct error error;
	uint32_t id;

	/* Nothing waited for the download. */
	if (!exists(PATH(FEED_FILE, feed->name))) {
		say(feed->name, "disabled in the meantime, so not loaded");
		return 0;
	}
	if (claim_list(feed, &error))
		return job_fail(job, "%s", error.message);
	/* A refresh loads even the same list, to renew its age. */
	if ((differs || job->mode != SYNC) &&
	    (client_stage(job->client, feed->list, &feed->policy, set, age_ms, &id) ||
	     client_commit(job->client, id, 0, &result))) {
		report_library_failure(job->report);
		return job_fail(job, "not loaded; the old list stays");
	}
	if (differs) {
		job->report->changed = true;
		advise_on_policy(job->client, feed->list, &feed->policy, &result.policy);
		syslog(LOG_INFO, "feed %s loaded list %s: %zu %s, %s", feed->name, feed->list,
		       addrset_count(set), plural(addrset_count(set), "entry", "entries"),
		       policy_text(&result.policy, text));
	}
	if (differs || job->mode != SYNC)
		announce(job, differs ? "loaded" : "unchanged", &feed->policy.to);
	return remember(job, set, result.created);
}

int load_list(struct job *job, const struct addrset *set)
{
	bool differs;
	int err;

	if (compare(job, set, &differs) || (differs && ask_guards(job, set)))
		return -1;
	job->report->has_entries = true;
	job->report->entries = addrset_count(set);
	if (job->mode == SYNC_CHECK) {
		job->report->changed = differs;
		if (differs)
			announce(job, "would be loaded", &job->feed.policy.to);
		return 0;
	}
	if (differs)
		advise_on_load(job->client, job->feed.list, set);
	job->state.would_lock_out = false;
	lock(LOCK_CHANGES, "");
	err = commit(job, set, differs);
	unlock(LOCK_CHANGES, "");
	return err;
}
