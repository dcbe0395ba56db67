// SPDX-License-Identifier: GPL-2.0
/* load and parse */
#include <stdio.h>
#include <string.h>

#include "change/advice/advice.h"
#include "bloomnfctl/cmd/changing.h"
#include "cli/json_writer.h"
#include "cli/print.h"

int cmd_parse(struct client *client __always_unused, const struct options *options)
{
	struct load load = { 0 };
	int err = read_files(options, &load);

	if (load.stray_everything)
		notice("%s stands beside other entries, and swallows them", load.stray_everything);
	if (!err && given(options, OPT_JSON)) {
		json_begin();
		json_totals(&load);
		json_prefixes("prefixes", &load.set);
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

static int replace(struct client *client, const struct options *options, const struct load *load,
		   const struct change *change, uint64_t start_ms)
{
	struct progress progress = { 0 };
	uint32_t id;

	if (prepare_change(client, options, change, &progress))
		return -1;
	advise_on_load(client, change->list, &load->set);
	if (client_stage(client, change->list, change->policy, &load->set, 0, &id) ||
	    client_commit(client, id, options->revert_ms, &progress.result))
		return -1;
	report_change(client, options, load, change, &progress);
	if (!given(options, OPT_JSON)) {
		printf("%s: ", change->list);
		print_totals(load);
		printf(", in %.2f s\n", (double)(clock_ms(CLOCK_MONOTONIC) - start_ms) / 1000);
	}
	return 0;
}

int cmd_load(struct client *client, const struct options *options)
{
	uint64_t start_ms = clock_ms(CLOCK_MONOTONIC);
	char list[LIST_NAME_SIZE + 1];
	struct load load = { 0 };
	struct change change = { .list = list, .policy = &options->policy, .loaded = &load.set };
	int err = choose_list(options, list) ?: read_files(options, &load);

	change.stray_everything = load.stray_everything;
	if (!err && given(options, OPT_DRY_RUN))
		err = dry_run(client, options, &load, &change);
	else if (!err)
		err = replace(client, options, &load, &change, start_ms);
	addrset_free(&load.set);
	return err;
}
