// SPDX-License-Identifier: GPL-2.0
/* Release 0.1.0 kept NAME.list, the addresses that it had loaded, and digests of its own. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/program.h"
#include "feeds/kept.h"
#include "feeds/recent.h"
#include "feeds/record.h"
#include "feeds/upgrade.h"

#define OLD_LIST_FILE STATE_DIR "/%s.list"

static int make_record(const char *list, const struct feed *feed, const char *name, FILE *old)
{
	struct record record = { .created = !strcmp(list, name), .selection = feed->selection };
	struct addrset set = { 0 };
	int err;

	snprintf(record.feed, sizeof(record.feed), "%s", name);
	err = read_ranges(old, &set)	      ?:
		      addrset_normalise(&set) ?:
						record_write(list, &record, &set);
	addrset_free(&set);
	return err;
}

static int make_records(const struct feed *feed, const char *name, FILE *old)
{
	struct strings lists = { 0 };
	char owner[LIST_NAME_SIZE];
	int err = find_names(STATE_DIR, OWNER_SUFFIX, &lists);

	for (size_t i = 0; !err && i < lists.count; i++) {
		rewind(old);
		if (read_owner(lists.at[i], owner) && !strcmp(owner, name))
			err = make_record(lists.at[i], feed, name, old);
	}
	strings_free(&lists);
	return err;
}

/* An allow feed's list has lost the private ranges that it now keeps. */
static bool is_still_right(const struct feed *feed)
{
	struct stat file, state;

	return feed->nr_sources == 1 && feed->nr_urls == 1 &&
	       (feed->policy.to.action != BLOOMNF_ACTION_ALLOW || feed->skip_private) &&
	       !stat(PATH(FEED_FILE, feed->name), &file) &&
	       !stat(PATH(STATE_FILE, feed->name), &state) && file.st_mtime <= state.st_mtime;
}

static int take_over_state(const struct feed *feed, FILE *old)
{
	struct state state;
	struct stat copy;
	int err = 0;

	state_read(&state, feed);
	if (state.result == RESULT_OK)
		state.succeeded = state.attempted;
	else if (!fstat(fileno(old), &copy))
		state.succeeded = copy.st_mtime;
	if (feed->nr_urls == 1 && least_interval(feed, feed->sources))
		err = recent_note_request(feed->sources, state.attempted);
	if (!err && is_still_right(feed))
		err = kept_add_parsed(feed, fileno(old), state.succeeded) ?:
									    state_write(&state, feed);
	state_free(&state);
	return err;
}

static void upgrade_feed(const char *name)
{
	FILE *old = fopen(PATH(OLD_LIST_FILE, name), "re");
	struct error ignored;
	struct feed feed;
	bool is_sound;
	int err;

	if (!old)
		return;
	is_sound = !feed_read(&feed, name, PATH(FEED_FILE, name), &ignored);
	kept_remove(name);
	err = make_records(&feed, name, old);
	if (!err && is_sound)
		err = take_over_state(&feed, old);
	if (err)
		notice("%s: cannot take over " OLD_LIST_FILE ": %s", name, name, strerror(-err));
	else
		unlink(PATH(OLD_LIST_FILE, name));
	feed_free(&feed);
	fclose(old);
}

void upgrade_state(void)
{
	struct strings names = { 0 };

	find_names(STATE_DIR, ".list", &names);
	for (size_t i = 0; i < names.count; i++) {
		lock(LOCK_CHANGES, "");
		upgrade_feed(names.at[i]);
		unlock(LOCK_CHANGES, "");
	}
	strings_free(&names);
}
