/* SPDX-License-Identifier: GPL-2.0 */
/* Hands each line of a text to the language whose statement it is. */
#ifndef BLOOMNF_STATEMENTS_H
#define BLOOMNF_STATEMENTS_H

#include "import/preview.h"

struct statements {
	struct parser *parser;
	void **states; /* in the order of formats[] */
	size_t latest; /* the index of parser->language */
	uint64_t with_addresses;
};

void statements_start(struct statements *statements, struct parser *parser);
/* Returns false if no language knows the trimmed @line. */
bool statements_read(struct statements *statements, struct span line);
void statements_end(struct statements *statements);

/* How the languages fare with a preview. All three count lines with addresses. */
struct trial {
	uint64_t statements, others;
	uint64_t listed; /* those of @others that begin with an entry */
	const struct format *language; /* of the first statement */
};

struct trial statements_try(const struct parser *parser, const struct preview *preview);

#endif
