/* SPDX-License-Identifier: GPL-2.0 */
/* A firewall's named sets and chains. What they mean shows only at the end of the file. */
#ifndef BLOOMNF_NAMES_H
#define BLOOMNF_NAMES_H

#include "import/lex/verdict.h"
#include "import/parser.h"

struct named {
	char *name; /* in nftables, FAMILY/TABLE/NAME */
	struct named *next;
	bool is_chain;
	/* A set's members, or the sources that rules send to a chain. */
	struct intake entries;
	/* What the rules do with a set, or a chain with all that enters it. */
	enum verdict verdict;
	struct named *chain; /* that a rule sends them on to */

	/* The rest is for sets. */
	bool holds[NR_FAMILIES]; /* declared for it, so that an empty set counts too */
	bool is_variable; /* it counts only if a rule blocks it */
	bool is_bare_list; /* the same, if the file has rules */
	int netmask; /* each member stands for its network of this length, unless 0 */

	struct quote use; /* the line that @verdict rests on */
};

/* These find or make one. @scope is a table's "FAMILY/NAME/", or "". */
struct named *named_set(struct parser *parser, const char *scope, struct span name);
struct named *named_chain(struct parser *parser, const char *scope, struct span name);

void set_take(struct parser *parser, struct named *set, const struct word *word);
void set_delete(struct parser *parser, struct named *set, const struct word *word);
/* Notes what the current line does with the set's members. */
void set_use(struct parser *parser, struct named *set, enum verdict verdict);
void set_swap(struct named *a, struct named *b);
/* @set is filled from @variable, so the two count as one. */
void set_absorb(struct parser *parser, struct named *set, struct named *variable);
void set_flush(struct parser *parser, struct named *set);
void set_destroy(struct parser *parser, struct named *set);

/* Lists what the sets and chains block, or refuses the document, and frees them. */
void names_conclude(struct parser *parser);

#endif
