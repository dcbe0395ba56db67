/* SPDX-License-Identifier: GPL-2.0 */
/* What a document, or one set in it, lists and excepts. A zeroed one is empty. */
#ifndef BLOOMNF_INTAKE_H
#define BLOOMNF_INTAKE_H

#include "import/lex/span.h"
#include "lib/addrset.h"

struct exception {
	struct range range;
	size_t position; /* it beats the equal entries of its family before this one */
};

/* Where an entry stood, for those who ask. */
struct finding {
	struct range range, sought_part;
	uint64_t line;
	char *text;
};

struct intake {
	struct addrset set; /* in the order of the document */
	uint64_t count;
	struct exception *exceptions;
	size_t nr_exceptions;
	struct finding *findings;
	size_t nr_findings;
};

/* A point to go back to, when what was read turns out not to be blocked. */
struct mark {
	uint64_t count;
	size_t ranges[NR_FAMILIES], nr_exceptions, nr_findings;
};

void intake_add(struct intake *intake, const struct range *range);
/* @range is cut out of wider and equal entries. A deletion leaves equal ones that follow it. */
void intake_except(struct intake *intake, const struct range *range, bool deletion);
void intake_note(struct intake *intake, const struct range *range, const struct range *sought,
		 uint64_t line, struct span text);

struct mark intake_mark(const struct intake *intake);
/* These take back what was added since @mark, and return its count. */
uint64_t intake_retract(struct intake *intake, const struct mark *mark);
uint64_t intake_reverse(struct intake *intake, const struct mark *mark, bool deletion);

/* Cuts the exceptions out. */
void intake_resolve(struct intake *intake);
/* Resolves @from and empties it into @to. */
void intake_move(struct intake *to, struct intake *from);
void intake_free(struct intake *intake);

#endif
