/* SPDX-License-Identifier: GPL-2.0 */
/* Feeds that come ready: the catalogue's files, and templates for countries and AS numbers. */
#ifndef BLOOMNF_FEEDS_CATALOGUE_H
#define BLOOMNF_FEEDS_CATALOGUE_H

#include "feeds/feed.h"

struct template
{
	const char *name;
	const char *usage, *example; /* of what follows the colon */
	/* Returns a code as its URL has it, for free(); or NULL. */
	char *(*normalise)(const char *code);
	const char *rule;
	bool is_one_feed; /* for all codes; else each gets its own */
};

extern const struct template templates[3];

/* A feed that the command line names. */
struct choice {
	const struct template *template; /* or NULL */
	struct strings codes;
};

/* "country:cn,ru" stands for the feeds country-cn and country-ru. */
struct choices {
	struct strings names;
	struct choice *at; /* one for each name */
};

/* Returns 0, or -1 after saying what is wrong. A feed that is named again is passed over. */
int choices_add(struct choices *choices, const char *word);
void choices_free(struct choices *choices);

struct path catalogue_path(const char *name);
/* Also gives the publisher's least interval, or 0. */
bool catalogue_has_url(const char *url, uint64_t *min_interval);
/* The text of the feed's file, for free(); or NULL with errno. */
char *catalogue_text(const char *name, const struct choice *choice);

#endif
