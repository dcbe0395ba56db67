// SPDX-License-Identifier: GPL-2.0
/* save, which writes each list as the module dumps it, and so needs little memory. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "lib/replace.h"
#include "lib/state/state.h"

#define ATTEMPTS 8
#define FIRST_PAUSE_MS 10U

struct saver {
	FILE *out;
	unsigned int version; /* only ever rises */
	struct list_info list; /* the one being saved */
	bool has_begun; /* its first lines are written */
};

static void take_summary(const struct list_info *info, void *arg)
{
	((struct saver *)arg)->list = *info;
}

static FILE *begin_list(struct saver *saver)
{
	if (!saver->has_begun)
		state_write_list(saver->out, saver->list.name, &saver->list.policy,
				 saver->list.age_ms);
	saver->has_begun = true;
	return saver->out;
}

static int save_loaded(const struct range *range, void *saver)
{
	state_write_loaded(begin_list(saver), range);
	return 0;
}

static int save_added(const struct entry *entry, void *arg)
{
	const struct entry bare = { .prefix = entry->prefix, .timeout_ms = entry->timeout_ms };
	struct saver *saver = arg;

	state_write_added(begin_list(saver), saver->version > 1 ? entry : &bare);
	return 0;
}

/* Returns whether the version had to rise. */
static bool make_room_for(struct saver *saver, const struct list_info *list)
{
	if (state_version_for(&list->policy) <= saver->version)
		return false;
	saver->version = state_version_for(&list->policy);
	return true;
}

/* Returns -EAGAIN if the file has to be begun again. */
static int save_list(struct client *client, struct saver *saver, const struct list_info *list,
		     uint64_t generation)
{
	const struct list_visitor visitor = { .loaded = save_loaded,
					      .added = save_added,
					      .arg = saver,
					      .summary = take_summary,
					      .confirmed = true };
	struct stats stats;
	int err;

	saver->list = *list;
	saver->has_begun = false;
	err = client_show(client, list->name, NULL, &visitor);
	if (err == -ENOENT)
		return 0;
	/* An old module's dump is whole if only bans came and went. */
	if (err == -EAGAIN && !client_get_stats(client, &stats) &&
	    stats.value[BLOOMNF_A_STATS_GENERATION] == generation)
		err = 0;
	if (err)
		return err;

	/* No restore would take the file. */
	if (saver->list.policy.action > BLOOMNF_ACTION_COUNT)
		return fail("list %s has an action newer than this tool; upgrade bloomnfctl",
			    list->name);
	begin_list(saver);
	return make_room_for(saver, &saver->list) ? -EAGAIN : 0;
}

static int save_lists(struct client *client, struct saver *saver)
{
	/* Taken first: a timeout that is read later can then only come out shorter. */
	struct moment saved = moment_now();
	struct attachments attachments;
	struct lists lists = { 0 };
	struct stats stats;
	int err = client_get_stats(client, &stats) ?: client_get_confirmed_lists(client, &lists);

	err = err ?: client_get_attachments(client, &attachments);
	for (size_t i = 0; i < lists.count; i++) {
		make_room_for(saver, &lists.at[i]);
		if (lists.at[i].comments)
			saver->version = STATE_VERSION;
	}
	if (!err) {
		if (attachments.count)
			saver->version = STATE_VERSION;
		state_write_header(saver->out, saver->version, &saved,
				   stats.value[BLOOMNF_A_STATS_FP_TARGET_PPM]);
		state_write_attachments(saver->out, &attachments);
	}
	for (size_t i = 0; !err && i < lists.count; i++)
		err = save_list(client, saver, &lists.at[i],
				stats.value[BLOOMNF_A_STATS_GENERATION]);
	if (!err)
		state_write_end(saver->out);
	free(lists.at);
	return err;
}

static int save_to(struct client *client, struct saver *saver, const char *path, bool *can_retry)
{
	struct replacement file;
	int err = replacement_begin(&file, path);

	if (!err) {
		saver->out = file.out;
		*can_retry = !file.in_place;
		err = save_lists(client, saver);
		if (err) {
			replacement_abort(&file);
			return err;
		}
		err = replacement_commit(&file);
	}
	return err ? fail("cannot save to %s: %s", path, strerror(-err)) : 0;
}

int cmd_save(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdout");
	struct saver saver = { .out = stdout, .version = 1 };
	bool can_retry = false;

	/* Past a file size limit, fail and clean up instead of dying. */
	signal(SIGXFSZ, SIG_IGN);
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		int err = path ? save_to(client, &saver, path, &can_retry) :
				 save_lists(client, &saver);

		if (err != -EAGAIN)
			return err;
		if (!can_retry)
			return fail("the lists changed, so the output is incomplete; try again");
		sleep_ms(FIRST_PAUSE_MS << attempt);
	}
	return fail("the lists keep changing, and the loaded module is too old to save them then; "
		    "nothing was saved, so try again");
}
