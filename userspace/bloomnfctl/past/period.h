/* SPDX-License-Identifier: GPL-2.0 */
/* Showing periods. */
#ifndef BLOOMNF_PAST_PERIOD_H
#define BLOOMNF_PAST_PERIOD_H

#include "history/periods.h"

void print_periods(const struct past *past, const struct periods *periods);
void json_periods(const char *key, const struct periods *periods);

#endif
