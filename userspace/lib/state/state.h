/* SPDX-License-Identifier: GPL-2.0 */
/* All lists at one moment, and their saved form, which docs/usage.md describes.
 * Nothing in this directory needs the module.
 */
#ifndef BLOOMNF_STATE_H
#define BLOOMNF_STATE_H

#include <stdio.h>

#include "lib/attachment.h"
#include "lib/error.h"
#include "lib/list.h"

#define STATE_MAGIC "bloomnf-state"
/* Version 1 has only basic policies, no attachments, and of an entry only its prefix and timeout.
 * It is written where it will do, for older tools.
 */
#define STATE_VERSION 2
#define UNKNOWN_BOOT "unknown"

struct moment {
	uint64_t wall_ms, boot_ms;
	char boot_id[40];
};

struct saved_list {
	char name[LIST_NAME_SIZE];
	struct bloomnf_policy policy;
	uint64_t age_ms; /* or NEVER_LOADED */
	struct contents contents;
};

/* A zeroed one is empty. Ages and timeouts are as they were when it was @saved. */
struct state {
	struct moment saved;
	uint32_t fp_target_ppm;
	struct attachments attachments;
	struct saved_list *lists;
	size_t nr_lists;
};

/* Appends an empty drop list. Returns NULL, or a pointer that is good until the next one is. */
struct saved_list *state_add_list(struct state *state, const char *name);
void state_free(struct state *state);

/* Messages call the file @name. The caller frees @state, after a failure too. */
int state_read(FILE *in, const char *name, struct state *state, struct error *error);

/* Writing, a line at a time and in this order. The caller looks for errors on @out. */
void state_write_header(FILE *out, unsigned int version, const struct moment *saved,
			uint32_t fp_target_ppm);
void state_write_attachments(FILE *out, const struct attachments *attachments);
void state_write_list(FILE *out, const char *name, const struct bloomnf_policy *policy,
		      uint64_t age_ms);
void state_write_loaded(FILE *out, const struct range *range);
void state_write_added(FILE *out, const struct entry *entry);
void state_write_end(FILE *out);

static inline unsigned int state_version_for(const struct bloomnf_policy *policy)
{
	return policy_is_basic(policy) ? 1 : 2;
}

struct moment moment_now(void);
/* Within one boot, by the boot clock. Else by the wall clock, but at least as long as this boot
 * has lasted, so that a clock that went back lengthens no timeout.
 */
uint64_t ms_between(const struct moment *then, const struct moment *now);
/* Ages @list by @ms, dropping the entries that expire. Returns their number. */
size_t saved_list_age(struct saved_list *list, uint64_t ms);

#endif
