// SPDX-License-Identifier: GPL-2.0
#include "bloomnfctl/past/period.h"
#include "bloomnfctl/past/times.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/utf8.h"

static const char *const ending_names[] = {
	[ENDING_EXPIRY] = "expired", [ENDING_REMOVAL] = "removed", [ENDING_RENEWAL] = "renewed",
	[ENDING_POLICY] = "policy",  [ENDING_NONE] = NULL,
};

static bool is_widened(const struct period *period)
{
	return range_cmp(&period->reach, &period->entry) != 0;
}

/* "added by bloomnfctl (user ann)" */
static void print_deed(const char *deed, const struct author *author)
{
	char name[QUOTED_SIZE(AUTHOR_NAME_SIZE)];

	if (*author->program)
		printf("%s by %s", deed, utf8_escape(author->program, name));
	else
		printf("%s at an earlier time, which was not recorded", deed);
	if (*author->feed)
		printf(" (feed %s)", utf8_escape(author->feed, name));
	if (*author->user)
		printf(" (user %s)", utf8_escape(author->user, name));
}

static void print_beginning(const struct period *period)
{
	char time[TIME_TEXT_SIZE];

	printf("    from  %s  ", time_text(period->span.began, DATE_AND_TIME, time));
	if (period->follows_policy) {
		print_deed("policy set", &period->policy_by);
		printf("; ");
	}
	print_deed(period->is_loaded ? "loaded" : "added", &period->made_by);
	putchar('\n');
}

static void print_end(const struct past *past, const struct period *period)
{
	char time[TIME_TEXT_SIZE];

	if (period->ending == ENDING_NONE) {
		printf("    still in force at %s\n",
		       time_text(past->recorded.ended, DATE_AND_TIME, time));
		return;
	}
	printf("    until %s  ", time_text(period->span.ended, DATE_AND_TIME, time));
	if (period->ending == ENDING_EXPIRY)
		printf(period->span.ended > past->recorded.ended ? "due to expire" : "expired");
	else
		print_deed(period->ending == ENDING_POLICY ? "policy changed" :
							     ending_names[period->ending],
			   &period->ended_by);
	putchar('\n');
}

void print_periods(const struct past *past, const struct periods *periods)
{
	char range[RANGE_TEXT_SIZE], comment[QUOTED_SIZE(BLOOMNF_MAX_COMMENT_LEN)];

	for (size_t i = 0; i < periods->count; i++) {
		const struct period *period = &periods->at[i];

		printf("  list %s (", period->list->name);
		print_policy(&period->list->policy);
		printf("): %s", range_text(&period->entry, range));
		if (is_widened(period))
			printf(", widened to %s", range_text(&period->reach, range));
		if (*period->comment)
			printf(", %s", utf8_quote(period->comment, comment));
		putchar('\n');
		print_beginning(period);
		print_end(past, period);
	}
}

static void json_author(const char *key, const struct author *author)
{
	json_member(key);
	json_string_or_null("program", author->program);
	json_string_or_null("user", author->user);
	json_string_or_null("feed", author->feed);
	json_object_end();
}

static void json_period(const struct period *period)
{
	json_object();
	json_string("list", period->list->name);
	json_policy(&period->list->policy);
	json_range("address", &period->entry);
	json_string("part", period->is_loaded ? "loaded" : "added");
	json_range_or_null("widened_to", is_widened(period) ? &period->reach : NULL);
	json_string_or_null("comment", period->comment);
	json_number("since", time_seconds(period->span.began));
	json_number_or_null("until", period->ending != ENDING_NONE,
			    time_seconds(period->span.ended));
	json_string_or_null("ending", ending_names[period->ending]);
	json_author("made_by", &period->made_by);
	json_author("policy_by", &period->policy_by);
	json_author("ended_by", &period->ended_by);
	json_object_end();
}

void json_periods(const char *key, const struct periods *periods)
{
	json_array(key);
	for (size_t i = 0; i < periods->count; i++)
		json_period(&periods->at[i]);
	json_array_end();
}
