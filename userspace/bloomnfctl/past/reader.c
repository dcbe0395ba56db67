// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "bloomnfctl/past/reader.h"
#include "bloomnfctl/past/times.h"
#include "cli/print.h"
#include "cli/program.h"
#include "history/catch_up.h"

static const char *advice_for(int err)
{
	switch (err) {
	case -ENOENT:
		return "; nothing has been recorded there, as bloomnf-history.service would do";
	case -EACCES:
		return "; only root may read it, so try sudo";
	case -EBADMSG:
		return "; once it is moved away, the service begins a new one";
	default:
		return "";
	}
}

int reader_check(const struct past *past)
{
	int err = db_result(past->db);

	if (err)
		notice("%s%s", library_error.message, advice_for(err));
	*library_error.message = '\0';
	return err;
}

int reader_open(struct past *past, const struct options *options)
{
	/* So that the history reaches it. */
	time_now();
	if (!options->history)
		catch_up();
	past_read(past, db_open(options->history ?: HISTORY_FILE));
	if (reader_check(past))
		return -1;
	return past->recorded.ended ? 0 : fail("nothing has been recorded yet");
}

void reader_close(struct past *past)
{
	past_free(past);
	db_close(past->db);
}

int require_address(const struct range *range)
{
	char text[RANGE_TEXT_SIZE];

	if (!u128_cmp(range->first, range->last))
		return 0;
	return fail("the history answers for single addresses; give one of %s",
		    range_text(range, text));
}

int take_span(const struct options *options, struct span *span)
{
	char since[TIME_TEXT_SIZE], until[TIME_TEXT_SIZE];

	if (given(options, OPT_SINCE))
		span->began = options->since;
	if (given(options, OPT_UNTIL) && options->until < time_now())
		span->ended = options->until;
	if (span->began > time_now())
		return fail("%s is in the future", time_text(span->began, DATE_AND_TIME, since));
	if (span->began < span->ended)
		return 0;
	return fail("the period would begin at %s, but end at %s",
		    time_text(span->began, DATE_AND_TIME, since),
		    time_text(span->ended, DATE_AND_TIME, until));
}
