/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping a feed's keys out of sight. Any part of a header, or of a URL but its host, may be one. */
#ifndef BLOOMNF_FEEDS_SECRETS_H
#define BLOOMNF_FEEDS_SECRETS_H

#include "feeds/feed.h"

#define LABEL_SIZE 256

/* What to call a source in messages. */
const char *source_label(const struct feed *feed, const struct source *source,
			 char label[LABEL_SIZE]);
/* For text that may quote the server, which may quote the request. */
char *mask_secrets(const struct feed *feed, char *text);
/* Closes the feed's file to other users if it seems to hold a key, and says so. */
void protect_feed_file(const struct feed *feed);

#endif
