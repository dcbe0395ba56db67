// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "bloomnfctl/files.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"

static void skip_private(struct addrset *set)
{
	char text[NR_FAMILIES][RANGE_TEXT_SIZE];
	struct addrset private = { 0 };
	struct addrset taken = { 0 };

	or_exit(addrset_add_private(&private));
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		for (size_t i = 0; i < private.count[family]; i++) {
			struct range window = addrset_get(&private, family, i);

			or_exit(addrset_walk_within(set, &window, addrset_collect, &taken));
		}
	}
	or_exit(addrset_normalise(&taken));
	if (addrset_count(&taken)) {
		or_exit(addrset_subtract(set, &private));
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
	or_exit(addrset_invert(set));
}

/* Before the entries are merged. The two together are a way to say "everything". */
static const char *find_stray_everything(const struct addrset *set)
{
	const struct range all6 = range_from_prefix(IPV6, (struct u128){ 0 }, 0);
	size_t found[NR_FAMILIES] = { 0 };

	for (size_t i = 0; i < set->count[IPV4]; i++)
		found[IPV4] += !set->v4[i].first && set->v4[i].last == UINT32_MAX;
	for (size_t i = 0; i < set->count[IPV6]; i++)
		found[IPV6] += !u128_cmp(set->v6[i].first, all6.first) &&
			       !u128_cmp(set->v6[i].last, all6.last);
	if (found[IPV4] + found[IPV6] == addrset_count(set))
		return NULL;
	return found[IPV4] ? "0.0.0.0/0" : found[IPV6] ? "::/0" : NULL;
}

int read_files(const struct options *options, struct load *load)
{
	struct read_options how = options->read;

	load->inverted = given(options, OPT_INVERT);
	how.progress = isatty(STDERR_FILENO);
	if (read_lists((const char *const *)options->words, options->nr_words, &how, &load->set,
		       &load->totals))
		return -1;
	load->stray_everything = find_stray_everything(&load->set);
	or_exit(addrset_normalise(&load->set));
	/* What is inverted holds nothing private. */
	if (load->inverted)
		invert(&load->set);
	else if (given(options, OPT_SKIP_PRIVATE))
		skip_private(&load->set);
	return 0;
}

void json_totals(const struct load *load)
{
	json_number("read", load->totals.entries);
	json_number("skipped", load->totals.skipped);
	json_number("ranges", addrset_count(&load->set));
}

void print_totals(const struct load *load)
{
	size_t ranges = addrset_count(&load->set);

	printf("%" PRIu64 " %s read, %s %zu %s, %" PRIu64 " skipped", load->totals.entries,
	       plural(load->totals.entries, "entry", "entries"),
	       load->inverted ? "merged and inverted into" : "merged into", ranges,
	       plural(ranges, "range", "ranges"), load->totals.skipped);
}
