// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/lex/fold.h"
#include "lib/util.h"

/* Each row stands for the spellings from @first to @last. UTF-8 sorts as its characters do. */
static const struct {
	const char *first, *last, *ascii;
} spellings[] = {
	{ "[.]", "[.]", "." },
	{ "(.)", "(.)", "." },
	{ "{.}", "{.}", "." },
	{ "[dot]", "[dot]", "." },
	{ "(dot)", "(dot)", "." },
	{ "[:]", "[:]", ":" },
	{ "[/]", "[/]", "/" },
	{ "\v", "\f", " " },
	{ "\x1a", "\x1a", " " }, /* the end of a DOS file */
	{ "\u00a0", "\u00a0", " " }, /* no-break space */
	{ "\u00ab", "\u00ab", " " }, /* guillemets */
	{ "\u00bb", "\u00bb", " " },
	{ "\u00ad", "\u00ad", "" }, /* soft hyphen */
	{ "\u2000", "\u200a", " " }, /* spaces */
	{ "\u200b", "\u200f", "" }, /* zero-width marks */
	{ "\u2010", "\u2015", "-" }, /* dashes */
	{ "\u2018", "\u2022", " " }, /* quotes, bullet */
	{ "\u2028", "\u2029", " " }, /* separators */
	{ "\xe2\x80\xaa", "\xe2\x80\xaf", " " }, /* directions, narrow space */
	{ "\u2060", "\xe2\x81\xa9", "" }, /* word joiner, isolates */
	{ "\u2212", "\u2212", "-" }, /* minus */
	{ "\u2502", "\u2503", "|" }, /* box drawing */
	{ "\u2500", "\u257f", "-" },
	{ "\u3000", "\u3002", " " }, /* ideographic space, comma and full stop */
	{ "\ufeff", "\ufeff", " " }, /* byte-order mark, where files were joined */
	{ "\uff03", "\uff03", "#" },
	{ "\uff08", "\uff09", " " }, /* full-width parentheses, comma and semicolon */
	{ "\uff0c", "\uff0c", " " },
	{ "\uff1b", "\uff1b", " " },
	{ "\uff0d", "\uff1a", "-./0123456789:" },
};

/* Takes a spelling off @in, if it begins with one, and writes what that stands for. */
static bool replace(struct span *in, char **out)
{
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		const char *first = spellings[i].first, *ascii = spellings[i].ascii;
		size_t len = strlen(first);

		if (span_len(*in) < len || memcmp(in->p, first, len) < 0 ||
		    memcmp(in->p, spellings[i].last, len) > 0)
			continue;
		if (*ascii)
			*(*out)++ = ascii[ascii[1] ? in->p[len - 1] - first[len - 1] : 0];
		in->p += len;
		return true;
	}
	return false;
}

struct span fold(char *text, size_t len)
{
	struct span in = { text, text + len };
	char *out = text;

	while (in.p < in.end)
		if (!may_fold(*in.p) || !replace(&in, &out))
			*out++ = *in.p++;
	return (struct span){ text, out };
}
