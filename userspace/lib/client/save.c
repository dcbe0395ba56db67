// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/replace.h"
#include "lib/client/save.h"
#include "lib/state/journal.h"

/* A dump goes on with its list after a restore has replaced that. So once all have begun with
 * no restore in between, they give one state, however slowly they are read.
 */
struct view {
	struct stats stats;
	struct attachments attachments;
	struct lists lists;
	struct dump dumps[MAX_LISTS];
	size_t nr_dumps;
};

static void view_close(struct view *view)
{
	while (view->nr_dumps)
		client_end_dump(&view->dumps[--view->nr_dumps]);
	free(view->lists.at);
	view->lists.at = NULL;
}

static int begin_dumps(struct client *client, struct view *view, const uint64_t *since)
{
	int err = client_get_confirmed_lists(client, &view->lists);
	bool confirmed = err != -EOPNOTSUPP;

	/* A module that does not know of unconfirmed changes has none. It cannot be told to
	 * restart first, because a restart keeps only what is saved.
	 */
	if (!confirmed) {
		*client_error(client)->message = '\0';
		err = client_get_lists(client, &view->lists);
	}
	if (!err && view->lists.count > MAX_LISTS)
		return error_set(client_error(client), -E2BIG,
				 "there are more lists than this tool can save; upgrade it");
	for (size_t i = 0; !err && i < view->lists.count; i++) {
		err = client_begin_dump(client, view->lists.at[i].name, confirmed, since,
					&view->dumps[i]);
		view->nr_dumps += !err;
	}
	return err;
}

/* For a zeroed @view, which the caller closes whatever the result. */
static int view_open(struct client *client, struct view *view, const uint64_t *since)
{
	struct stats after;
	int err;

	do {
		view_close(view);
		err = client_get_stats(client, &view->stats) ?:
			      client_get_attachments(client, &view->attachments);
		err = err ?: begin_dumps(client, view, since);
		err = err ?: client_get_stats(client, &after);
	} while (!err && after.value[BLOOMNF_A_STATS_RESTORES] !=
				 view->stats.value[BLOOMNF_A_STATS_RESTORES]);
	return err;
}

struct writer {
	FILE *out;
	struct list_info list;
	bool has_begun; /* the list's first lines are written */
};

static void take_summary(const struct list_info *info, void *writer)
{
	((struct writer *)writer)->list = *info;
}

static FILE *begin_list(struct writer *writer)
{
	if (!writer->has_begun)
		state_write_list(writer->out, &writer->list);
	writer->has_begun = true;
	return writer->out;
}

static int write_loaded(const struct range *range, void *writer)
{
	state_write_loaded(begin_list(writer), range);
	return 0;
}

static int write_added(const struct entry *entry, void *writer)
{
	state_write_added(begin_list(writer), entry);
	return 0;
}

static int write_list(struct client *client, const struct list_info *list, const struct dump *dump,
		      FILE *out)
{
	struct writer writer = { .out = out, .list = *list };
	const struct list_visitor visitor = { .summary = take_summary,
					      .loaded = write_loaded,
					      .added = write_added,
					      .arg = &writer };
	int err = client_read_dump(client, dump, &visitor);

	if (err)
		return err == -ENOENT ? 0 : err;
	/* No restore would take the file. */
	if (writer.list.policy.action > BLOOMNF_ACTION_COUNT)
		return error_set(client_error(client), -EPROTO,
				 "list %s has an action newer than this tool; upgrade bloomnfctl",
				 list->name);
	begin_list(&writer);
	return 0;
}

/* @now is taken first: a timeout that is read later can then only come out shorter. Without
 * @revision this writes everything.
 */
static int write_state(struct client *client, FILE *out, const struct moment *now,
		       uint64_t *revision)
{
	struct view view = { 0 };
	int err = view_open(client, &view, revision);

	if (!err) {
		state_write_header(out, now, view.stats.value[BLOOMNF_A_STATS_FP_TARGET_PPM]);
		state_write_attachments(out, &view.attachments);
	}
	for (size_t i = 0; !err && i < view.nr_dumps; i++)
		err = write_list(client, &view.lists.at[i], &view.dumps[i], out);
	if (!err)
		state_write_end(out);
	if (revision)
		*revision = view.stats.value[BLOOMNF_A_STATS_REVISION];
	view_close(&view);
	return err;
}

int save_to_stream(struct client *client, FILE *out)
{
	struct moment now = moment_now();

	return write_state(client, out, &now, NULL);
}

static int explain(struct client *client, const char *path, const char *suffix, int err)
{
	return err ? error_set(client_error(client), err, "cannot save to %s%s: %s", path, suffix,
			       *suffix ? journal_strerror(err) : strerror(-err)) :
		     0;
}

/* Takes the moment at which a save begins, and marks it in the journal, if there is one. */
static int mark_moment(const char *path, struct moment *now)
{
	struct journal journal;
	int err = journal_open(&journal, path, O_RDWR);

	*now = moment_now();
	if (err)
		return err == -ENOENT || err == -ENAMETOOLONG ? 0 : err;
	err = journal_append_mark(&journal, now);
	journal_close(&journal);
	return err;
}

/* A journal that cannot be trimmed is still right, and the next save tries again. */
static void trim_journal(const char *path, const struct moment *saved)
{
	struct journal journal;

	if (journal_open(&journal, path, O_RDWR))
		return;
	journal_trim(&journal, saved);
	journal_close(&journal);
}

int save_to_file(struct client *client, const char *path)
{
	struct replacement file;
	struct moment now;
	int err = replacement_begin(&file, path);

	if (err)
		return explain(client, path, "", err);
	err = explain(client, path, JOURNAL_SUFFIX, mark_moment(path, &now)) ?:
		      write_state(client, file.out, &now, NULL);
	if (err) {
		replacement_abort(&file);
		return err;
	}
	err = replacement_commit(&file);
	if (!err)
		trim_journal(path, &now);
	return explain(client, path, "", err);
}

static int append_record(struct client *client, const char *path, struct journal *journal,
			 uint64_t *revision)
{
	FILE *out = journal_begin_frame(journal);
	struct moment now;
	int err, disk_err;

	if (!out)
		return explain(client, path, JOURNAL_SUFFIX, -errno);
	now = moment_now();
	err = write_state(client, out, &now, revision);
	disk_err = journal_end_frame(journal, out, err);
	return err ?: explain(client, path, JOURNAL_SUFFIX, disk_err);
}

int save_changes(struct client *client, const char *path, uint64_t *revision)
{
	uint64_t reached = *revision;
	struct journal journal;
	int err = journal_open(&journal, path, O_RDWR | O_CREAT);

	if (err)
		return explain(client, path, JOURNAL_SUFFIX, err);
	err = append_record(client, path, &journal, &reached);
	journal_close(&journal);
	if (!err)
		*revision = reached;
	return err;
}
