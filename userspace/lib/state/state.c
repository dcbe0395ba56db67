// SPDX-License-Identifier: GPL-2.0
/* A state in memory, and the passing of time. */
#include <stdlib.h>
#include <string.h>

#include "lib/state/state.h"

struct saved_list *state_add_list(struct state *state, const char *name)
{
	struct saved_list *list = reallocarray(state->lists, state->nr_lists + 1, sizeof(*list));

	if (!list)
		return NULL;
	state->lists = list;
	list += state->nr_lists++;
	*list = (struct saved_list){ .age_ms = NEVER_LOADED };
	snprintf(list->name, sizeof(list->name), "%s", name);
	return list;
}

void state_free(struct state *state)
{
	for (size_t i = 0; i < state->nr_lists; i++)
		contents_free(&state->lists[i].contents);
	free(state->lists);
	*state = (struct state){ 0 };
}

struct moment moment_now(void)
{
	struct moment now = { clock_ms(CLOCK_REALTIME), clock_ms(CLOCK_BOOTTIME), "" };
	FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");

	if (!file || fscanf(file, "%36s", now.boot_id) != 1)
		memcpy(now.boot_id, UNKNOWN_BOOT, sizeof(UNKNOWN_BOOT));
	if (file)
		fclose(file);
	return now;
}

static uint64_t forwards(uint64_t from, uint64_t to)
{
	return to > from ? to - from : 0;
}

uint64_t ms_between(const struct moment *then, const struct moment *now)
{
	bool known = strcmp(then->boot_id, UNKNOWN_BOOT) != 0 &&
		     strcmp(now->boot_id, UNKNOWN_BOOT) != 0;
	bool rebooted = known && strcmp(then->boot_id, now->boot_id) != 0;
	uint64_t boot = forwards(rebooted ? 0 : then->boot_ms, now->boot_ms);
	uint64_t wall = forwards(then->wall_ms, now->wall_ms);

	return (known && !rebooted) || boot > wall ? boot : wall;
}

size_t saved_list_age(struct saved_list *list, uint64_t ms)
{
	struct entries *added = &list->contents.added;
	size_t before = added->count;

	if (list->age_ms != NEVER_LOADED)
		list->age_ms = list->age_ms + ms < MAX_TIMEOUT_MS ? list->age_ms + ms :
								    MAX_TIMEOUT_MS;
	added->count = 0;
	for (size_t i = 0; i < before; i++) {
		struct entry entry = added->at[i];

		if (entry.timeout_ms <= ms)
			continue;
		if (entry.timeout_ms != FOREVER)
			entry.timeout_ms -= ms;
		added->at[added->count++] = entry;
	}
	return before - added->count;
}
