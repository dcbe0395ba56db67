// SPDX-License-Identifier: GPL-2.0
/* Every entry outside comments, whatever stands beside it. Only --format chooses this. */
#include "import/parser/format.h"

static void read_any(struct parser *parser, const struct preview *preview __always_unused)
{
	struct words words;
	struct word word;
	struct span line;

	while (parser_line(parser, &line)) {
		words_start(&words, line);
		while (words_next(&words, &word))
			if (is_value(&word))
				parser_take(parser, &word);
	}
}

const struct format any_format = {
	.name = "any",
	.read = read_any,
};
