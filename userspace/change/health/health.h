/* SPDX-License-Identifier: GPL-2.0 */
/* What is in force, and what needs attention. Finding that out changes and prints nothing. */
#ifndef BLOOMNF_HEALTH_H
#define BLOOMNF_HEALTH_H

#include "lib/client/client.h"

#define VERSION_SIZE 64

/* The gravest first. */
enum subject {
	SUBJECT_MODULE,
	SUBJECT_LISTS,
	SUBJECT_CONFIRM,
	SUBJECT_SERVICE,
	SUBJECT_STATE,
	SUBJECT_MEMORY,
	SUBJECT_ATTACHMENT,
	SUBJECT_FEED,
	SUBJECT_HISTORY,
	NR_SUBJECTS
};

/* Its texts may hold any bytes. */
struct problem {
	char *name; /* of the list, feed, unit or interface; or "" */
	char *message;
	char *advice; /* a command for root's shell */
};

struct problems {
	struct problem *at;
	size_t count;
};

struct feed_health {
	char name[LIST_NAME_SIZE], list[LIST_NAME_SIZE], state[LIST_NAME_SIZE];
	uint64_t entries;
	int64_t last_success; /* seconds since 1970, or 0 */
};

struct health {
	struct problems problems[NR_SUBJECTS];
	/* The service and the feeds know only the host's network namespace. */
	bool is_host;
	bool has_module;

	/* Without the module, the rest is zero. */
	char version[VERSION_SIZE];
	uint64_t memory_cap;
	struct stats stats;
	struct lists lists;
	struct attachments attachments;
	bool at_xdp[BLOOMNF_MAX_ATTACHMENTS];
	struct {
		bool known;
		size_t enabled, ok, spared_ranges;
		struct feed_health *at; /* those that are enabled */
	} feeds;
};

/* Returns 0, or less after saying what went wrong or leaving that in library_error. The caller
 * frees @health, after a failure too.
 */
int health_examine(struct health *health);
void health_free(struct health *health);

size_t count_problems(const struct health *health);
const char *subject_name(enum subject subject);
/* The key "problems". */
void json_problems(const struct health *health);

#endif
