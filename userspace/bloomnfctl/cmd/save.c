// SPDX-License-Identifier: GPL-2.0
/* save and restore */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/output/print.h"
#include "lib/state/state.h"

#define ATTEMPTS 8
#define FIRST_PAUSE_MS 10U

/* Bans that come and go must not prevent a save. They interrupt the dump, but it ascends, so it
 * still has every entry that was there throughout. Any other change moves the generation.
 */
static int fetch_list(struct client *client, const struct list_info *info, struct state *state)
{
	struct saved_list *list = state_add_list(state, info->name);
	int err;

	if (!list)
		return fail(OUT_OF_MEMORY);
	/* No restore would take the file. */
	if (info->policy.action > BLOOMNF_ACTION_COUNT)
		return fail("list %s has an action newer than this tool; upgrade bloomnfctl",
			    info->name);
	list->policy = info->policy;
	list->age_ms = info->age_ms;
	err = client_get_contents(client, list->name, NULL, &list->contents);
	return err == -EAGAIN || err == -ENOENT ? 0 : err;
}

/* Returns -EAGAIN if the lists changed under it. */
static int fetch_once(struct client *client, struct state *state)
{
	struct lists lists = { 0 };
	struct stats before, after;
	int err;

	/* Taken first: a timeout that is read later can then only come out shorter. */
	state->saved = moment_now();
	err = client_get_stats(client, &before) ?: client_get_lists(client, &lists);
	for (size_t i = 0; !err && i < lists.count; i++)
		err = fetch_list(client, &lists.at[i], state);
	free(lists.at);
	err = err ?: client_get_stats(client, &after);
	if (err)
		return err;
	state->fp_target_ppm = after.value[BLOOMNF_A_STATS_FP_TARGET_PPM];
	if (before.value[BLOOMNF_A_STATS_GENERATION] != after.value[BLOOMNF_A_STATS_GENERATION])
		return -EAGAIN;
	return 0;
}

static int fetch_state(struct client *client, struct state *state)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		int err;

		if (attempt)
			sleep_ms(FIRST_PAUSE_MS << (attempt - 1));
		state_free(state);
		err = fetch_once(client, state);
		if (err != -EAGAIN)
			return err;
	}
	return fail("the lists keep changing while they are read, so nothing was saved; try again");
}

/* Returns NULL for the @standard stream. */
static const char *file_argument(const struct options *options, const char *standard)
{
	const char *path = options->nr_words ? options->words[0] : "-";

	return !strcmp(path, "-") || !strcmp(path, standard) ? NULL : path;
}

static int save_to(const char *path, const struct state *state)
{
	int err;

	/* Past a file size limit, fail and clean up instead of dying. */
	signal(SIGXFSZ, SIG_IGN);
	err = state_write_file(path, state);
	return err ? fail("cannot save to %s: %s", path, strerror(-err)) : 0;
}

int cmd_save(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdout");
	struct state state = { 0 };
	int err = fetch_state(client, &state);

	if (!err && path)
		err = save_to(path, &state);
	else if (!err)
		state_write(stdout, &state);
	state_free(&state);
	return err;
}

static int stage_list(struct client *client, const struct saved_list *list, uint32_t *load_id)
{
	const struct bloomnf_policy_change policy = { true, true, true, list->policy };
	int err = client_stage(client, list->name, &policy, &list->contents.loaded, list->age_ms,
			       load_id);

	return err ?: client_stage_entries(client, *load_id, &list->contents.added);
}

static int send_state(struct client *client, struct state *state)
{
	uint32_t load_ids[BLOOMNF_MAX_LISTS] = { 0 };
	size_t entries = 0, expired = 0;

	for (size_t i = 0; i < state->nr_lists; i++) {
		struct saved_list *list = &state->lists[i];
		struct moment now = moment_now();

		expired += saved_list_age(list, ms_between(&state->saved, &now));
		entries += addrset_count(&list->contents.loaded) + list->contents.added.count;
		if (stage_list(client, list, &load_ids[i])) {
			report_error();
			return fail("cannot restore list %s, so nothing changed", list->name);
		}
	}
	if (client_restore(client, load_ids, state->nr_lists, state->fp_target_ppm))
		return -1;
	printf("restored %zu %s with %zu %s", state->nr_lists,
	       plural(state->nr_lists, "list", "lists"), entries,
	       plural(entries, "entry", "entries"));
	if (expired)
		printf("; %zu more had expired", expired);
	putchar('\n');
	return 0;
}

int cmd_restore(struct client *client, const struct options *options)
{
	const char *path = file_argument(options, "/dev/stdin");
	FILE *in = path ? fopen(path, "re") : stdin;
	struct state state;
	int err;

	if (!in)
		return fail("cannot open %s: %s", path, strerror(errno));
	err = state_read(in, path ?: "standard input", &state, &library_error) ?:
		      send_state(client, &state);
	if (path)
		fclose(in);
	state_free(&state);
	return err;
}
