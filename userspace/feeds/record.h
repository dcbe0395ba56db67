/* SPDX-License-Identifier: GPL-2.0 */
/* Which feed may fill a list, and what a feed last put into it. A record outlives the feed's file:
 * it is how status and sync tell a list that a feed left behind from anybody else's.
 */
#ifndef BLOOMNF_FEEDS_RECORD_H
#define BLOOMNF_FEEDS_RECORD_H

#include "feeds/feed.h"
#include "lib/client/client.h"

#define OWNER_SUFFIX ".owner"
#define RECORD_SUFFIX ".loaded"

struct record {
	char feed[LIST_NAME_SIZE];
	bool created; /* the list was not there before */
	uint64_t selection; /* the feed's digest */
};

/* These return 0 or a negative errno. @set may be NULL; the caller frees it. */
int record_read(const char *list, struct record *record, struct addrset *set);
int record_write(const char *list, const struct record *record, const struct addrset *set);
/* With the claim. */
void record_remove(const char *list);
/* Adds a range for each line, or returns -EBADMSG. @set is left to be normalised. */
int read_ranges(FILE *in, struct addrset *set);

/* Two feeds for one list would replace each other's addresses in turn. The one that came first
 * keeps it, for as long as it is enabled and names that list. These return 0, or -1 with @error.
 */
int check_list_is_own(const struct feed *feed, struct error *error);
/* Needs LOCK_CHANGES. */
int claim_list(const struct feed *feed, struct error *error);
bool read_owner(const char *list, char feed[LIST_NAME_SIZE]);

/* Whether the feed is enabled, with a sound file. If so, gives the list that it names. */
bool find_list_of(const char *name, char list[LIST_NAME_SIZE]);
/* Whether the feed of @record has gone, or moved to another list, and no other has come. */
bool is_abandoned(const char *list, const struct record *record);
/* Returns 1 if the module has @list with nothing loaded but what a feed gave it; 0; or an error. */
int is_still_the_feeds(struct client *client, const char *list, struct list_info *info);

#endif
