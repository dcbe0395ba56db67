/* SPDX-License-Identifier: GPL-2.0 */
/* JSON values that may be unknown. */
#ifndef BLOOMNF_FEEDS_JSON_H
#define BLOOMNF_FEEDS_JSON_H

#include "cli/json_writer.h"

static inline void json_string_or_null(const char *key, const char *value)
{
	if (value && *value)
		json_string(key, value);
	else
		json_null(key);
}

#endif
