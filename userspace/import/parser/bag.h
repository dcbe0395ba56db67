/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a document, a set or a rule, with their exceptions. Its memory follows the
 * distinct entries, however often a file repeats them. A zeroed one is empty.
 */
#ifndef BLOOMNF_IMPORT_BAG_H
#define BLOOMNF_IMPORT_BAG_H

#include "import/lex/span.h"
#include "lib/addrset.h"

/* Where an entry stood, for those who ask. */
struct finding {
	struct finding *next;
	struct range range;
	uint64_t line;
	char text[];
};

/* Ranges in any order, of which repetitions are removed from time to time. */
struct pile {
	struct addrset ranges;
	size_t distinct; /* at the last such time */
};

struct bag {
	struct pile entries, exceptions;
	void *deleted; /* a tree of the ranges that have not been added again since */
	bool deletions_cut; /* wider entries too, as exceptions do */
	uint64_t count; /* of additions */
	struct finding *findings; /* the latest first */
	unsigned int nr_findings;
};

void bag_add(struct bag *bag, const struct range *range);
/* As in ipset and pf, the narrowest range decides: an entry inside an exception is listed. */
void bag_except(struct bag *bag, const struct range *range);
/* Takes the equal entry away. Returns whether that needed more memory. */
bool bag_delete(struct bag *bag, const struct range *range);
void bag_note(struct bag *bag, const struct range *range, uint64_t line, struct span text);

/* Applies the deletions and the exceptions. */
void bag_resolve(struct bag *bag);
/* Resolves @from and adds it to @to. The second also empties it. */
void bag_copy(struct bag *to, struct bag *from);
void bag_move(struct bag *to, struct bag *from);
/* Adds only the count and the findings. */
void bag_credit(struct bag *to, const struct bag *from);
void bag_free(struct bag *bag);

/* For those who fill @bag->entries themselves: makes room for @more IPv4 ranges. */
void bag_reserve(struct bag *bag, size_t more);

#endif
