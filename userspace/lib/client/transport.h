/* SPDX-License-Identifier: GPL-2.0 */
/* Requests, replies and attributes: what the files in this directory share. */
#ifndef BLOOMNF_TRANSPORT_H
#define BLOOMNF_TRANSPORT_H

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>

#include "lib/client/client.h"

/* The most that put_entry() writes: a nest, an address, a length and a timeout. */
#define ENTRY_SPACE (4 * MNL_ATTR_HDRLEN + 16 + 4 + 8)

/* Called with each message of a reply; the attributes follow a struct genlmsghdr. */
typedef void (*reply_fn)(const struct nlmsghdr *reply, void *arg);

/* Starts a request with room for a name, a policy and @space bytes more. It is
 * valid until the next one is started.
 */
struct nlmsghdr *request_start(struct client *client, uint8_t command, size_t space);
struct nlmsghdr *request_start_list(struct client *client, uint8_t command, const char *list);
/* These send it and wait for the end of the answer. @fn may be NULL. */
int request_do(struct client *client, reply_fn fn, void *arg);
int request_dump(struct client *client, reply_fn fn, void *arg);

void put_list(struct nlmsghdr *request, const char *list);
void put_policy(struct nlmsghdr *request, const struct policy_change *change);
void put_address(struct nlmsghdr *request, uint16_t type, const struct range *range);
void put_entry(struct nlmsghdr *request, uint16_t type, const struct entry *entry);
/* Starts a request with one batch of @entries, from *@next on, and moves *@next. */
struct nlmsghdr *request_start_batch(struct client *client, uint8_t command,
				     const struct entries *entries, size_t *next);

/* Of either width; 0 if it has another. */
uint64_t get_number(const struct nlattr *attr);
void get_string(const struct nlattr *attr, char *text, size_t size);
bool get_address(const struct nlattr *attr, struct range *address);
bool get_entry(const struct nlattr *nest, struct entry *entry);
/* These two ignore attributes that are not theirs. */
void get_policy(const struct nlattr *attr, struct policy *policy);
void get_contents(const struct nlattr *attr, const struct list_visitor *visitor);

/* A reply_fn for a struct change_result, or NULL. */
void take_change_result(const struct nlmsghdr *reply, void *arg);

#endif
