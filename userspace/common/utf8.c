// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <iconv.h>
#include <stdint.h>

#include "common/utf8.h"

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
	return in - text;
}
