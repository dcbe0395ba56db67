/* SPDX-License-Identifier: GPL-2.0 */
/* A row of a table or an object of JSON: whether --where picks it, and whether its own fields
 * say that its address is blocked.
 */
#ifndef BLOOMNF_IMPORT_RECORD_H
#define BLOOMNF_IMPORT_RECORD_H

#include "import/parser/parser.h"
#include "import/select/heading.h"

#define MAX_VERDICTS 8

/* A field that gives a verdict. */
struct verdict_field {
	char name[48], value[24];
	enum verdict verdict;
	bool is_kind;
};

struct record {
	unsigned int met; /* the conditions of --where */
	struct verdict_field fields[MAX_VERDICTS];
	unsigned int nr_fields;
	enum verdict named; /* by a heading above the address, such as "allowed" */
	bool expires;
	/* What makes it a firewall's rule. A log says "blocked", where a rule commands "block". */
	bool has_command, has_port, has_direction, has_order, is_rule;
};

/* For each such field of a document, the first value in a record that has an address. */
struct verdicts {
	struct verdict_field first[MAX_VERDICTS];
	unsigned int count;
};

/* Notes a field that --where is not about. It replaces an earlier one of the same name. */
void record_field(struct record *record, struct span name, struct heading heading,
		  struct span value);
enum verdict record_verdict(const struct record *record);
/* Joins @mask, from a field that is headed as one, to @word. */
void record_apply_mask(struct parser *parser, struct word *word, struct span mask);
/* Lists @word, leaves it out or refuses the document, as @record calls for. */
void record_take(struct parser *parser, struct verdicts *verdicts, const struct record *record,
		 const struct word *word);

#endif
