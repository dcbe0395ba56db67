// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "cli/json_writer.h"
#include "cli/outcome.h"

static bool is_kept_for_json;

void print_outcome(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!is_kept_for_json)
		vprintf(format, args);
	va_end(args);
}

void keep_output_for_json(void)
{
	is_kept_for_json = true;
}

void json_changed(const struct options *options, bool changed)
{
	if (!given(options, OPT_JSON))
		return;
	json_begin();
	json_bool("changed", changed);
	json_end();
}
