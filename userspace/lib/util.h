/* SPDX-License-Identifier: GPL-2.0 */
/* Messages and memory, for every program here. */
#ifndef BLOOMNF_UTIL_H
#define BLOOMNF_UTIL_H

#include <stddef.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define __printf(string, first) __attribute__((format(printf, string, first)))

enum { STATUS_DONE, STATUS_NO, STATUS_ERROR };

/* One line on standard error after the program's name, control characters escaped. */
__printf(1, 2) void notice(const char *format, ...);
/* The same, and returns -1. */
__printf(1, 2) int fail(const char *format, ...);

/* These exit with STATUS_ERROR when memory runs out. */
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);

#endif
