// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "change/guard/objections.h"
#include "change/load.h"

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

int change_guard(struct client *client, const struct change *change, struct plan *plan)
{
	struct objections *objections = &plan->objections;
	int err = 0;

	objections->count = 0;
	/* Allow lists are left alone then, and so nobody can be locked out. */
	if (!change->list)
		return 0;
	if (change->load && change->load->stray_everything)
		object(objections, "everything",
		       "%s stands beside other entries, and would list every address; remove it",
		       change->load->stray_everything);
	if (change->loaded)
		err = guard_families(client, change, &plan->old, objections) ?:
			      guard_size(client, change, &plan->old, objections);
	return err ?: guard_lockout(client, change, &plan->old, objections);
}
