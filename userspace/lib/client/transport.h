/* SPDX-License-Identifier: GPL-2.0 */
/* Sending a request, and receiving its answer. */
#ifndef BLOOMNF_TRANSPORT_H
#define BLOOMNF_TRANSPORT_H

#include <linux/genetlink.h>

#include "lib/client/attributes.h"

/* An attribute's length has 16 bits. This is a multiple of both sizes of range. */
#define CHUNK_BYTES (65536 - 32)

/* Called with each message of a reply; the attributes follow a struct genlmsghdr. */
typedef int (*reply_fn)(const struct nlmsghdr *reply, void *arg);

struct error *client_error(struct client *client);

/* Starts a request with room for a name, a policy and CHUNK_BYTES more. It is
 * valid until the next one is started.
 */
struct nlmsghdr *request_start(struct client *client, uint8_t command);
struct nlmsghdr *request_start_list(struct client *client, uint8_t command, const char *list);
/* With one batch of @entries, from *@next on, and moves *@next. NULL is -ENOMEM. */
struct nlmsghdr *request_start_batch(struct client *client, uint8_t command,
				     const struct entries *entries, size_t *next, bool detailed);
/* These send it and wait for the end of the answer. @fn may be NULL. */
int request_do(struct client *client, reply_fn fn, void *arg);
int request_dump(struct client *client, reply_fn fn, void *arg);

/* These may make a request, so they come before the start of another. The first returns 1 or 0,
 * or an error. The others refuse what a module from before an upgrade cannot do.
 */
int module_accepts(struct client *client, uint16_t attribute);
int fit_policy(struct client *client, const struct bloomnf_policy_change *wanted,
	       struct bloomnf_policy_change *fitted);
int require_attribute(struct client *client, uint16_t attribute, const char *feature);
/* Returns 1 if the entries are to be sent in detail, 0 if not, or an error. */
int fit_entries(struct client *client, const struct entries *entries);

#endif
