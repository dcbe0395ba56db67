// SPDX-License-Identifier: GPL-2.0
/* The account of a document that has been read, and whether it is a list at all. */
#include <inttypes.h>

#include "import/parser/parser.h"

static const char *const left_out_names[NR_LEFT_OUT] = {
	[LEFT_UNBLOCKED] = "addresses that it allows, deletes or does not block as sources",
	[LEFT_CONDITIONAL] =
		"addresses that it blocks only on a condition such as a state or a rate",
	[LEFT_EXPIRED] = "entries that have expired",
	[LEFT_SURROUNDING] = "networks that it names only as lying around an entry",
	[LEFT_TITLED] = "addresses in the titles above the list",
	[LEFT_NOTED] = "addresses in the notes behind entries",
	[LEFT_METADATA] = "addresses in fields beside the list",
	[LEFT_OTHER_TYPES] = "records or indicators that are no addresses",
	[LEFT_UNPICKED] = "entries that --where or --set does not pick",
	[LEFT_TIMEOUTS] = "timeouts (these entries will not expire)",
	[LEFT_CONDITIONS] = "conditions (these ranges will match all traffic)",
};

static void report(const struct parser *parser)
{
	const char *name = parser->origin->name;

	for (uint64_t i = 0; i < parser->skipped && i < NR_REPORTS; i++)
		notice("%s:%s", name, parser->reports[i]);
	if (parser->skipped > NR_REPORTS)
		notice("%s: %" PRIu64 " more skipped, %" PRIu64 " in all", name,
		       parser->skipped - NR_REPORTS, parser->skipped);
	for (enum left_out why = 0; why < NR_LEFT_OUT && parser->listed.count; why++)
		if (parser->left_out[why])
			notice("%s: left out %s: %" PRIu64, name, left_out_names[why],
			       parser->left_out[why]);
}

static int refuse_no_entries(struct parser *parser)
{
	if (*parser->diagnosis)
		return refuse(parser->origin, "%s", parser->diagnosis);
	for (enum left_out why = 0; why < LEFT_OTHER_TYPES; why++)
		if (parser->left_out[why])
			return refuse(parser->origin,
				      "it holds no address to list, only %s; " LIST_THEM_OR_ANY,
				      left_out_names[why]);
	if (parser->left_out[LEFT_OTHER_TYPES])
		return refuse(
			parser->origin,
			"it holds no address, only other indicators such as domains, URLs or hashes; take the publisher's list of addresses");
	return refuse(
		parser->origin,
		"it holds no address, so it is empty or not an address list; check the file or the download");
}

int parser_finish(struct parser *parser)
{
	/* Whether --where picks anything is judged over all files. */
	uint64_t unpicked = parser->where ? parser->left_out[LEFT_UNPICKED] : 0;
	uint64_t entries = parser->nr_read + unpicked;

	if (parser_check_limits(parser))
		return -1;
	bag_resolve(&parser->listed);
	report(parser);
	if (!addrset_count(&parser->listed.entries.ranges) && !unpicked &&
	    (parser->skipped || !parser->options->allow_empty))
		return refuse_no_entries(parser);
	if (parser->skipped_lines > entries)
		return refuse(
			parser->origin,
			"most lines hold no address (%" PRIu64 " skipped, %" PRIu64
			" read), so it is not an address list; check the file or the download",
			parser->skipped_lines, entries);
	if (parser->skipped && parser->options->strict)
		return refuse(
			parser->origin,
			"--strict allows nothing to be skipped; correct the lines above, or leave the option out");
	return 0;
}
