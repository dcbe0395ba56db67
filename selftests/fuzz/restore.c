// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a saved state, and as a record of the journal.
 * What is accepted has to survive being saved and read again. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "lib/state/state.h"

static int read_with(typeof(state_read) reader, const void *data, size_t size, struct state *state)
{
	FILE *in = fmemopen((void *)data, size, "r");
	struct error error;
	int result;

	assert(in);
	result = reader(in, "state", state, &error);
	fclose(in);
	return result;
}

static int write_loaded(const struct range *range, void *out)
{
	state_write_loaded(out, range);
	return 0;
}

/* The caller frees the text. */
static char *write_state(const struct state *state)
{
	char *text;
	size_t len;
	FILE *out;

	out = open_memstream(&text, &len);
	assert(out);
	state_write_header(out, &state->saved, state->fp_target_ppm);
	state_write_attachments(out, &state->attachments);
	for (size_t i = 0; i < state->nr_lists; i++) {
		const struct saved_list *list = &state->lists[i];

		state_write_list(out, &list->info);
		addrset_walk(&list->contents.loaded, write_loaded, out);
		for (size_t j = 0; j < list->contents.added.count; j++)
			state_write_added(out, &list->contents.added.at[j]);
	}
	state_write_end(out);
	fclose(out);
	return text;
}

static void check_round_trip(const struct state *state)
{
	char *first = write_state(state), *second;
	struct state again;
	int result;

	result = read_with(state_read, first, strlen(first), &again);
	assert(!result);
	second = write_state(&again);
	assert(!strcmp(first, second));
	state_free(&again);
	free(second);
	free(first);
}

/* A record gives results, so a second time changes nothing. */
static void check_record(const uint8_t *data, size_t size)
{
	char *results[2] = { 0 };
	struct state state = { 0 }, record;

	for (int i = 0; i < 2 && !read_with(state_read_record, data, size, &record); i++) {
		int err;

		state.saved = record.saved;
		err = state_apply(&state, &record) ?: state_settle(&state);
		assert(!err);
		results[i] = write_state(&state);
		state_free(&record);
	}
	assert(!results[0] || (results[1] && !strcmp(results[0], results[1])));
	state_free(&record);
	state_free(&state);
	free(results[0]);
	free(results[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct moment now = { 1700000060000, 65000, "boot" };
	struct state state;

	if (!read_with(state_read, data, size, &state)) {
		check_round_trip(&state);
		for (size_t i = 0; i < state.nr_lists; i++)
			saved_list_age(&state.lists[i], ms_between(&state.saved, &now));
		check_round_trip(&state);
	}
	state_free(&state);
	check_record(data, size);
	return 0;
}
