// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "cli/utf8.h"
#include "import/lex/fold.h"
#include "lib/util.h"

#define KEEP (-1)
#define DROP 0

static const struct {
	uint16_t first, last;
	char ascii;
} lookalikes[] = {
	{ 0x000b, 0x000c, ' ' }, /* vertical tab, form feed */
	{ 0x001a, 0x001a, ' ' }, /* the end of a DOS file */
	{ 0x0091, 0x0095, ' ' }, /* Windows-1252 quotes and bullet */
	{ 0x0096, 0x0097, '-' }, /* Windows-1252 dashes */
	{ 0x00a0, 0x00a0, ' ' }, /* no-break space */
	{ 0x00ab, 0x00ab, ' ' }, /* guillemets */
	{ 0x00bb, 0x00bb, ' ' },
	{ 0x00ad, 0x00ad, DROP }, /* soft hyphen */
	{ 0x2000, 0x200a, ' ' }, /* spaces */
	{ 0x200b, 0x200f, DROP }, /* zero-width marks */
	{ 0x2010, 0x2015, '-' }, /* dashes */
	{ 0x2018, 0x2022, ' ' }, /* quotes, bullet */
	{ 0x2028, 0x202f, ' ' }, /* separators, directions, narrow space */
	{ 0x2060, 0x2069, DROP }, /* word joiner, isolates */
	{ 0x2212, 0x2212, '-' }, /* minus */
	{ 0x3000, 0x3002, ' ' }, /* ideographic space, comma and full stop */
	{ 0xfeff, 0xfeff, ' ' }, /* byte-order mark, where files were joined */
	{ 0xff03, 0xff03, '#' },
	{ 0xff08, 0xff09, ' ' }, /* full-width parentheses, comma and semicolon */
	{ 0xff0c, 0xff0c, ' ' },
	{ 0xff1b, 0xff1b, ' ' },
};

static const struct {
	const char *spelling;
	char ascii;
} defanged[] = {
	{ "[.]", '.' },	  { "(.)", '.' }, { "{.}", '.' }, { "[dot]", '.' },
	{ "(dot)", '.' }, { "[:]", ':' }, { "[/]", '/' },
};

/* Returns what replaces the first @len bytes of @text. */
static int replacement(struct span text, size_t *len)
{
	wchar_t code;

	for (size_t i = 0; i < ARRAY_SIZE(defanged); i++) {
		if (span_starts(text, defanged[i].spelling)) {
			*len = span_len(span_of(defanged[i].spelling));
			return defanged[i].ascii;
		}
	}
	/* A byte that is not UTF-8 stands for itself, as in Windows-1252. */
	*len = utf8_decode(text.p, span_len(text), &code) ?: 1;
	/* Full-width '-', '.', '/', digits and ':' */
	if (code >= 0xff0d && code <= 0xff1a)
		return (int)code - 0xff0d + '-';
	for (size_t i = 0; i < ARRAY_SIZE(lookalikes); i++)
		if (code >= lookalikes[i].first && code <= lookalikes[i].last)
			return lookalikes[i].ascii;
	return KEEP;
}

struct span fold(char *text, size_t len)
{
	struct span in = { text, text + len };
	char *out = text;

	while (in.p < in.end) {
		size_t taken = 1;
		int ascii = may_fold(*in.p) ? replacement(in, &taken) : KEEP;

		for (size_t i = 0; ascii == KEEP && i < taken; i++)
			*out++ = in.p[i];
		if (ascii > DROP)
			*out++ = (char)ascii;
		in.p += taken;
	}
	return (struct span){ text, out };
}
