/* SPDX-License-Identifier: GPL-2.0 */
/* What the formats share while one document is read: its lines, and the account of it. */
#ifndef BLOOMNF_PARSER_H
#define BLOOMNF_PARSER_H

#include <time.h>

#include "import/bounds.h"
#include "import/import.h"
#include "import/io/stream.h"
#include "import/lex/words.h"

#define NR_REPORTS 5
#define REPORT_SIZE 192
#define SET_NAME_SIZE 256

/* What is read by the rules, but may have been meant otherwise. */
enum doubt { VAST_PREFIX, RANGE_IN_WORDS, NR_DOUBTS };

struct tally {
	uint64_t entries;
	uint64_t skipped; /* values */
	uint64_t skipped_lines;
	uint64_t last_skipped_line;
	uint64_t doubts[NR_DOUBTS];
};

/* A point to go back to, when what was read turns out not to count. */
struct mark {
	struct tally tally;
	size_t count[NR_FAMILIES];
};

struct parser {
	const struct read_options *options;
	struct origin *origin;
	struct stream *stream;
	struct addrset *set;
	uint64_t earlier_entries; /* of other documents */

	uint64_t line;
	bool unterminated; /* this line is the last, and has no line end */
	uint64_t titles; /* the number of the last line that is one */

	struct tally tally;
	char reports[NR_REPORTS][REPORT_SIZE];
	char first_doubts[NR_DOUBTS][REPORT_SIZE];
	uint64_t opposites, titled, timeouts, ports; /* left out, but not skipped */
	char set_names[NR_FAMILIES][SET_NAME_SIZE];

	time_t progress_due;
	bool progress_shown;
};

/* Fills the stream, minds the limits and shows progress. */
int parser_refill(struct parser *parser);
/* Gives the next line, folded but not trimmed; false at the end or after a refusal. */
bool parser_line(struct parser *parser, struct span *line);

void parser_add(struct parser *parser, const struct range *range);
/* Makes one entry, @range, of the @parts that it contains and that have been added. */
void parser_join(struct parser *parser, const struct range *range, unsigned int parts);
void parser_skip(struct parser *parser, struct span text, const char *reason);
/* Counts a doubt about @text, and keeps the first of each kind for the report. */
void parser_doubt(struct parser *parser, enum doubt doubt, struct span text, const char *reading);
/* Adds @word if it is a sound entry, and skips it otherwise. */
void parser_take(struct parser *parser, const struct word *word);

struct mark parser_mark(const struct parser *parser);
void parser_rewind(struct parser *parser, const struct mark *mark);
/* Rewinds over entries that the file says are not to be blocked. */
void parser_retract(struct parser *parser, const struct mark *mark);

/* Whether the set @name of a dump is to be read. Refuses a second one of @family. */
bool parser_wants_set(struct parser *parser, struct span name, enum family family);

/* Reports what was skipped or left out, and refuses what is no list. */
int parser_finish(struct parser *parser);

#endif
