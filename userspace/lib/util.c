// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/util.h"

#define MESSAGE_SIZE 2048

/* Returns the length of the printable UTF-8 character at @s, or 0. */
static size_t printable_length(const unsigned char *s)
{
	size_t len = s[0] >= 0xf0 ? 4 : s[0] >= 0xe0 ? 3 : 2;

	if (s[0] < 0x80)
		return s[0] >= ' ' && s[0] != 0x7f;
	/* U+0080 to U+009F are control characters too. */
	if (s[0] < 0xc2 || s[0] > 0xf4 || (s[0] == 0xc2 && s[1] < 0xa0))
		return 0;
	for (size_t i = 1; i < len; i++)
		if ((s[i] & 0xc0) != 0x80)
			return 0;
	return len;
}

static __printf(1, 0) void print_message(const char *format, va_list args)
{
	char raw[MESSAGE_SIZE] = "", escaped[4 * MESSAGE_SIZE];
	const unsigned char *in = (unsigned char *)raw;
	char *out = escaped;

	vsnprintf(raw, sizeof(raw), format, args);
	while (*in) {
		size_t len = printable_length(in);

		if (!len)
			out += snprintf(out, sizeof("\\x00"), "\\x%02x", *in++);
		while (len--)
			*out++ = (char)*in++;
	}
	*out = '\0';
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, escaped);
}

void notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_message(format, args);
	va_end(args);
}

int fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_message(format, args);
	va_end(args);
	return -1;
}

static void *must_have(void *memory)
{
	if (!memory) {
		notice("out of memory; free some, or use a smaller list");
		exit(STATUS_ERROR);
	}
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
