/* SPDX-License-Identifier: GPL-2.0 */
/* The grammar of a line of a plain list, and of a table's address cell: an entry and a note, or
 * several entries and nothing else.
 */
#ifndef BLOOMNF_IMPORT_ENTRY_LINE_H
#define BLOOMNF_IMPORT_ENTRY_LINE_H

#include "import/lex/words.h"

struct entry_line {
	struct words words;
	struct word first;
	struct word second; /* of kind WORD_MARK if there is none */
	unsigned int count, taken; /* entries */
	unsigned int noted; /* other addresses, in the note */
	bool has_note;
};

/* Returns false unless @text begins with an entry, sound or not. */
bool entry_line_start(struct entry_line *line, struct span text);
bool entry_line_next(struct entry_line *line, struct word *word);

#endif
