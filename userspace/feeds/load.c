// SPDX-License-Identifier: GPL-2.0
/* Putting a feed's list in force, under the guards of "bloomnfctl load". */
#include <string.h>

#include "change/change.h"
#include "change/host/ssh.h"
#include "cli/print.h"
#include "cli/program.h"
#include "feeds/kept.h"
#include "feeds/record.h"
#include "feeds/steps.h"

/* The size guards catch a download that is unlike the last. That tells nothing if the feed now
 * asks for other addresses, or if its list may be empty.
 */
static struct change change_of(const struct job *job, const struct addrset *set)
{
	const struct feed *feed = &job->feed;
	struct record last;
	bool picks_others = !record_read(feed->list, &last, NULL) &&
			    !strcmp(last.feed, feed->name) && last.selection != feed->selection;

	return (struct change){
		.list = feed->list,
		.policy = &feed->policy,
		.loaded = set,
		.feed = feed->name,
		.has_default_action = feed->has_default_action,
		.may_shrink = picks_others || feed->allow_empty,
		.may_grow = picks_others,
	};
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

static int ask_guards(struct job *job, const struct change *change, struct plan *plan)
{
	const struct objections *objections = &plan->objections;
	int err = change_guard(job->client, change, plan);
	struct ssh_session session;

	if (!err && would_lock_out(objections) && wait_for_allow_feeds(job))
		err = change_plan(job->client, change, plan) ?:
			      change_guard(job->client, change, plan);
	if (err)
		return report_library_failure(job->report);
	if (!objections->count)
		return 0;
	for (unsigned int i = 0; i < objections->count; i++)
		job_fail(job, "%s", objections->at[i].message);
	if (would_lock_out(objections)) {
		job->state.would_lock_out |= find_ssh_session(&session);
		return job_fail(job, "not loaded; the old list stays");
	}
	return job_fail(
		job,
		"not loaded; the old list stays. A feed never forces: if the list has rightly shrunk or grown, run 'bloomnfctl flush %s' and 'bloomnf-feeds refresh %s'. The list is empty in between, and loses what 'add' gave it",
		change->list, change->feed);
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

static void announce(const struct job *job, const char *verb)
{
	const struct report *report = job->report;
	char text[POLICY_TEXT_SIZE];

	say(report->feed, "list %s %s: %ju %s, %s", report->list, verb, (uintmax_t)report->entries,
	    plural(report->entries, "entry", "entries"), policy_text(&job->feed.policy.to, text));
}

static int commit(struct job *job, struct change *change, struct plan *plan)
{
	const struct feed *feed = &job->feed;
	struct error error;

	/* Nothing waited for the download. */
	if (!exists(PATH(FEED_FILE, feed->name))) {
		say(feed->name, "disabled in the meantime, so not loaded");
		return 0;
	}
	if (claim_list(feed, &error))
		return job_fail(job, "%s", error.message);
	if (change->is_renewal && job->mode == SYNC)
		return remember(job, change->loaded, false);

	change->age_ms = (uint64_t)(time(NULL) - date_of_documents(job)) * 1000;
	if (change_commit(job->client, change, plan)) {
		report_library_failure(job->report);
		return job_fail(job, "not loaded; the old list stays");
	}
	job->report->changed |= !change->is_renewal;
	announce(job, change->is_renewal ? "unchanged" : "loaded");
	return remember(job, change->loaded, plan->result.created);
}

int load_list(struct job *job, const struct addrset *set)
{
	struct change change = change_of(job, set);
	struct plan plan = { 0 };
	int err, differs = change_plan(job->client, &change, &plan);

	if (!differs)
		differs = plan.old.age_ms == NEVER_LOADED ?
				  1 :
				  change_differs(job->client, &change, &plan);
	if (differs < 0)
		return report_library_failure(job->report);
	if (differs && ask_guards(job, &change, &plan))
		return -1;
	job->report->has_entries = true;
	job->report->entries = addrset_count(set);
	if (job->mode == SYNC_CHECK) {
		job->report->changed = differs;
		if (differs)
			announce(job, "would be loaded");
		return 0;
	}
	change.is_renewal = !differs;
	job->state.would_lock_out = false;
	lock(LOCK_CHANGES, "");
	err = commit(job, &change, &plan);
	unlock(LOCK_CHANGES, "");
	return err;
}
