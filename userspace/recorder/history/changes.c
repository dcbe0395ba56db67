// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "change/widen.h"
#include "cli/program.h"
#include "history/record.h"
#include "recorder/history/changes.h"

#define ALL_PARTS (BLOOMNF_LIST_PART_POLICY | BLOOMNF_LIST_PART_LOADED | BLOOMNF_LIST_PART_ADDED)
#define MAX_CLOCK_STEP_MS 1000
/* Changes that never stop must not put off the commit. */
#define MAX_ROUND_MS 1000
#define MAX_UNSETTLED_ROUND_MS 10000
/* Of a time that is converted from the boot clock. */
#define ROUNDING_MS 2
#define MAX_TASK_NAME_LEN 15

/* The parts of a list were read during @reading, and recorded as they had been from @since on. */
struct look {
	char list[LIST_NAME_SIZE];
	struct author author;
	uint32_t parts;
	int64_t since;
	struct span reading;
};

struct reading {
	struct act act;
	struct list_info info;
	struct addrset loaded;
};

static int64_t wall_clock(void)
{
	return clock_ms(CLOCK_REALTIME);
}

/* The history's time never goes back, as it would by rounding. */
static int64_t advance(struct changes *changes, int64_t time)
{
	struct span *recorded = &changes->progress.recorded;

	if (time > recorded->ended)
		recorded->ended = time;
	return recorded->ended;
}

/* The kernel cuts a task's name short. */
static const char *program_of(const struct trail_record *record)
{
	static const char *const ours[] = { "bloomnf-crowdsec", "bloomnf-sshguard" };

	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		if (!strncmp(record->author, ours[i], MAX_TASK_NAME_LEN))
			return ours[i];
	return *record->author ? record->author : "?";
}

/* A batch has one user, and the look-up may be slow. */
static const char *user_of(const struct trail_record *record)
{
	static char name[AUTHOR_NAME_SIZE];
	const struct passwd *user;
	static uint32_t uid;

	if (!record->has_login)
		return "";
	if (*name && uid == record->login_uid)
		return name;
	uid = record->login_uid;
	user = getpwuid(uid);
	if (user)
		snprintf(name, sizeof(name), "%s", user->pw_name);
	else
		snprintf(name, sizeof(name), "%" PRIu32, uid);
	return name;
}

static struct recorded_entry describe_entry(const struct range *prefix, int64_t expiry,
					    const char *comment)
{
	const struct range ban = ban_of(&widest_policy, prefix);

	return (struct recorded_entry){ *prefix, expiry, comment, range_prefix_len(&ban) };
}

static void take_summary(const struct list_info *info, void *reading)
{
	((struct reading *)reading)->info = *info;
}

static int take_loaded(const struct range *range, void *reading)
{
	return addrset_add(&((struct reading *)reading)->loaded, range);
}

static int take_added(const struct entry *entry, void *reading)
{
	int64_t expiry = entry->timeout_ms == FOREVER ? NO_END :
							wall_clock() + (int64_t)entry->timeout_ms;
	struct recorded_entry present = describe_entry(&entry->prefix, expiry, entry->comment);

	record_present_entry(&((struct reading *)reading)->act, &present);
	return 0;
}

static int read_parts(struct client *client, uint32_t parts, struct reading *reading)
{
	const struct list_visitor visitor = {
		.summary = take_summary,
		.loaded = parts & BLOOMNF_LIST_PART_LOADED ? take_loaded : NULL,
		.added = parts & BLOOMNF_LIST_PART_ADDED ? take_added : NULL,
		.arg = reading,
	};

	if (parts == BLOOMNF_LIST_PART_POLICY)
		return client_get_list(client, reading->act.list, &reading->info);
	return client_show(client, reading->act.list, NULL, &visitor);
}

