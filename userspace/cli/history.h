/* SPDX-License-Identifier: GPL-2.0 */
/* Changes go to the system log under the program's name, once they are in force. */
#ifndef BLOOMNF_HISTORY_H
#define BLOOMNF_HISTORY_H

#include "lib/client/client.h"

/* What users wrote must be quoted first. */
__printf(1, 2) void history(const char *format, ...);
/* A line for each of a few entries, and else a summary. */
void history_of_add(const char *list, enum bloomnf_action action, const struct entries *entries);
/* Likewise, unless nothing was deleted. @list may be NULL, as for client_del(). */
void history_of_del(const char *list, const struct entries *entries,
		    const struct del_result *result);

#endif
