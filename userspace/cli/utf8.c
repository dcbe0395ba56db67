// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "cli/utf8.h"

size_t utf8_decode(const char *text, size_t len, wchar_t *code)
{
	char *in = (char *)text, *out = (char *)code;
	size_t room = sizeof(*code);
	static iconv_t decoder;

	*code = (unsigned char)*text;
	if (*code < 0x80)
		return 1;
	if (!decoder)
		decoder = iconv_open("WCHAR_T", "UTF-8");
	if ((intptr_t)decoder == -1)
		err(2, "iconv");
	len = len < 4 ? len : 4;
	iconv(decoder, &in, &len, &out, &room);
	/* iconv also takes numbers beyond Unicode. */
	return *code <= 0x10ffff ? in - text : 0;
}

bool utf8_is_control(wchar_t code)
{
	return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* Puts a backslash before each of @special. Returns the end. */
static char *escape(const char *text, const char *special, char *out)
{
	while (*text) {
		wchar_t code;
		size_t len = utf8_decode(text, strnlen(text, 4), &code);

		if (!len || utf8_is_control(code)) {
			out += snprintf(out, sizeof("\\x00"), "\\x%02x", (unsigned char)*text++);
			continue;
		}
		if (strchr(special, *text))
			*out++ = '\\';
		out = mempcpy(out, text, len);
		text += len;
	}
	return out;
}

const char *utf8_escape(const char *text, char *out)
{
	*escape(text, "", out) = '\0';
	return out;
}

const char *utf8_quote(const char *text, char *out)
{
	*out = '"';
	stpcpy(escape(text, "\"\\", out + 1), "\"");
	return out;
}
