// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "change/guard/objections.h"

void object(struct objections *objections, const char *guard, const char *format, ...)
{
	unsigned int i = objections->count;
	va_list args;

	if (i == MAX_OBJECTIONS)
		return;
	objections->count++;
	objections->at[i].guard = guard;
	va_start(args, format);
	vsnprintf(objections->at[i].message, sizeof(objections->at[i].message), format, args);
	va_end(args);
}
