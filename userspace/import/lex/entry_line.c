// SPDX-License-Identifier: GPL-2.0
#include "import/lex/entry_line.h"

/* Passes over bullets, separators, and the port of "[2001:db8::1]:22". */
static bool next_word(struct words *words, struct word *word)
{
	while (words_next(words, word)) {
		bool is_port = word->text.p - words->line.p > 2 && word->text.p[-1] == ':' &&
			       word->text.p[-2] == ']';

		if (span_has_alnum(word->text) && !is_port)
			return true;
	}
	return false;
}

/* "A to B" may be a range, or a source and its destination. */
static void doubt_range_in_words(struct entry_line *line, struct words rest)
{
	struct word last;

	if (!span_in(line->second.text, "to through thru until") || !next_word(&rest, &last) ||
	    !is_value(&last))
		return;
	line->first.kind = WORD_MALFORMED;
	line->first.error = "a range or a destination; write a range as FIRST-LAST";
	line->first.text.end = last.text.end;
}

bool entry_line_start(struct entry_line *line, struct span text)
{
	struct word word;
	struct words rest;

	*line = (struct entry_line){ .count = 1, .second.kind = WORD_MARK };
	words_start(&line->words, text);
	if (!next_word(&line->words, &line->first) || !is_value(&line->first))
		return false;
	rest = line->words;
	if (!next_word(&rest, &word))
		return true;
	line->second = word;
	doubt_range_in_words(line, rest);
	if (is_value(&word) && resembles_mask(word.text) && mask_length(word.text) >= 0) {
		entry_apply_mask(&line->first, word.text);
		line->words = rest;
		if (!next_word(&rest, &word))
			return true;
	}
	do {
		line->has_note |= !is_value(&word);
		line->count += is_value(&word);
		line->noted += word.kind == WORD_ENTRY && line->first.kind == WORD_ENTRY &&
			       range_cmp(&word.range, &line->first.range);
	} while (next_word(&rest, &word));
	if (line->has_note)
		line->count = 1;
	else
		line->noted = 0;
	return true;
}

bool entry_line_next(struct entry_line *line, struct word *word)
{
	if (line->taken == line->count)
		return false;
	*word = line->first;
	return !line->taken++ || next_word(&line->words, word);
}