static void record_parts(uint32_t parts, struct reading *reading)
{
	struct author *author = &reading->act.author;

	if (parts & BLOOMNF_LIST_PART_ADDED)
		record_no_other_entries(&reading->act);
	/* A list keeps its owner when somebody else cuts an address out. */
	if (!*author->program || !strcmp(author->program, "bloomnf-feeds"))
		memcpy(author->feed, reading->info.owner.name, sizeof(author->feed));
	if (parts & BLOOMNF_LIST_PART_POLICY)
		record_policy(&reading->act, &reading->info);
	if (parts & BLOOMNF_LIST_PART_LOADED)
		record_load(&reading->act, &reading->loaded);
}

/* If the list has gone meanwhile, a later record says so. */
static int look_at(struct changes *changes, const struct act *act, uint32_t parts)
{
	struct look look = { .author = act->author,
			     .parts = parts,
			     .since = act->time,
			     .reading.began = wall_clock() };
	struct reading reading = { .act = *act };
	int err = read_parts(changes->client, parts, &reading);

	look.reading.ended = wall_clock();
	if (!err)
		record_parts(parts, &reading);
	addrset_free(&reading.loaded);
	/* Entries may have come and expired unseen. */
	if (parts & BLOOMNF_LIST_PART_ADDED)
		record_gap(act->db, (struct span){ act->time, look.reading.ended });

	snprintf(look.list, sizeof(look.list), "%s", act->list);
	changes->looks = xreallocarray(changes->looks, changes->nr_looks + 1, sizeof(look));
	changes->looks[changes->nr_looks++] = look;
	return err == -ENOENT ? 0 : err;
}

/* What a look has found of several changes cannot be told apart. */
static void share_blame(const struct look *look, const struct act *act, uint32_t parts)
{
	if (*look->author.program && (strcmp(look->author.program, act->author.program) != 0 ||
				      strcmp(look->author.user, act->author.user) != 0))
		record_other_author(&(struct act){ act->db,
						   act->list,
						   look->since,
						   { .program = "several programs" } },
				    look->parts & parts);
}

/* Notes the looks that may have seen this change too early. Returns the parts that surely did. */
static uint32_t overtake_looks(struct changes *changes, const struct act *act, uint32_t parts)
{
	bool is_gone = parts & BLOOMNF_LIST_PART_GONE;
	uint32_t seen = 0;

	for (struct look *look = changes->looks; look < changes->looks + changes->nr_looks;
	     look++) {
		if (strcmp(look->list, act->list) != 0 ||
		    act->time > look->reading.ended + ROUNDING_MS ||
		    !(look->parts & (is_gone ? ALL_PARTS : parts)))
			continue;
		record_gap(act->db, (struct span){ look->since, act->time });
		share_blame(look, act, parts);
		if (is_gone)
			look->parts = 0;
		if (act->time + ROUNDING_MS < look->reading.began)
			seen |= look->parts;
	}
	/* Older records of entries may have been played over what the look found. */
	return seen & ~BLOOMNF_LIST_PART_ADDED;
}

static int take_record(struct changes *changes, const struct trail_record *record)
{
	int64_t booted = changes->progress.booted, expiry = NO_END;
	struct act act = { .db = changes->db,
			   .list = record->list,
			   .time = advance(changes, booted + (int64_t)record->time_ms) };
	struct recorded_entry entry;
	uint32_t parts;

	snprintf(act.author.program, sizeof(act.author.program), "%s", program_of(record));
	snprintf(act.author.user, sizeof(act.author.user), "%s", user_of(record));
	if (record->parts) {
		parts = record->parts & ~overtake_looks(changes, &act, record->parts);
		if (parts & BLOOMNF_LIST_PART_GONE)
			record_destruction(&act);
		return parts & ALL_PARTS ? look_at(changes, &act, parts) : 0;
	}
	if (record->expiry_ms != FOREVER)
		expiry = record->expiry_ms == DELETED ? 0 : booted + (int64_t)record->expiry_ms;
	entry = describe_entry(&record->prefix, expiry, record->comment);
	record_entry(&act, &entry);
	return 0;
}

static bool has_list(const struct lists *lists, const char *name)
{
	for (size_t i = 0; i < lists->count; i++)
		if (!strcmp(lists->at[i].name, name))
			return true;
	return false;
}

