/* SPDX-License-Identifier: GPL-2.0 */
/* Opening the history for a command. These return 0, or less after saying what went wrong. */
#ifndef BLOOMNF_PAST_READER_H
#define BLOOMNF_PAST_READER_H

#include "bloomnfctl/options.h"
#include "history/periods.h"

/* The caller closes @past, after a failure too. */
int reader_open(struct past *past, const struct options *options);
/* Whether all that has been read so far is right. */
int reader_check(const struct past *past);
void reader_close(struct past *past);

/* The history knows single addresses. */
int require_address(const struct range *range);
/* From --since and --until, as far as they are given. */
int take_span(const struct options *options, struct span *span);

#endif
