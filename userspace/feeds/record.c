// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "change/fetch.h"
#include "cli/program.h"
#include "feeds/record.h"
#include "lib/replace.h"

/* bloomnfctl reads these too, to say that a refresh will undo a change. */
#define OWNER_FILE STATE_DIR "/%s" OWNER_SUFFIX
#define RECORD_FILE STATE_DIR "/%s" RECORD_SUFFIX

int read_ranges(FILE *in, struct addrset *set)
{
	char line[RANGE_TEXT_SIZE + 1];

	while (fgets(line, sizeof(line), in)) {
		size_t len = strcspn(line, "\n");
		struct range range;

		if (!line[len] || range_parse(line, len, &range))
			return -EBADMSG;
		or_exit(addrset_add(set, &range));
	}
	return ferror(in) ? -EIO : 0;
}

int record_read(const char *list, struct record *record, struct addrset *set)
{
	FILE *in = fopen(PATH(RECORD_FILE, list), "re");
	char created[4], selection[17];
	int err = 0;

	*record = (struct record){ 0 };
	if (!in)
		return -errno;
	if (fscanf(in, "feed %63s created %3s selection %16s ", record->feed, created, selection) !=
		    3 ||
	    list_name_check(record->feed)) {
		fclose(in);
		return -EBADMSG;
	}
	record->created = !strcmp(created, "yes");
	record->selection = strtoull(selection, NULL, 16);
	if (set) {
		err = read_ranges(in, set);
		or_exit(addrset_normalise(set));
	}
	fclose(in);
	return err;
}

static int write_range(const struct range *range, void *out)
{
	char text[RANGE_TEXT_SIZE];

	range_format(range, text);
	fprintf(out, "%s\n", text);
	return 0;
}

int record_write(const char *list, const struct record *record, const struct addrset *set)
{
	struct replacement file;
	int err = replacement_begin(&file, PATH(RECORD_FILE, list));

	if (err)
		return err;
	fprintf(file.out, "feed %s\ncreated %s\nselection %" PRIx64 "\n", record->feed,
		record->created ? "yes" : "no", record->selection);
	addrset_walk(set, write_range, file.out);
	return replacement_commit(&file);
}

void record_remove(const char *list)
{
	unlink(PATH(RECORD_FILE, list));
	unlink(PATH(OWNER_FILE, list));
}

bool read_owner(const char *list, char feed[LIST_NAME_SIZE])
{
	FILE *in = fopen(PATH(OWNER_FILE, list), "re");
	bool found = in && fscanf(in, "%63s", feed) == 1 && !list_name_check(feed);

	if (in)
		fclose(in);
	return found;
}

bool find_list_of(const char *name, char list[LIST_NAME_SIZE])
{
	struct error ignored;
	struct feed feed;
	bool found = !feed_read(&feed, name, PATH(FEED_FILE, name), &ignored);

	memcpy(list, feed.list, LIST_NAME_SIZE);
	feed_free(&feed);
	return found;
}

int check_list_is_own(const struct feed *feed, struct error *error)
{
	char owner[LIST_NAME_SIZE], list[LIST_NAME_SIZE];

	if (read_owner(feed->list, owner) && strcmp(owner, feed->name) != 0 &&
	    find_list_of(owner, list) && !strcmp(list, feed->list))
		return error_set(error, -1, "feed %s fills list %s; choose another", owner, list);
	return 0;
}

int claim_list(const struct feed *feed, struct error *error)
{
	struct strings lists = { 0 };
	char owner[LIST_NAME_SIZE];
	int err;

	if (read_owner(feed->list, owner) && !strcmp(owner, feed->name))
		return 0;
	if (check_list_is_own(feed, error))
		return -1;
	err = find_names(STATE_DIR, OWNER_SUFFIX, &lists);
	for (size_t i = 0; i < lists.count; i++)
		if (read_owner(lists.at[i], owner) && !strcmp(owner, feed->name))
			unlink(PATH(OWNER_FILE, lists.at[i]));
	strings_free(&lists);
	err = err ?: write_text(PATH(OWNER_FILE, feed->list), PATH("%s\n", feed->name), 0600);
	return err ? error_set(error, -1, "cannot write to " STATE_DIR ": %s", strerror(-err)) : 0;
}

bool is_abandoned(const char *list, const struct record *record)
{
	char wanted[LIST_NAME_SIZE];
	struct strings names = { 0 };
	bool is_wanted;

	/* A file with a mistake in it has not gone. */
	if (exists(PATH(FEED_FILE, record->feed)) && !find_list_of(record->feed, wanted))
		return false;
	is_wanted = find_names(FEEDS_DIR, ".feed", &names);
	for (size_t i = 0; !is_wanted && i < names.count; i++)
		is_wanted = find_list_of(names.at[i], wanted) && !strcmp(wanted, list);
	strings_free(&names);
	return !is_wanted;
}

/* "del" takes addresses out of a feed's list. Only somebody's "load" puts others in. */
int is_still_the_feeds(struct client *client, const char *list, struct list_info *info)
{
	struct contents contents = { 0 };
	struct addrset given = { 0 };
	struct record record;
	bool is_new;
	int result = describe_list(client, list, info, &is_new);

	if (!result && info->age_ms != NEVER_LOADED && !record_read(list, &record, &given)) {
		result = fetch_contents(client, list, NULL, &contents);
		or_exit(addrset_subtract(&contents.loaded, &given));
		result = result ?: !addrset_count(&contents.loaded);
	}
	contents_free(&contents);
	addrset_free(&given);
	return result;
}
