/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a text that no language knows. Their entries count only among neutral words. */
#ifndef BLOOMNF_NEUTRAL_H
#define BLOOMNF_NEUTRAL_H

#include "import/preview.h"

struct neutral {
	struct parser *parser;
	uint64_t titles; /* the number of the last line above the list */
	bool has_lengths; /* "192.0.2.0 24" is a prefix */
	bool in_configuration; /* where a line need not hold an address */

	/* The reader of the text adds the lines that it takes itself to the first two. */
	uint64_t lines, entry_lines;
	uint64_t sink_lines, pair_lines, url_lines, integer_lines;
	struct quote allow_heading, loose; /* the latter has an entry behind other words */
	uint64_t entry_lines_above; /* @allow_heading */
	bool has_other_sections; /* so @allow_heading is not the title of the whole */
};

void neutral_start(struct neutral *neutral, struct parser *parser, const struct preview *preview);
void neutral_read(struct neutral *neutral, struct span line);
/* Refuses what turns out to be no list. */
void neutral_end(struct neutral *neutral, bool beside_statements);

#endif
