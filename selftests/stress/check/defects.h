/* SPDX-License-Identifier: GPL-2.0 */
/* Random requests that would change something, but for one defect. */
#ifndef DEFECTS_H
#define DEFECTS_H

#include "ops.h"

/* The module has this list, which holds these sources, and none called ABSENT_LIST. */
#define PRESENT_LIST "feed"
#define ABSENT_LIST "absent"
#define LISTED NET(10)
#define NR_LISTED 100

/**
 * struct defect - a kind of bad request
 * @name: for the failure message
 * @build: leaves one in the link, after any good requests that lead up to it
 * @weight: how often, which is less for those that cost a staged load
 * @error: the errno of the refusal, or 0 for any
 * @words: in its reason
 */
struct defect {
	const char *name;
	void (*build)(struct link *link);
	unsigned int weight;
	int error;
	const char *words;
};

#define DEFECT(build, weight, error, words)         \
	{                                           \
#build, build, weight, error, words \
	}

/* Each table ends with an empty element. */
extern const struct defect attribute_defects[], load_defects[];

/* A request without a defect. */
void build_sound_request(struct link *link);
void put_random_bytes(struct nlmsghdr *message, uint16_t type, size_t length);

#endif
