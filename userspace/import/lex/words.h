/* SPDX-License-Identifier: GPL-2.0 */
/* Splits a line into words, and leaves out its comments. */
#ifndef BLOOMNF_WORDS_H
#define BLOOMNF_WORDS_H

#include "import/lex/entry.h"

struct words {
	struct span line, rest;
	const char *quote_end; /* of the quotation that we are in */
	const char *word_end; /* of the last word */
	bool after_entry;
};

/* Whether the trimmed @line is blank or wholly a comment. */
bool is_comment(struct span line);
/* Returns what closes the C or XML comment that @text begins with, or NULL. */
const char *block_comment_closer(struct span text);
/* Takes everything up to and including @closer off @rest; returns whether it was there. */
bool pass_block_comment(struct span *rest, const char *closer);

void words_start(struct words *words, struct span line);
bool words_next(struct words *words, struct word *word);
/* The same, but passes over marks. */
bool words_next_text(struct words *words, struct word *word);
/* Whether one of the words in @list stands in @line. */
bool has_word(struct span line, const char *list);
/* If @line runs a program whose file name is in @list, takes that off it, sudo too. */
bool cut_command(struct span *line, const char *list);

/* Takes the next of the commands that ";", "&&" or "|" join off @rest, less a "then" before it
 * and a redirection behind it.
 */
bool cut_shell_command(struct span *rest, struct span *command);
/* Takes the next argument of a shell command off @rest, less the quotes around it.
 * Returns false at the end of the line or at a comment.
 */
bool cut_argument(struct span *rest, struct span *argument);

/* These count a malformed value as an entry. */
bool begins_with_entry(struct span line);
bool has_entry(struct span line);
unsigned int count_entries(struct span line);

#endif
