// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/program.h"
#include "import/import.h"

/* Longer than any range, so that a word that fills it is refused. */
#define WORD_SIZE 128

/* Skips blanks and comments, counting lines, and returns the length: 0 at the end. */
static size_t read_word(char word[WORD_SIZE], unsigned long *line)
{
	bool in_comment = false;
	size_t len = 0;
	int c;

	while (len < WORD_SIZE && (c = getchar_unlocked()) != EOF) {
		if (!in_comment && !isspace(c) && c != '#') {
			word[len++] = (char)c;
		} else if (len) {
			ungetc(c, stdin);
			break;
		} else if (c == '\n') {
			in_comment = false;
			++*line;
		} else if (c == '#') {
			in_comment = true;
		}
	}
	return len;
}

static const char *parse_word(const char *word, size_t len, struct range *range)
{
	const char *why = range_parse(word, len, range);
	char text[RANGE_TEXT_SIZE];

	if (!why && range_lost_host_bits(word, len, range) && range_is_vast(range)) {
		range_format(range, text);
		notice("'%.*s' is read as %s; check the prefix length", (int)len, word, text);
	}
	return why;
}

int read_typed(range_fn fn, void *arg)
{
	unsigned long line = 1;
	char word[WORD_SIZE];
	struct range range;
	size_t len;

	while ((len = read_word(word, &line))) {
		const char *why = parse_word(word, len, &range);

		if (why)
			return fail("standard input:%lu: '%.*s': %s; give addresses, prefixes "
				    "or ranges, or pipe a feed through 'bloomnfctl parse -'",
				    line, (int)len, word, why);
		if (fn(&range, arg))
			return -1;
	}
	return ferror(stdin) ? fail("cannot read standard input: %s", strerror(errno)) : 0;
}
