// SPDX-License-Identifier: GPL-2.0
/* status */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/cmd/stats.h"
#include "change/health/health.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/utf8.h"

/* What a terminal of 80 by 24 has left beside the summary and the prompt. */
#define COLUMNS 80
#define PROBLEM_ROWS 15
#define MAX_NAMED 3
#define LABEL "%-10s"
#define MESSAGE_MARK "- "
#define ADVICE_MARK "    "

struct tally {
	uint64_t lists, entries;
};

static struct tally tally_action(const struct lists *lists, enum bloomnf_action action)
{
	struct tally tally = { 0 };

	for (size_t i = 0; i < lists->count; i++) {
		if (lists->at[i].policy.action != action)
			continue;
		tally.lists++;
		tally.entries += lists->at[i].loaded + lists->at[i].added;
	}
	return tally;
}

static void print_lists(const struct lists *lists)
{
	static const enum bloomnf_action actions[] = { BLOOMNF_ACTION_DROP, BLOOMNF_ACTION_ALLOW,
						       BLOOMNF_ACTION_MARK, BLOOMNF_ACTION_COUNT };
	const char *separator = "";

	printf(LABEL "%s", "Lists", lists->count ? "" : "none");
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		struct tally tally = tally_action(lists, actions[i]);

		if (!tally.lists)
			continue;
		printf("%s%" PRIu64 " %s (%" PRIu64 " %s)", separator, tally.lists,
		       action_name(actions[i]), tally.entries,
		       plural(tally.entries, "entry", "entries"));
		separator = ", ";
	}
	putchar('\n');
}

static void print_drops(const struct health *health)
{
	uint64_t packets = health->stats.value[BLOOMNF_A_STATS_PACKETS], most = 0;
	const char *busiest = NULL;

	for (size_t i = 0; i < health->lists.count; i++) {
		const struct list_info *list = &health->lists.at[i];

		if (list->policy.action != BLOOMNF_ACTION_DROP || list->packets <= most)
			continue;
		most = list->packets;
		busiest = list->name;
	}
	printf(LABEL "%" PRIu64 " of %" PRIu64 " %s", "Dropped",
	       health->stats.value[BLOOMNF_A_STATS_DROPPED], packets,
	       plural(packets, "packet", "packets"));
	if (busiest)
		printf("; the busiest list is %s", busiest);
	putchar('\n');
}

static size_t count_rules(const struct lists *lists)
{
	size_t count = 0;

	for (size_t i = 0; i < lists->count; i++)
		count += bloomnf_policy_has_rule(&lists->at[i].policy);
	return count;
}

static void print_rules(const struct health *health)
{
	uint64_t made = health->stats.value[BLOOMNF_A_STATS_AUTOBANS];
	size_t count = count_rules(&health->lists), named = 0;

	if (!count)
		return;
	printf(LABEL "%zu %s (", "Autoban", count, plural(count, "rule", "rules"));
	for (size_t i = 0; i < health->lists.count && named < MAX_NAMED; i++)
		if (bloomnf_policy_has_rule(&health->lists.at[i].policy))
			printf("%s%s", named++ ? ", " : "", health->lists.at[i].name);
	printf("%s); %" PRIu64 " %s made, %" PRIu64 " refused\n", named < count ? ", ..." : "",
	       made, plural(made, "ban", "bans"),
	       health->stats.value[BLOOMNF_A_STATS_AUTOBANS_REFUSED]);
}

static void print_feeds(const struct health *health)
{
	size_t spared = health->feeds.spared_ranges;

	printf(LABEL "%zu enabled", "Feeds", health->feeds.enabled);
	if (health->feeds.enabled)
		printf(", %zu ok", health->feeds.ok);
	if (spared)
		printf("; %zu %s spared", spared, plural(spared, "range is", "ranges are"));
	putchar('\n');
}

static const char *hook_text(const struct health *health, size_t index)
{
	if (!health->attachments.at[index].is_active)
		return "absent";
	return health->at_xdp[index] ? "xdp" : "ingress";
}

static void print_attachments(const struct health *health)
{
	size_t count = health->attachments.count;
	char name[QUOTED_SIZE(IF_NAMESIZE)];

	printf(LABEL, "Attached");
	for (size_t i = 0; i < count && i < MAX_NAMED; i++)
		printf("%s%s (%s)", i ? ", " : "",
		       utf8_escape(health->attachments.at[i].interface, name),
		       hook_text(health, i));
	if (count > MAX_NAMED)
		printf(" and %zu more", count - MAX_NAMED);
	putchar('\n');
}

