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

/* Starts a request with room for a name, a policy and CHUNK_BYTES more. It is
 * valid until the next one is started.
 */
struct nlmsghdr *request_start(struct client *client, uint8_t command);
struct nlmsghdr *request_start_list(struct client *client, uint8_t command, const char *list);
/* For what the service needs while it holds the lists frozen. */
struct nlmsghdr *request_start_for_service(struct client *client, uint8_t command);
/* With one batch of @entries, from *@next on, and moves *@next. NULL is -ENOMEM. */
struct nlmsghdr *request_start_batch(struct client *client, uint8_t command,
				     const struct entries *entries, size_t *next);
/* These send it and wait for the end of the answer. @fn may be NULL. */
int request_do(struct client *client, reply_fn fn, void *arg);
int request_dump(struct client *client, reply_fn fn, void *arg);
/* Likewise in two steps, on a socket of the dump's own. */
int request_begin_dump(struct client *client, struct dump *dump);
int request_read_dump(struct client *client, const struct dump *dump, reply_fn fn, void *arg);

/* Of more entries than one request holds, stages all but the last request's, and moves *@next
 * past them. *@load_id is 0 if that was not needed.
 */
int stage_excess(struct client *client, const struct entries *entries, size_t *next,
		 uint32_t *load_id);

#endif
