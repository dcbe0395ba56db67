// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "cli/utf8.h"

struct error library_error;
bool prints_json;

/* The result is good until the next call. */
static __printf(1, 0) const char *format_line(const char *format, va_list args)
{
	static char escaped[QUOTED_SIZE(ERROR_SIZE)];
	char raw[ERROR_SIZE] = "";

	vsnprintf(raw, sizeof(raw), format, args);
	return utf8_escape(raw, escaped);
}

void notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, format_line(format, args));
	va_end(args);
}

void print_line(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!prints_json)
		printf("%s\n", format_line(format, args));
	va_end(args);
}

void report_error(void)
{
	if (library_error.message[0])
		notice("%s", library_error.message);
	library_error.message[0] = '\0';
}

int exit_status(int result)
{
	report_error();
	if (fflush(stdout))
		result = fail("cannot write to standard output: %s", strerror(errno));
	else if (ferror(stdout))
		result = fail("cannot write to standard output");
	return result < 0 ? STATUS_ERROR : result;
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
