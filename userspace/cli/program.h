/* SPDX-License-Identifier: GPL-2.0 */
/* What every program here does with messages, errors and memory. */
#ifndef BLOOMNF_PROGRAM_H
#define BLOOMNF_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/error.h"

enum { STATUS_DONE, STATUS_NO, STATUS_ERROR };

/* One line on standard error after the program's name, control characters escaped. */
__printf(1, 2) void notice(const char *format, ...);
/* The same, and returns -1. */
#define fail(...) (notice(__VA_ARGS__), -1)

/* For --json, which has standard output to itself. */
extern bool prints_json;
/* One line on standard output, escaped likewise, unless that is kept for JSON. */
__printf(1, 2) void print_line(const char *format, ...);

/* The program gives this to the library. report_error() prints it once, if it is set. */
extern struct error library_error;
void report_error(void);
/* Does that, checks standard output, and turns a command's @result into the exit status. */
int exit_status(int result);

/* These exit with STATUS_ERROR when memory runs out. @err is 0 or -ENOMEM. */
void or_exit(int err);
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);

#endif
