/* SPDX-License-Identifier: GPL-2.0 */
/* Replacing a file so that a crash leaves either the old one or the new, and little else. */
#ifndef BLOOMNF_REPLACE_H
#define BLOOMNF_REPLACE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct replacement {
	FILE *out;
	bool in_place; /* it is a device, a pipe or a descriptor */

	/* Private */
	char target[PATH_MAX], lock_name[PATH_MAX], new_name[PATH_MAX];
	int lock;
	bool is_unnamed;
};

/* Waits for other replacements of @path, so that the last to begin is the one that stays. After
 * a success, the caller writes to @file->out and calls one of the next two.
 */
int replacement_begin(struct replacement *file, const char *path);
int replacement_commit(struct replacement *file);
void replacement_abort(struct replacement *file);

/* Returns a descriptor that has the file's lock, or a negative errno. The holder may remove or
 * replace the file: whoever has waited for it then opens the name again.
 */
int open_locked(const char *name, int flags);
/* Makes the name @target last. Best effort: some file systems cannot do this. */
void sync_directory(const char *target);
/* Returns 0, or the negative errno of this or an earlier write. */
int flush_stream(FILE *out);

#endif
