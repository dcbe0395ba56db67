/* SPDX-License-Identifier: GPL-2.0 */
/* Attaching and detaching: the module's ingress hook, and our XDP program in front of it. */
#ifndef BLOOMNF_ATTACHING_H
#define BLOOMNF_ATTACHING_H

#include "lib/client/client.h"

/* These return 0, or less after saying what went wrong or leaving that in library_error. */

/* Says what came of it. If XDP is asked for and not to be had, @insist makes that a failure. */
int attach_interface(struct client *client, const struct attachment *wanted, bool insist);
/* Only the module's part. */
int detach_interface(struct client *client, const char *interface);
int remove_program(const char *interface);
/* From the interfaces that are not @wanted, having been renamed or moved since they got one. */
int remove_other_programs(const struct attachments *wanted);
/* Whether that has anything to do. It may, if the interfaces cannot be listed. */
bool has_other_programs(const struct attachments *wanted);
int replace_attachments(struct client *client, const struct attachments *wanted);

#endif
