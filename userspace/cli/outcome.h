/* SPDX-License-Identifier: GPL-2.0 */
/* How a command that changes something says what came of it. */
#ifndef BLOOMNF_OUTCOME_H
#define BLOOMNF_OUTCOME_H

#include "bloomnfctl/options.h"

/* Prints to standard output, unless that is kept for JSON. */
__printf(1, 2) void print_outcome(const char *format, ...);
void keep_output_for_json(void);

/* With --json, an object that has only "changed". */
void json_changed(const struct options *options, bool changed);

#endif
