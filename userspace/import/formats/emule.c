// SPDX-License-Identifier: GPL-2.0
/* eMule's ipfilter.dat: FIRST - LAST , LEVEL , NAME. */
#include "import/parser/format.h"

#define LOWEST_PERMITTED 127

static bool is_record(struct span line)
{
	struct span range = span_cut(&line, ',');
	struct span level = span_cut(&line, ',');
	struct word word;

	return span_has(range, '-') && span_number(level) >= 0 && span_len(level) <= 3 &&
	       entry_whole(range, &word);
}

static void read_record(struct parser *parser, struct span line)
{
	struct span rest = line;
	struct span range = span_cut(&rest, ',');
	long long level = span_number(span_cut(&rest, ','));
	struct word word;

	if (!entry_whole(range, &word))
		parser_skip_line(parser, "no range before the first comma");
	else if (level < 0 && span_has(line, ','))
		parser_skip(parser, line, "the access level is not a number");
	else if (level >= LOWEST_PERMITTED)
		parser->left_out[LEFT_UNBLOCKED]++;
	else
		parser_take(parser, &word);
}

/* Under a heading for something else, such as a count, the number is no level. */
static bool detect(const struct parser *parser __always_unused, const struct preview *preview)
{
	for (size_t i = 0; i < preview->nr_lines && !begins_with_entry(preview->lines[i].text);
	     i++) {
		struct span line = preview->lines[i].text;

		if (span_contains_any(span_cut(&line, ','), "range addr") && span_len(line) &&
		    !span_contains(line, "level"))
			return false;
	}
	return preview_mostly(preview, is_record);
}

const struct format emule_format = {
	.name = "emule",
	.detect = detect,
	.is_record = is_record,
	.read = read_records,
	.read_record = read_record,
};
