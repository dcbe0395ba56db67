// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "bloomnfctl/past/period.h"
#include "bloomnfctl/past/query.h"
#include "bloomnfctl/past/reader.h"
#include "bloomnfctl/past/times.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"
#include "history/verdict.h"

static int require_recorded(const struct past *past, int64_t time)
{
	char asked[TIME_TEXT_SIZE], from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
	const struct span *gap = past_gap_at(past, time);

	time_text(time, DATE_AND_TIME, asked);
	if (time < past->recorded.began)
		return fail("%s was not recorded: the history begins at %s", asked,
			    time_text(past->recorded.began, DATE_AND_TIME, from));
	if (time > past->recorded.ended && time > time_now())
		return fail("%s was not recorded: it is in the future", asked);
	if (time > past->recorded.ended)
		return fail("%s was not recorded: the history ends at %s", asked,
			    time_text(past->recorded.ended, DATE_AND_TIME, to));
	if (gap)
		return fail("%s was not recorded: the history has a gap from %s to %s", asked,
			    time_text(gap->began, DATE_AND_TIME, from),
			    time_text(gap->ended, DATE_AND_TIME, to));
	return 0;
}

static void show(const struct past *past, const struct range *address, int64_t time,
		 const struct periods *periods, bool blocked)
{
	char text[RANGE_TEXT_SIZE], when[TIME_TEXT_SIZE];

	if (!prints_json) {
		printf("%s: %s at %s\n", range_text(address, text),
		       blocked ? "blocked" : "not blocked",
		       time_text(time, DATE_AND_TIME " %Z", when));
		print_periods(past, periods);
		return;
	}
	json_object();
	json_range("address", address);
	json_number("at", time_seconds(time));
	json_bool("blocked", blocked);
	json_periods("matches", periods);
	json_object_end();
}

static int query_all(const struct past *past, int64_t time, const struct entries *addresses,
		     const struct bloomnf_policy *about)
{
	bool all_blocked = true;
	int err = 0;

	if (prints_json) {
		json_begin();
		json_array("results");
	}
	for (size_t i = 0; !err && i < addresses->count; i++) {
		const struct range *address = &addresses->at[i].prefix;
		struct periods held = past_periods(past, address, (struct span){ time, time + 1 });
		bool blocked = periods_block(&held, address->family, about);

		err = reader_check(past);
		if (!err)
			show(past, address, time, &held, blocked);
		all_blocked &= blocked;
		free(held.at);
	}
	if (prints_json) {
		json_array_end();
		json_end();
	}
	return err ?: all_blocked ? STATUS_DONE : STATUS_NO;
}

int query_past(const struct options *options, const struct entries *addresses,
	       const struct bloomnf_policy *about)
{
	struct past past;
	int result;

	for (size_t i = 0; i < addresses->count; i++)
		if (require_address(&addresses->at[i].prefix))
			return -1;
	result = reader_open(&past, options) ?: require_recorded(&past, options->at);
	result = result ?: query_all(&past, options->at, addresses, about);
	reader_close(&past);
	return result;
}
