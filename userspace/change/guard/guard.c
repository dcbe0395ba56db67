// SPDX-License-Identifier: GPL-2.0
#include "change/fetch.h"
#include "change/guard/guard.h"
#include "cli/program.h"

int guard_check(struct client *client, const struct change *change, struct objections *objections)
{
	struct list_info old;
	bool is_new;
	int err = describe_list(client, change->list, &old, &is_new);

	objections->count = 0;
	if (change->stray_everything)
		object(objections, "everything",
		       "%s stands beside other entries, and would list every address; remove it",
		       change->stray_everything);
	if (!err && change->loaded)
		err = guard_size(client, change, &old, objections);
	return err ?: guard_lockout(client, change, &old, objections);
}

int guard_enforce(struct client *client, const struct change *change)
{
	struct objections objections;

	if (guard_check(client, change, &objections)) {
		report_error();
		return fail("the guards could not check this change; --force goes ahead unchecked");
	}
	for (unsigned int i = 0; i < objections.count; i++)
		notice("%s", objections.at[i].message);
	return objections.count ? fail("refused, and nothing changed; --force overrides this") : 0;
}
