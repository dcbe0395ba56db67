/* SPDX-License-Identifier: GPL-2.0 */
/* Well-formed requests, and what they show of the module's state. */
#ifndef OPS_H
#define OPS_H

#include "link.h"
#include "sources.h"

#define KEEP_ACTION (-1)
#define FOREVER 0

/* A list's loaded part. The runs ascend, and an empty one ends them. */
struct feed {
	const char *list;
	int action;
	struct run runs[8];
	bool ipv4_only;
};

void put_u64(struct nlmsghdr *message, uint16_t type, uint64_t value);
void put_action(struct nlmsghdr *message, int action);
void put_prefix(struct nlmsghdr *message, struct address address, uint32_t length,
		uint64_t timeout_ms);
/* In both families, the 2^@bits numbers from @number on. */
void put_entries(struct nlmsghdr *message, uint32_t number, unsigned int bits, uint64_t timeout_ms);
/* For the packets of sources.h, with a window of an hour. */
void put_rule(struct nlmsghdr *message, uint32_t limit, uint32_t timeout_s);
struct nlmsghdr *request_load(struct link *link, uint8_t command, uint32_t id);

/* These return 0 or a negative errno. */
int add(struct link *link, const char *list, uint32_t number, unsigned int bits,
	uint64_t timeout_ms);
int del(struct link *link, const char *list, uint32_t number, unsigned int bits);
int set_action(struct link *link, const char *list, int action);
int flush(struct link *link, const char *list);
int destroy(struct link *link, const char *list);
int rebuild(struct link *link, uint32_t target_ppm);
int watch(struct link *link, unsigned int *samples);

/* A load: all of it, up to the commit, or step by step. */
int load(struct link *link, const struct feed *feed);
int stage(struct link *link, const struct feed *feed, uint32_t *id);
int load_begin(struct link *link, const struct feed *feed, uint32_t *id);
int load_data(struct link *link, const struct feed *feed, uint32_t id);
int load_end(struct link *link, uint8_t command, uint32_t id);
int restore(struct link *link, const uint32_t *ids, unsigned int count);

/* state.c. These fail the case if the module refuses. */
#define STAT(link, name) statistic(link, BLOOMNF_A_STATS_##name)
uint64_t statistic(struct link *link, uint16_t type);
bool is_blocked(struct link *link, struct address address);

/* A hash of a list's contents, or 0 if the dump was interrupted. */
uint64_t list_digest(struct link *link, const char *list);
/* A hash of the target, and of every list's name, policy and contents. */
uint64_t digest(struct link *link);

void set_memory_cap(unsigned int megabytes);
/* Stages a load that takes all memory under the cap but @spare_bytes. */
uint32_t hog_memory(struct link *link, uint32_t spare_bytes);
/* A figure that changes if the cap is charged with a single entry more or less. */
uint64_t room_under_cap(void);

#endif
