/* SPDX-License-Identifier: GPL-2.0 */
/* What the formats share while one document is read: its lines, and the account of it. */
#ifndef BLOOMNF_PARSER_H
#define BLOOMNF_PARSER_H

#include <time.h>

#include "import/bounds.h"
#include "import/intake.h"
#include "import/import.h"
#include "import/io/stream.h"
#include "import/lex/verdict.h"
#include "import/lex/words.h"

#define NR_REPORTS 5
#define REPORT_SIZE 192

/* What is left out but not skipped: it is reported, and --strict accepts it. */
enum left_out {
	LEFT_UNBLOCKED,
	LEFT_CONDITIONAL,
	LEFT_SURROUNDING,
	LEFT_TITLED,
	LEFT_OTHER_TYPES,
	LEFT_UNPICKED,
	LEFT_TIMEOUTS,
	LEFT_PORTS,
	NR_LEFT_OUT
};

/* A line, kept for a later message. Its number is 0 until then. */
struct quote {
	uint64_t number;
	char text[100];
};

struct parser {
	const struct read_options *options;
	struct where *where; /* or NULL */
	struct origin *origin;
	struct stream *stream;
	const struct format *format;

	struct intake listed;
	struct intake *into; /* @listed, or for a moment the members of a named set */
	struct names *names;
	uint64_t nr_read; /* entries, listed or not */
	uint64_t earlier_entries; /* of other documents */

	uint64_t line;
	struct span text; /* of the line or record */
	bool unterminated; /* this line is the last, and has no line end */

	const struct format *language; /* of the latest statement */
	bool has_rules; /* that name sources, so a mere list among them need not be blocked */
	bool in_block; /* so even a bare address is for @language to read */

	uint64_t skipped, malformed; /* values */
	uint64_t skipped_lines, last_skipped_line;
	char reports[NR_REPORTS][REPORT_SIZE];
	uint64_t vast_prefixes;
	char first_vast_prefix[REPORT_SIZE];
	uint64_t left_out[NR_LEFT_OUT];
	const char *diagnosis; /* why there is no entry, if the format knows better */

	time_t progress_due;
	bool progress_shown;
};

/* Fills the stream, minds the limits and shows progress. */
int parser_refill(struct parser *parser);
int parser_check_limits(struct parser *parser);
/* Gives the next line, folded but not trimmed; false at the end or after a refusal. */
bool parser_line(struct parser *parser, struct span *line);
/* Keeps the current line, unless @quote holds an earlier one. */
void parser_quote(const struct parser *parser, struct quote *quote);

void parser_add(struct parser *parser, const struct range *range);
/* Adds @word if it is a sound entry, as an exception if it is negated. Skips it otherwise. */
void parser_take(struct parser *parser, const struct word *word);
void parser_skip(struct parser *parser, struct span text, const char *reason);
/* Counts the entries in @text as addresses that are not blocked. */
void parser_pass_over(struct parser *parser, struct span text);
/* Whether the caller wants to know where @range stands. */
bool parser_seeks(const struct parser *parser, const struct range *range);

static inline struct mark parser_mark(const struct parser *parser)
{
	return intake_mark(parser->into);
}

/* The entries since @mark turn out to be left out, to be exceptions, or to be deleted. */
void parser_retract(struct parser *parser, const struct mark *mark, enum left_out why);
void parser_spare(struct parser *parser, const struct mark *mark);
void parser_delete(struct parser *parser, const struct mark *mark);
/* Does whichever of these @verdict calls for. */
void parser_judge(struct parser *parser, const struct mark *mark, enum verdict verdict);

/* Reports what was skipped or left out, and refuses what is no list. */
int parser_finish(struct parser *parser);

#endif
