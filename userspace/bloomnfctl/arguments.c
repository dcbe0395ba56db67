// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "bloomnfctl/arguments.h"
#include "cli/print.h"
#include "cli/program.h"

static int walk_word(const char *word, range_fn fn, void *arg)
{
	char text[RANGE_TEXT_SIZE];
	struct range range;
	const char *why = range_parse(word, strlen(word), &range);

	if (!why && range_lost_host_bits(word, strlen(word), &range) && range_is_vast(&range))
		return fail(
			"'%s' would be all of %s; check the prefix length, or write that if it is meant",
			word, range_text(&range, text));
	if (!why)
		return fn(&range, arg);
	if (!access(word, F_OK))
		return fail("'%s' is a file, not an address; use 'load', or '-' and a redirection",
			    word);
	return fail("'%s': %s; give an address, a prefix or FIRST-LAST (names are not resolved)",
		    word, why);
}

int walk_arguments(const struct options *options, range_fn fn, void *arg)
{
	for (int i = 0; i < options->nr_words; i++) {
		const char *word = options->words[i];

		if (!strcmp(word, "-") ? read_typed(fn, arg) : walk_word(word, fn, arg))
			return -1;
	}
	return 0;
}

static int collect(const struct range *range, void *entries)
{
	or_exit(entries_add(entries, range, FOREVER));
	return 0;
}

int read_entries(const struct options *options, struct entries *entries)
{
	int err = walk_arguments(options, collect, entries);

	for (size_t i = 0; i < entries->count; i++)
		entries->at[i].timeout_ms = options->timeout_ms;
	or_exit(entries_comment(entries, 0, options->comment));
	return err;
}
