/* SPDX-License-Identifier: GPL-2.0 */
/* Changes go to the system log under the program's name, once they are in force. */
#ifndef BLOOMNF_LOG_H
#define BLOOMNF_LOG_H

#include "change/change.h"

/* What users wrote must be quoted first. */
__printf(1, 2) void history(const char *format, ...);
/* A line for each of a few entries, and else a summary. */
void log_change(const struct change *change, const struct plan *plan);

#endif
