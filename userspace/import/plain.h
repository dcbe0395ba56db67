/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_PLAIN_H
#define BLOOMNF_PLAIN_H

#include "import/parser.h"

/* The fast path: reads on through the buffer while lines are empty, or are an
 * IPv4 address or prefix and nothing else. Returns the number of entries.
 */
size_t read_plain_lines(struct parser *parser);

#endif
