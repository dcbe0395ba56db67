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
	*list = (struct saved_list){ .info.age_ms = NEVER_LOADED };
	snprintf(list->info.name, sizeof(list->info.name), "%s", name);
	return list;
}

struct saved_list *state_find_list(const struct state *state, const char *name)
{
	for (size_t i = 0; i < state->nr_lists; i++)
		if (!strcmp(state->lists[i].info.name, name))
			return &state->lists[i];
	return NULL;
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
	uint64_t *age_ms = &list->info.age_ms;

	if (*age_ms != NEVER_LOADED)
		*age_ms = *age_ms + ms < MAX_TIMEOUT_MS ? *age_ms + ms : MAX_TIMEOUT_MS;
	return entries_age(&list->contents.added, ms);
}
