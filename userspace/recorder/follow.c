// SPDX-License-Identifier: GPL-2.0
/* The loop that records changes as they come. Whatever fails is simply due again: the module
 * remembers what has changed since the last record that reached the disk.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/program.h"
#include "cli/service.h"
#include "recorder/recorder.h"

#define TICK_MS 2000
#define COUNTERS_MS (3600 * 1000)
/* A failed attempt may have filled the disk for a moment, so the pause grows. */
#define FIRST_RETRY_MS (5 * 1000)
#define LAST_RETRY_MS (60 * 1000)
#define FULL_SAVE_MS (15 * 60 * 1000)

/* Something that is tried until it works. Times are by the boot clock. */
struct task {
	uint64_t not_before;
	uint64_t pause_ms;
	struct error problem; /* of the last attempt, or empty */
};

struct recorder {
	struct client *client;
	struct task record, compaction;
	uint64_t counters_due;
	uint64_t packets; /* that the lists had matched at the last look */
	pid_t child; /* that compacts, or 0 */
	struct error *child_error; /* shared with it */
	struct error reported;
};

static uint64_t now_ms(void)
{
	return clock_ms(CLOCK_BOOTTIME);
}

/* @error is empty after a success, and is left so. */
static void end_attempt(struct task *task, struct error *error)
{
	task->problem = *error;
	*error->message = '\0';
	task->pause_ms = *task->problem.message ? 2 * task->pause_ms ?: FIRST_RETRY_MS : 0;
	if (task->pause_ms > LAST_RETRY_MS)
		task->pause_ms = LAST_RETRY_MS;
	task->not_before = now_ms() + task->pause_ms;
}

static bool counters_have_moved(struct recorder *recorder)
{
	uint64_t before = recorder->packets;
	struct lists lists;

	recorder->counters_due = now_ms() + COUNTERS_MS;
	recorder->packets = 0;
	client_get_lists(recorder->client, &lists);
	for (size_t i = 0; i < lists.count; i++)
		recorder->packets += lists.at[i].packets;
	free(lists.at);
	return recorder->packets != before;
}

static void record_if_due(struct recorder *recorder, uint64_t revision)
{
	struct task *task = &recorder->record;

	if (now_ms() < task->not_before)
		return;
	if (revision == saved_revision() && !*task->problem.message &&
	    (now_ms() < recorder->counters_due || !counters_have_moved(recorder)))
		return;
	record_changes(recorder->client);
	end_attempt(task, &library_error);
}

/* In a process of its own, so that records go on however long the whole state takes. */
static void start_compaction(struct recorder *recorder)
{
	recorder->child = fork();
	if (!recorder->child)
		_exit(compact_journal(recorder->child_error) ? STATUS_ERROR : STATUS_DONE);
	if (recorder->child > 0)
		return;
	recorder->child = 0;
	snprintf(library_error.message, ERROR_SIZE, "cannot start a save: %s", strerror(errno));
	end_attempt(&recorder->compaction, &library_error);
}

static void reap_compaction(struct recorder *recorder)
{
	struct error *error = recorder->child_error;
	int status = 0;

	if (!recorder->child || !waitpid(recorder->child, &status, WNOHANG))
		return;
	recorder->child = 0;
	if (status && !*error->message)
		snprintf(error->message, ERROR_SIZE, "the save of " STATE_FILE " ended early");
	end_attempt(&recorder->compaction, error);
}

static void compact_if_due(struct recorder *recorder)
{
	struct task *task = &recorder->compaction;

	if (recorder->child || now_ms() < task->not_before)
		return;
	if (journal_needs_compaction())
		start_compaction(recorder);
	else
		end_attempt(task, &(struct error){ "" });
}

/* A module from before an upgrade cannot tell what has changed. */
static void save_all_if_due(struct recorder *recorder, uint64_t *due)
{
	if (recorder->child || now_ms() < *due)
		return;
	if (!*due)
		notice("saving only every 15 minutes: " MODULE_TOO_OLD);
	*due = now_ms() + FULL_SAVE_MS;
	start_compaction(recorder);
}

static void report_problem(struct recorder *recorder)
{
	const struct error *problem = *recorder->record.problem.message ?
					      &recorder->record.problem :
					      &recorder->compaction.problem;

	post_problem(PROBLEM_FILE, problem, &recorder->reported,
		     "saving works again, and nothing was lost");
}

int follow(struct client *client)
{
	struct recorder recorder = { .client = client };
	uint64_t full_save_due = 0;
	struct stats stats;

	recorder.child_error = mmap(NULL, sizeof(*recorder.child_error), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (recorder.child_error == MAP_FAILED)
		return fail(OUT_OF_MEMORY);
	unlink(PROBLEM_FILE);
	counters_have_moved(&recorder);

	for (; module_is_restored(); sleep_ms(TICK_MS)) {
		reap_compaction(&recorder);
		if (client_get_stats(client, &stats)) {
			end_attempt(&recorder.record, &library_error);
		} else if (!stats.known[BLOOMNF_A_STATS_REVISION]) {
			save_all_if_due(&recorder, &full_save_due);
		} else {
			record_if_due(&recorder, stats.value[BLOOMNF_A_STATS_REVISION]);
			compact_if_due(&recorder);
		}
		report_problem(&recorder);
		protected_free_all();
	}
	return fail("the module has been unloaded or replaced; restart bloomnf.service");
}