static void print_summary(const struct health *health)
{
	char used[SIZE_TEXT_SIZE], cap[SIZE_TEXT_SIZE];

	printf(LABEL "%s, using %s of at most %s\n", "Module", health->version,
	       size_text(health->stats.value[BLOOMNF_A_STATS_MEMORY_BYTES], used),
	       size_text(health->memory_cap, cap));
	print_lists(&health->lists);
	print_drops(health);
	print_rules(health);
	if (health->feeds.known)
		print_feeds(health);
	if (!health->is_host)
		printf(LABEL "%s\n", "Saved", "no: this is not the host's network namespace");
	if (health->attachments.count)
		print_attachments(health);
	putchar('\n');
}

static size_t rows_of(const char *mark, const char *text)
{
	return (strlen(mark) + strlen(text) + COLUMNS - 1) / COLUMNS;
}

/* With at most @limit problems of each subject. */
static size_t count_rows(const struct health *health, size_t limit)
{
	size_t rows = 0;

	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		const struct problems *problems = &health->problems[subject];

		for (size_t i = 0; i < problems->count && i < limit; i++)
			rows += rows_of(MESSAGE_MARK, problems->at[i].message) +
				rows_of(ADVICE_MARK, problems->at[i].advice);
	}
	return rows;
}

/* Many problems of one subject must not hide one of another. */
static size_t limit_for_screen(const struct health *health)
{
	size_t limit = PROBLEM_ROWS;

	while (limit > 1 && count_rows(health, limit) > PROBLEM_ROWS)
		limit--;
	return limit;
}

static void print_problems(const struct health *health, size_t limit)
{
	size_t left = count_problems(health);

	if (left)
		printf("%zu %s attention:\n", left, plural(left, "problem needs", "problems need"));
	else
		puts("All is well.");
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		const struct problems *problems = &health->problems[subject];

		for (size_t i = 0; i < problems->count && i < limit; i++, left--) {
			print_line(MESSAGE_MARK "%s", problems->at[i].message);
			print_line(ADVICE_MARK "%s", problems->at[i].advice);
		}
	}
	if (left)
		printf("'bloomnfctl status --verbose' shows %zu more.\n", left);
}

static void print_text(const struct health *health, bool verbose)
{
	if (health->has_module)
		print_summary(health);
	print_problems(health, verbose ? SIZE_MAX : limit_for_screen(health));
}

static void print_json(const struct health *health)
{
	struct tally drop = tally_action(&health->lists, BLOOMNF_ACTION_DROP);
	const uint64_t *stats = health->stats.value;
	bool has_feeds = health->feeds.known;

	json_begin();
	json_bool("healthy", !count_problems(health));
	json_problems(health);
	json_string_or_null("module_version", health->version);
	json_number("drop_lists", drop.lists);
	json_number("drop_entries", drop.entries);
	json_number("packets", stats[BLOOMNF_A_STATS_PACKETS]);
	json_number("dropped", stats[BLOOMNF_A_STATS_DROPPED]);
	json_number("autoban_rules", count_rules(&health->lists));
	json_number("autobans", stats[BLOOMNF_A_STATS_AUTOBANS]);
	json_number("autobans_refused", stats[BLOOMNF_A_STATS_AUTOBANS_REFUSED]);
	json_number("memory_bytes", stats[BLOOMNF_A_STATS_MEMORY_BYTES]);
	json_number_or_null("memory_cap_bytes", health->has_module, health->memory_cap);
	json_number_or_null("feeds_enabled", has_feeds, health->feeds.enabled);
	json_number_or_null("feeds_ok", has_feeds, health->feeds.ok);
	json_number_or_null("spared_ranges", has_feeds, health->feeds.spared_ranges);
	json_end();
}

static void print_health_metrics(const struct health *health)
{
	print_metric_header("healthy", "1 if nothing needs attention.");
	printf("bloomnf_healthy %d\n", !count_problems(health));
	print_metric_header("problems", "Problems that need attention.");
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++)
		printf("bloomnf_problems{subject=\"%s\"} %zu\n", subject_name(subject),
		       health->problems[subject].count);
	if (health->has_module)
		print_metrics(&health->stats, &health->lists);
}

static int print_health(const struct health *health, const struct options *options)
{
	/* Metrics tell of a problem, and must be collected then too. */
	if (given(options, OPT_PROMETHEUS)) {
		print_health_metrics(health);
		return STATUS_DONE;
	}
	if (prints_json)
		print_json(health);
	else
		print_text(health, given(options, OPT_VERBOSE));
	return count_problems(health) ? STATUS_NO : STATUS_DONE;
}

int cmd_status(struct client *client __always_unused, const struct options *options)
{
	struct health health;
	int result = health_examine(&health) ?: print_health(&health, options);

	health_free(&health);
	return result;
}
