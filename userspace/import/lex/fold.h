/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_FOLD_H
#define BLOOMNF_FOLD_H

#include "import/lex/span.h"

/* Rewrites, in place, what word processors and threat reports do to addresses:
 * special blanks, dashes and quotes, full-width digits, and "[.]". Returns the
 * result, which is never longer.
 */
struct span fold(char *text, size_t len);

/* Whether fold() may change the text at this byte. */
static inline bool may_fold(char c)
{
	return (signed char)c < ' ' ? c != '\t' : c == '[' || c == '(' || c == '{';
}

#endif
