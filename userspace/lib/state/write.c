// SPDX-License-Identifier: GPL-2.0
/* Writing a state as text. */
#include <inttypes.h>

#include "lib/state/state.h"

static int write_loaded(const struct range *range, void *out)
{
	char text[RANGE_TEXT_SIZE];
	size_t len = range_format(range, text);

	/* A del can leave over IPv6 inside ::ffff:0:0/96, which would read back as IPv4. */
	if (!range_is_mapped(range)) {
		text[len++] = '\n';
		fputs_unlocked("loaded ", out);
		fwrite_unlocked(text, 1, len, out);
	}
	return 0;
}

static void write_added(FILE *out, const struct entry *entry)
{
	char text[RANGE_TEXT_SIZE];

	range_format(&entry->prefix, text);
	if (entry->timeout_ms == FOREVER)
		fprintf(out, "added %s\n", text);
	else
		fprintf(out, "added %s %" PRIu64 "\n", text, entry->timeout_ms);
}

static void write_list(FILE *out, const struct saved_list *list)
{
	const struct bloomnf_policy *policy = &list->policy;

	fprintf(out, "list %s %s\n", list->name, action_name(policy->action));
	if (policy->mark)
		fprintf(out, "mark %" PRIu32 "\n", policy->mark);
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		fprintf(out, "interface %s\n", policy->interfaces[i]);
	if (list->age_ms != NEVER_LOADED)
		fprintf(out, "age-ms %" PRIu64 "\n", list->age_ms);
	addrset_walk(&list->contents.loaded, write_loaded, out);
	for (size_t i = 0; i < list->contents.added.count; i++)
		write_added(out, &list->contents.added.at[i]);
}

void state_write(FILE *out, const struct state *state)
{
	fprintf(out, STATE_MAGIC " %d\n", STATE_VERSION);
	fprintf(out, "saved %" PRIu64 " %s %" PRIu64 "\n", state->saved.wall_ms,
		state->saved.boot_id, state->saved.boot_ms);
	fprintf(out, "fp-target-ppm %" PRIu32 "\n", state->fp_target_ppm);
	for (size_t i = 0; i < state->nr_lists; i++)
		write_list(out, &state->lists[i]);
	fputs("end\n", out);
}
