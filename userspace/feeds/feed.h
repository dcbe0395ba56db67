/* SPDX-License-Identifier: GPL-2.0 */
/* A feed's file. It is data: nothing in it is expanded or run, and no error repeats a value. */
#ifndef BLOOMNF_FEEDS_FEED_H
#define BLOOMNF_FEEDS_FEED_H

#include "feeds/files.h"
#include "feeds/url.h"
#include "lib/error.h"
#include "lib/list.h"

#define FEED_FILE FEEDS_DIR "/%s.feed"
#define DISABLED_FILE FEED_FILE ".disabled"
#define MAX_MIN_INTERVAL (7 * 86400)

enum source_kind { SOURCE_URL, SOURCE_FILE, SOURCE_NAME };

struct source {
	enum source_kind kind;
	const char *text;
	struct url url; /* if it is one */
	uint64_t id; /* covers the headers too */
};

struct feed {
	char name[LIST_NAME_SIZE], list[LIST_NAME_SIZE];
	struct source *sources;
	size_t nr_sources, nr_urls;
	struct strings headers, sets, where;
	const char *format, *column;
	bool ignore_conditions, strict, allow_empty, skip_private, invert;
	bool has_default_action;
	bool omits[NR_FAMILIES];
	struct bloomnf_policy_change policy; /* all of it, so that removing a line takes effect */
	uint64_t interval, min_interval; /* in seconds */
	uint64_t max_size;
	const char *version, *description, *terms, *credit;
	bool non_commercial;
	bool is_unreadable_to_others;

	/* Digests: of the requests, of what picks the addresses, and of all that affects the list. */
	uint64_t requests, selection, settings;

	char *text; /* which the strings above point into */
};

/* These return 0, or -1 with @error. The caller frees @feed either way. */
int feed_read(struct feed *feed, const char *name, const char *path, struct error *error);
/* @path is for messages. */
int feed_parse(struct feed *feed, const char *name, const char *path, const char *text,
	       struct error *error);
void feed_free(struct feed *feed);

int check_name(const char *name, struct error *error);
/* Finds the key and the value of a line, in place. Both are NULL for a comment. */
bool split_setting(char *line, char **key, char **value);

#endif
