// SPDX-License-Identifier: GPL-2.0
/* load and parse */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bloomnfctl/cmd/load.h"
#include "bloomnfctl/guard/held.h"
#include "bloomnfctl/output/json_writer.h"
#include "bloomnfctl/output/print.h"

static void skip_private(struct addrset *set)
{
	char text[NR_FAMILIES][RANGE_TEXT_SIZE];
	struct addrset private = { 0 };
	struct addrset taken = { 0 };

	addrset_add_private(&private);
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		for (size_t i = 0; i < private.count[family]; i++) {
			struct range window = addrset_get(&private, family, i);

			addrset_walk_within(set, &window, collect_range, &taken);
		}
	}
	addrset_normalise(&taken);
	if (count_ranges(&taken)) {
		addrset_subtract(set, &private);
		notice("--skip-private took out %s and %s",
		       amount_text(IPV4, addrset_size(&taken, IPV4), text[IPV4]),
		       amount_text(IPV6, addrset_size(&taken, IPV6), text[IPV6]));
	}
	addrset_free(&taken);
	addrset_free(&private);
}

/* A country's file often has one family only. */
static void invert(struct addrset *set)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		if (!set->count[family])
			notice("the files hold no IPv%d address, so --invert lists every public one",
			       family == IPV4 ? 4 : 6);
	addrset_invert(set);
}

static int read_files(const struct options *options, struct load *load)
{
	struct read_options how = options->read;

	how.progress = isatty(STDERR_FILENO);
	for (int i = 0; i < options->nr_words; i++)
		if (read_list(options->words[i], &how, &load->set, &load->totals))
			return -1;
	addrset_normalise(&load->set);
	/* What is inverted holds nothing private. */
	if (given(options, OPT_INVERT))
		invert(&load->set);
	else if (given(options, OPT_SKIP_PRIVATE))
		skip_private(&load->set);
	return 0;
}

void json_totals(const struct load *load)
{
	json_number("read", load->totals.entries);
	json_number("skipped", load->totals.skipped);
	json_number("ranges", count_ranges(&load->set));
}

void print_totals(const struct load *load)
{
	size_t ranges = count_ranges(&load->set);

	printf("%" PRIu64 " %s read, %s %zu %s, %" PRIu64 " skipped", load->totals.entries,
	       plural(load->totals.entries, "entry", "entries"),
	       load->inverted ? "merged and inverted into" : "merged into", ranges,
	       plural(ranges, "range", "ranges"), load->totals.skipped);
}

int cmd_parse(struct client *client __always_unused, const struct options *options)
{
	struct load load = { 0 };
	int err = read_files(options, &load);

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

static void report(const struct options *options, const struct load *load,
		   const struct change_result *result, uint64_t elapsed_ms)
{
	const char *list = load->change.list;

	if (given(options, OPT_JSON)) {
		warn_of_idle_policy(list, &options->policy, &result->policy);
		json_begin();
		json_string("list", list);
		json_bool("created", result->created);
		json_policy(&result->policy);
		json_totals(load);
		json_end();
		return;
	}
	report_policy(list, &options->policy, result);
	printf("%s: ", list);
	print_totals(load);
	printf(", in %.2f s\n", (double)elapsed_ms / 1000);
}

static int replace(struct client *client, const struct options *options, const struct load *load,
		   uint64_t start_ms)
{
	const struct change *change = &load->change;
	struct change_result result = { 0 };
	struct policy before;
	uint32_t id;

	if (!given(options, OPT_FORCE) && guard_enforce(client, change))
		return -1;
	if (recall_policy(client, change->list, change->policy, &before) ||
	    client_stage(client, change->list, change->policy, &load->set, 0, &id) ||
	    client_commit(client, id, &result))
		return -1;
	warn_of_new_policy(change->list, change->policy, &before, &result);
	report(options, load, &result, clock_ms(CLOCK_MONOTONIC) - start_ms);
	return 0;
}

int cmd_load(struct client *client, const struct options *options)
{
	uint64_t start_ms = clock_ms(CLOCK_MONOTONIC);
	char list[LIST_NAME_SIZE + 1];
	struct load load = {
		.inverted = given(options, OPT_INVERT),
		.change = { .list = list, .policy = &options->policy, .loaded = &load.set },
	};
	int err = choose_list(options, list) ?: read_files(options, &load);

	if (!err && given(options, OPT_DRY_RUN))
		err = dry_run(client, options, &load);
	else if (!err)
		err = replace(client, options, &load, start_ms);
	addrset_free(&load.set);
	return err;
}
