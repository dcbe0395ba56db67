/* SPDX-License-Identifier: GPL-2.0 */
/* The verdict of past policies. For the present ones, kmod/control/query.c gives it. */
#ifndef BLOOMNF_HISTORY_VERDICT_H
#define BLOOMNF_HISTORY_VERDICT_H

#include "history/periods.h"

/* Whether @periods, all in force at once, drop some packet of an address of that @family. @about
 * may name one direction, interface, port and protected address.
 */
bool periods_block(const struct periods *periods, enum family family,
		   const struct bloomnf_policy *about);

#endif
