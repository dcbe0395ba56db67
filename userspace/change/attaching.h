/* SPDX-License-Identifier: GPL-2.0 */
/* Attaching and detaching: the module's ingress hook, and our XDP program in front of it. */
#ifndef BLOOMNF_ATTACHING_H
#define BLOOMNF_ATTACHING_H

#include "lib/client/client.h"

struct attaching {
	bool force, dry_run;
	bool changed; /* is set if there is, or would be, a difference */
};

/* These say what came of it. They return 0, or less after saying what went wrong or leaving that
 * in library_error.
 */

/* Under the guard. If XDP is asked for and not to be had, that is a failure. */
int attach_interface(struct client *client, const struct attachment *wanted, struct attaching *how);
/* Puts XDP programs where they belong, as interfaces come, go and are renamed. @only may be NULL. */
int renew_attachments(struct client *client, const char *only, struct attaching *how);
int detach_interface(struct client *client, const char *interface, struct attaching *how);
int replace_attachments(struct client *client, const struct attachments *wanted,
			struct attaching *how);

#endif