/* Nobody is named as the author of what this finds. */
static int look_at_all(struct changes *changes)
{
	struct span *recorded = &changes->progress.recorded;
	int64_t broke_off = recorded->ended;
	struct act act = { .db = changes->db, .time = advance(changes, wall_clock()) };
	char(*known)[LIST_NAME_SIZE];
	size_t nr_known = recorded_lists(changes->db, &known);
	struct lists lists;
	int err = client_get_lists(changes->client, &lists);

	for (size_t i = 0; !err && i < nr_known; i++) {
		act.list = known[i];
		if (!has_list(&lists, act.list))
			record_destruction(&act);
	}
	for (size_t i = 0; !err && i < lists.count; i++) {
		act.list = lists.at[i].name;
		err = look_at(changes, &act, ALL_PARTS);
	}
	if (broke_off)
		record_gap(changes->db, (struct span){ broke_off, wall_clock() });
	else
		recorded->began = advance(changes, wall_clock());
	free(lists.at);
	free(known);
	return err;
}

/* Leaves @trail empty, for what it had is older than the look. */
static int resume(struct changes *changes, struct trail *trail)
{
	int err = 0;

	for (int64_t start = clock_ms(CLOCK_BOOTTIME);
	     !err && trail->count && (int64_t)trail->at->time_ms <= start;)
		err = client_take_trail(changes->client, trail);
	changes->progress.cursor = trail->cursor + trail->count;
	changes->nr_looks = 0;
	trail->count = 0;
	return err ?: look_at_all(changes);
}

/* Expiries are stored by the wall clock, so they have to be read again when that is set. */
static int follow_clock(struct progress *progress)
{
	int64_t now = wall_clock(), booted = now - (int64_t)clock_ms(CLOCK_BOOTTIME);

	if (now + MAX_CLOCK_STEP_MS < progress->recorded.ended)
		return error_set(&library_error, -ETIME,
				 "the clock is behind the end of " HISTORY_FILE
				 "; set the clock, or move that file away");
	if (llabs(booted - progress->booted) > MAX_CLOCK_STEP_MS)
		progress->cursor = 0;
	progress->booted = booted;
	return 0;
}

/* Returns 1 if there may be more. */
static int take_some(struct changes *changes)
{
	struct progress *progress = &changes->progress;
	int64_t asked = wall_clock();
	static struct trail trail;
	int err = follow_clock(progress) ?: client_take_trail(changes->client, &trail);

	if (err)
		return err;
	if (trail.cursor != progress->cursor)
		return resume(changes, &trail) ?: 1;
	for (size_t i = 0; !err && i < trail.count; i++)
		err = take_record(changes, &trail.at[i]);
	progress->cursor += trail.count;
	if (trail.count)
		return err ?: 1;
	advance(changes, asked);
	changes->nr_looks = 0;
	return 0;
}

/* Whether a record that has not been read yet may still overtake it. */
static bool is_unsettled(const struct changes *changes, const struct look *look)
{
	return look->parts && changes->progress.recorded.ended <= look->reading.ended + ROUNDING_MS;
}

static uint64_t round_ms(const struct changes *changes)
{
	for (size_t i = 0; i < changes->nr_looks; i++)
		if (is_unsettled(changes, &changes->looks[i]))
			return MAX_UNSETTLED_ROUND_MS;
	return MAX_ROUND_MS;
}

int changes_record(struct changes *changes)
{
	int result = take_some(changes);
	uint64_t start = clock_ms(CLOCK_BOOTTIME);
	bool has_changed = result > 0;

	while (result > 0 && clock_ms(CLOCK_BOOTTIME) < start + round_ms(changes))
		result = take_some(changes);
	/* Looks are not stored, so what is committed must hold without them. */
	for (struct look *look = changes->looks; look < changes->looks + changes->nr_looks; look++)
		if (is_unsettled(changes, look))
			record_gap(changes->db, (struct span){ look->since, look->reading.ended });
	progress_write(changes->db, &changes->progress);
	return result < 0 ? result : has_changed;
}
