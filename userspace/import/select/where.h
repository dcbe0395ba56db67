/* SPDX-License-Identifier: GPL-2.0 */
/* --where. Each condition is a bit in a mask. What the files hold is noted, for the errors. */
#ifndef BLOOMNF_WHERE_H
#define BLOOMNF_WHERE_H

#include "import/lex/span.h"
#include "import/select/options.h"

struct where;

/* Returns NULL after saying what is wrong with a condition. */
struct where *where_new(const char *const conditions[MAX_CONDITIONS]);
void where_free(struct where *where);

/* All conditions. This one takes NULL, which has none. */
unsigned int where_all(const struct where *where);
/* The column of condition @index, as the user wrote it. */
struct span where_name(const struct where *where, unsigned int index);
/* Returns the conditions that are about the column @heading. */
unsigned int where_column(struct where *where, struct span heading);
/* The same for a table's column @number, from 1. */
unsigned int where_number(struct where *where, unsigned int number);
/* Returns those of @conditions that @value meets. */
unsigned int where_test(struct where *where, unsigned int conditions, struct span value);
/* Both in one, for a field of a record. */
unsigned int where_field(struct where *where, const char *column, struct span value);

/* Fails with a message if a column did not occur, or with @values a value. */
int where_check(const struct where *where, bool values);

#endif
