// SPDX-License-Identifier: GPL-2.0
#include "change/change.h"
#include "change/log.h"
#include "change/upkeep.h"
#include "cli/print.h"
#include "cli/program.h"

int confirm_list(struct client *client, const char *list, bool dry_run, bool force)
{
	const struct change change = { .list = list, .confirm = true };
	struct plan plan = { 0 };

	if (!force &&
	    (change_plan(client, &change, &plan) || change_obey_guards(client, &change, &plan)))
		return -1;
	if (dry_run) {
		print_line("would confirm the change to list %s", list);
		return 0;
	}
	if (client_confirm(client, list)) {
		report_error();
		return fail("the change to list %s was not confirmed", list);
	}
	history("confirmed the change to list %s", list);
	print_line("confirmed the change to list %s", list);
	return 0;
}

int zero_counters(struct client *client, const char *list, bool dry_run)
{
	const char *which = list ? "list " : "all lists";
	struct list_info info;

	if (dry_run && list && explain_missing(client_get_list(client, list, &info), list))
		return -1;
	if (dry_run)
		print_line("would reset the counters of %s%s", which, list ?: "");
	else if (explain_missing(client_zero(client, list), list))
		return -1;
	else
		history("reset the counters of %s%s", which, list ?: "");
	return 0;
}

int rebuild_filter(struct client *client, uint32_t fp_target_ppm, bool dry_run)
{
	if (dry_run)
		print_line("would build a new filter");
	else if (client_rebuild(client, fp_target_ppm))
		return -1;
	else if (fp_target_ppm)
		history("set the false-positive target to %g%%", fp_target_ppm / 1e4);
	else
		history("built a new filter");
	return 0;
}
