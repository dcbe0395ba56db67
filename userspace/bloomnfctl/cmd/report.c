// SPDX-License-Identifier: GPL-2.0
/* report */
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/past/reader.h"
#include "bloomnfctl/past/times.h"
#include "bloomnfctl/report/report.h"
#include "lib/replace.h"

/* A step is a line there. */
#define TERMINAL_STEPS 32

/* The present slot is a part of the default. A copy of a history ends where it does. */
static int choose_span(const struct past *past, const struct options *options, struct span *span)
{
	char time[TIME_TEXT_SIZE];

	*span = (struct span){ .ended = past->recorded.ended + 1 };
	if (!options->history && span->ended <= time_now())
		span->ended = time_now() + 1;
	if (take_span(options, span))
		return -1;
	if (!given(options, OPT_SINCE))
		span->began = span->ended - DAY_MS;
	if (span->began < past->recorded.began)
		span->began = past->recorded.began;
	if (span->began > past->recorded.ended)
		return fail("that time was not recorded: the history ends at %s",
			    time_text(past->recorded.ended, DATE_AND_TIME, time));
	if (!span_is_empty(*span))
		return 0;
	return fail("that time was not recorded: the history begins at %s",
		    time_text(past->recorded.began, DATE_AND_TIME, time));
}

static int write_page(const struct report *report, const char *path)
{
	struct replacement file;
	int err;

	if (!strcmp(path, "-")) {
		report_write_html(report, stdout);
		return 0;
	}
	err = replacement_begin(&file, path);
	if (!err) {
		report_write_html(report, file.out);
		err = replacement_commit(&file);
	}
	return err ? fail("cannot write %s: %s", path, strerror(-err)) : 0;
}

static int show(const struct report *report, const struct options *options)
{
	if (options->html)
		return write_page(report, options->html);
	if (prints_json)
		report_print_json(report);
	else
		report_print_text(report);
	return 0;
}

int cmd_report(struct client *client __always_unused, const struct options *options)
{
	struct report report = { 0 };
	struct health health = { 0 };
	struct past past;
	struct span span;
	int err;

	if (options->html && prints_json)
		return fail("give either --json or --html, not both");
	err = reader_open(&past, options) ?: choose_span(&past, options, &span);
	if (!err) {
		report_gather(&report, &past, span,
			      options->html || prints_json ? MAX_STEPS : TERMINAL_STEPS);
		err = reader_check(&past);
	}
	if (!err && !options->history) {
		err = health_examine(&health);
		report.health = &health;
	}
	err = err ?: show(&report, options);
	health_free(&health);
	report_free(&report);
	reader_close(&past);
	return err;
}
