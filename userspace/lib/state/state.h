/* SPDX-License-Identifier: GPL-2.0 */
/* All lists at one moment, and their saved form, which docs/state-format.md describes.
 * Nothing in this directory needs the module.
 */
#ifndef BLOOMNF_STATE_H
#define BLOOMNF_STATE_H

#include <stdio.h>

#include "lib/attachment.h"
#include "lib/error.h"
#include "lib/list.h"

#define STATE_MAGIC "bloomnf-state"
#define STATE_VERSION 3
#define UNKNOWN_BOOT "unknown"
/* Far beyond any clock, and small enough to add two. */
#define MAX_CLOCK_MS (1ULL << 62)

struct moment {
	uint64_t wall_ms, boot_ms;
	char boot_id[40];
};

struct saved_list {
	struct list_info info;
	struct contents contents;
	size_t nr_changes; /* the last added entries, which may supersede others; see apply.c */
};

/* A zeroed one is empty. Ages and timeouts are as they were when it was @saved. */
struct state {
	struct moment saved;
	uint32_t fp_target_ppm;
	struct attachments attachments;
	struct saved_list *lists;
	size_t nr_lists;
	uint64_t lag_ms; /* how much earlier than @saved the timeouts count from; see apply.c */
};

/* Appends an empty drop list. Returns NULL, or a pointer that is good until the next one is. */
struct saved_list *state_add_list(struct state *state, const char *name);
/* Returns NULL if there is none. */
struct saved_list *state_find_list(const struct state *state, const char *name);
void state_free(struct state *state);

/* Messages call the file @name. The caller frees @state, after a failure too. */
int state_read(FILE *in, const char *name, struct state *state, struct error *error);
/* Likewise for a record of the journal, which may leave out what has not changed. */
int state_read_record(FILE *in, const char *name, struct state *record, struct error *error);
/* Reads no further than the moment of saving. Returns whether there is one. */
bool state_read_moment(FILE *in, struct moment *saved);

/* Any number of the first, and then the second. They return 0 or -ENOMEM. The caller still
 * frees @record.
 */
int state_apply(struct state *state, struct state *record);
int state_settle(struct state *state);

/* Writing, a line at a time and in this order. The caller looks for errors on @out. */
void state_write_header(FILE *out, const struct moment *saved, uint32_t fp_target_ppm);
void state_write_attachments(FILE *out, const struct attachments *attachments);
void state_write_list(FILE *out, const struct list_info *list);
void state_write_loaded(FILE *out, const struct range *range);
void state_write_added(FILE *out, const struct entry *entry);
void state_write_end(FILE *out);

struct moment moment_now(void);
/* Within one boot, by the boot clock. Else by the wall clock, but at least as long as this boot
 * has lasted, so that a clock that went back lengthens no timeout.
 */
uint64_t ms_between(const struct moment *then, const struct moment *now);
/* Ages @list by @ms, dropping the entries that expire. Returns their number. */
size_t saved_list_age(struct saved_list *list, uint64_t ms);

#endif
