/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a feed's file, and their values. */
#ifndef BLOOMNF_FEEDS_KEYS_H
#define BLOOMNF_FEEDS_KEYS_H

#include "feeds/feed.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define NAME_RULE "use up to 63 letters, digits and _.- and begin with a letter or a digit"
#define SHORTEST_INTERVAL 300

enum {
	REPEATS = 1,
	AFFECTS = 2, /* the list, so that a change makes the feed due */
	PICKS = 4 | AFFECTS, /* other addresses, so that the new list is unlike the old */
};

struct key {
	const char *name;
	const char *(*set)(struct feed *feed, void *field, char *value);
	size_t field; /* an offset in struct feed */
	unsigned int flags;
};

const struct key *find_key(const char *name);
/* These return NULL, or what is wrong: the rest of a sentence that begins with the key.
 * The first may change @value, and leaves @feed pointing into it.
 */
const char *key_set(const struct key *key, struct feed *feed, char *value);
const char *check_setting(const char *name, const char *value);

#endif
