/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_IMPORT_TYPED_H
#define BLOOMNF_IMPORT_TYPED_H

#include "import/parser/parser.h"

/* Calls @fn for each entry of a plain list, as its line arrives. Any other line is an error. */
int walk_typed(struct parser *parser, range_fn fn, void *arg);

#endif
