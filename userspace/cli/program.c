// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "cli/utf8.h"

struct error library_error;

void notice(const char *format, ...)
{
	char raw[ERROR_SIZE] = "", escaped[QUOTED_SIZE(ERROR_SIZE)];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);

	fprintf(stderr, "%s: %s\n", program_invocation_short_name, utf8_escape(raw, escaped));
}

void report_error(void)
{
	if (library_error.message[0])
		notice("%s", library_error.message);
	library_error.message[0] = '\0';
}

void or_exit(int err)
{
	if (!err)
		return;
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, OUT_OF_MEMORY);
	exit(STATUS_ERROR);
}

static void *must_have(void *memory)
{
	or_exit(memory ? 0 : -ENOMEM);
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return must_have(calloc(count ? count : 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return must_have(reallocarray(old, count ? count : 1, size));
}
