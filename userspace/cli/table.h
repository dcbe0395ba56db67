/* SPDX-License-Identifier: GPL-2.0 */
/* A table on standard output, one at a time. Its cells are escaped, and never cut. */
#ifndef BLOOMNF_TABLE_H
#define BLOOMNF_TABLE_H

#include "lib/util.h"

/* @headings have '|' between them. One that begins with '>' is aligned to the right. */
void table_begin(const char *headings);
void table_hide(const char *headings);
/* Fills the next cell: from left to right, hidden ones too, and then in a new row. */
__printf(1, 2) void table_cell(const char *format, ...);
/* Adds to the cell that was filled last. */
__printf(1, 2) void table_append(const char *format, ...);
void table_end(void);

#endif
