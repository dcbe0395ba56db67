// SPDX-License-Identifier: GPL-2.0
/* history */
#include <stdlib.h>

#include "bloomnfctl/arguments.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/past/period.h"
#include "bloomnfctl/past/reader.h"
#include "bloomnfctl/past/times.h"
#include "cli/json_writer.h"
#include "cli/print.h"

#define MAX_GAPS_PRINTED 5

struct account {
	struct past past;
	struct range address;
	size_t nr_addresses;
	struct span span; /* the recorded part of what was asked for */
	const struct span *gaps; /* those that reach into it */
	size_t nr_gaps;
	struct periods periods;
};

static int take_address(const struct range *range, void *arg)
{
	struct account *account = arg;

	account->address = *range;
	account->nr_addresses++;
	return require_address(range);
}

static int narrow_to_recorded(struct account *account)
{
	const struct past *past = &account->past;
	char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];

	account->span = span_common(account->span, (struct span){ past->recorded.began,
								  past->recorded.ended + 1 });
	for (size_t i = 0; i < past->nr_gaps; i++)
		if (!span_is_empty(span_common(past->gaps[i], account->span)) &&
		    !account->nr_gaps++)
			account->gaps = &past->gaps[i];
	if (span_is_empty(account->span))
		return fail("that time was not recorded: the history is from %s to %s",
			    time_text(past->recorded.began, DATE_AND_TIME, from),
			    time_text(past->recorded.ended, DATE_AND_TIME, to));
	if (account->gaps && account->gaps->began <= account->span.began &&
	    account->gaps->ended >= account->span.ended)
		return fail("that time was not recorded: the history has a gap from %s to %s",
			    time_text(account->gaps->began, DATE_AND_TIME, from),
			    time_text(account->gaps->ended, DATE_AND_TIME, to));
	return 0;
}

static void print_gaps(const struct account *account)
{
	size_t first = account->nr_gaps > MAX_GAPS_PRINTED ? account->nr_gaps - MAX_GAPS_PRINTED :
							     0;
	char from[TIME_TEXT_SIZE], length[DURATION_TEXT_SIZE];

	if (account->nr_gaps)
		puts("Not recorded:");
	if (first)
		printf("  %zu earlier %s, which --json shows\n", first,
		       plural(first, "gap", "gaps"));
	for (size_t i = first; i < account->nr_gaps; i++) {
		const struct span *gap = &account->gaps[i];

		printf("  %s from %s\n",
		       gap->ended - gap->began < 1000 ?
			       "under 1s" :
			       duration_format((gap->ended - gap->began) / 1000, length),
		       time_text(gap->began, DATE_AND_TIME, from));
	}
}

static void print_account(const struct account *account)
{
	char address[RANGE_TEXT_SIZE], from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
	size_t count = account->periods.count;

	printf("%s: ", range_text(&account->address, address));
	if (count)
		printf("%zu %s", count, plural(count, "period", "periods"));
	else
		printf("on no list");
	printf(" in what was recorded from %s to %s\n",
	       time_text(account->span.began, DATE_AND_TIME, from),
	       time_text(account->span.ended, DATE_AND_TIME " %Z", to));
	print_periods(&account->past, &account->periods);
	print_gaps(account);
}

static void json_span(const struct span *span)
{
	json_number("since", time_seconds(span->began));
	json_number("until", time_seconds(span->ended));
}

static void json_account(const struct account *account)
{
	json_begin();
	json_range("address", &account->address);
	json_span(&account->span);
	json_periods("periods", &account->periods);
	json_array("gaps");
	for (size_t i = 0; i < account->nr_gaps; i++) {
		json_object();
		json_span(&account->gaps[i]);
		json_object_end();
	}
	json_array_end();
	json_end();
}

int cmd_history(struct client *client __always_unused, const struct options *options)
{
	struct account account = { .span.ended = NO_END };
	int err = walk_arguments(options, take_address, &account);

	if (!err && account.nr_addresses != 1)
		return fail("give one address");
	if (err || take_span(options, &account.span))
		return -1;
	err = reader_open(&account.past, options) ?: narrow_to_recorded(&account);
	if (!err) {
		account.periods = past_periods(&account.past, &account.address, account.span);
		err = reader_check(&account.past);
	}
	if (!err && prints_json)
		json_account(&account);
	else if (!err)
		print_account(&account);
	free(account.periods.at);
	reader_close(&account.past);
	return err;
}
