/* SPDX-License-Identifier: GPL-2.0 */
/* A socket to the family. Unlike bloomnfctl's client it sends anything, and explains nothing. */
#ifndef LINK_H
#define LINK_H

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>

#include "../../../kmod/uapi/bloomnf.h"
#include "check.h"

/**
 * struct link - for one thread
 * @request: the message being built
 * @before_send: if set, runs just before each sendto()
 * @after_send: and this just after
 * @reason: the extended ACK of the last refusal
 * @dumping: the last request was a dump that has not ended
 * @interrupted: that dump had NLM_F_DUMP_INTR
 * @has_groups: the family offers multicast
 */
struct link {
	int fd;
	uint16_t family;
	struct nlmsghdr *request;
	void *replies;
	void (*before_send)(void);
	void (*after_send)(void);
	char reason[128];
	bool dumping;
	bool interrupted;
	bool has_groups;
};

/* Is given each attribute of each reply. */
typedef void attr_fn(const struct nlattr *attr, void *arg);

/* In the caller's namespace. The first returns NULL if the module is missing. */
struct link *link_try_open(void);
struct link *link_open(void);
/* In a namespace that ends when the link is closed. */
struct link *link_in_new_namespace(void);
void link_close(struct link *link);

struct nlmsghdr *request(struct link *link, uint8_t command);
struct nlmsghdr *request_for(struct link *link, uint8_t command, const char *list);

/* These return 0 or a negative errno. @fn may be NULL. */
int send_request(struct link *link);
/* One datagram, which is a part of a dump or a whole answer. */
int receive(struct link *link, attr_fn *fn, void *arg);
int exchange(struct link *link, attr_fn *fn, void *arg);

#define ACCEPTED(link, result) assert_answer(link, result, 0, "", __FILE__, __LINE__)
#define REFUSED(link, result, error, words) \
	assert_answer(link, result, -(error), words, __FILE__, __LINE__)
void assert_answer(const struct link *link, int result, int expected, const char *words,
		   const char *file, int line);

#endif
