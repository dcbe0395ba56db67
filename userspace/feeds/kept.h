/* SPDX-License-Identifier: GPL-2.0 */
/* The documents that a feed's list was last made of, as they came, each dated by its mtime. */
#ifndef BLOOMNF_FEEDS_KEPT_H
#define BLOOMNF_FEEDS_KEPT_H

#include "feeds/job.h"

#define KEPT_DIR STATE_DIR "/%s.kept"

/* Returns whether there is one. If so, it replaces @document. */
bool kept_open(const struct feed *feed, const struct source *source, struct document *document);
/* Keeps the job's documents, and no others. Returns 0 or a negative errno. */
int kept_replace(const struct job *job);
void kept_remove(const char *name);

#endif
