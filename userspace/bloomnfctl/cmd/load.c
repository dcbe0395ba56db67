// SPDX-License-Identifier: GPL-2.0
/* load and parse */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bloomnfctl/cmd/commands.h"
#include "change/load.h"
#include "cli/json_writer.h"
#include "cli/print.h"

static int read_files(const struct options *options, struct load *load)
{
	struct read_options how = options->read;

	how.strict = given(options, OPT_STRICT);
	how.ignore_conditions = given(options, OPT_IGNORE_CONDITIONS);
	how.progress = isatty(STDERR_FILENO);
	load->invert = given(options, OPT_INVERT);
	load->skip_private = given(options, OPT_SKIP_PRIVATE);
	if (read_lists((const char *const *)options->words, options->nr_words, &how, &load->set,
		       &load->totals))
		return -1;
	load_shape(load);
	return 0;
}

int cmd_parse(struct client *client __always_unused, const struct options *options)
{
	struct load load = { 0 };
	int err = read_files(options, &load);

	if (load.stray_everything)
		notice("%s stands beside other entries, and swallows them", load.stray_everything);
	if (!err && given(options, OPT_JSON)) {
		json_begin();
		json_totals(&load);
		json_array("prefixes");
		addrset_walk_prefixes(&load.set, json_prefix, NULL);
		json_array_end();
		json_end();
	} else if (!err) {
		print_set("", &load.set);
	}
	addrset_free(&load.set);
	return err;
}

static int choose_list(const struct options *options, char list[LIST_NAME_SIZE + 1])
{
	const char *path = options->words[0], *file = basename(path), *why;

	if (options->list) {
		snprintf(list, LIST_NAME_SIZE, "%s", options->list);
		return 0;
	}
	/* A list named "63" after the shell's <(...) would surprise everyone. */
	if (!strcmp(path, "-") || !strcmp(path, "/dev/stdin") || strstr(path, "/dev/fd/") == path ||
	    strstr(path, "/proc/self/fd/") == path)
		return fail("'%s' has no name to give the list; name one with --list", path);
	snprintf(list, LIST_NAME_SIZE + 1, "%.*s", (int)strcspn(file, "."), file);
	why = list_name_check(list);
	return why ? fail("cannot name a list after '%s': %s; name one with --list", path, why) : 0;
}

int cmd_load(struct client *client, const struct options *options)
{
	uint64_t start_ms = clock_ms(CLOCK_MONOTONIC);
	char list[LIST_NAME_SIZE + 1];
	struct change change = change_to(list, options);
	struct load load = { 0 };
	int err;

	change.load = &load;
	change.loaded = &load.set;
	change.has_default_list = !options->list;
	err = choose_list(options, list) || read_files(options, &load) ||
	      change_make(client, &change);
	if (!err && !change.dry_run && !prints_json) {
		printf("%s: ", list);
		print_totals(&load);
		printf(", in %.2f s\n", (double)(clock_ms(CLOCK_MONOTONIC) - start_ms) / 1000);
	}
	addrset_free(&load.set);
	return -err;
}
