// SPDX-License-Identifier: GPL-2.0
/* enable and disable */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/program.h"
#include "feeds/cmd/commands.h"
#include "feeds/record.h"
#include "feeds/steps.h"

/* How to take back the enabling of a country or an AS that does not exist. */
struct undo {
	bool is_possible, was_disabled;
	char *text; /* NULL if there was no file */
};

static bool have_same_key(const char *line, const char *other)
{
	char *copies[] = { xasprintf("%s", line), xasprintf("%s", other) };
	char *keys[2], *value;
	bool is_same = split_setting(copies[0], &keys[0], &value) &&
		       split_setting(copies[1], &keys[1], &value) && keys[0] && keys[1] &&
		       !strcmp(keys[0], keys[1]);

	free(copies[0]);
	free(copies[1]);
	return is_same;
}

static void split_lines(const char *text, struct strings *lines)
{
	while (*text) {
		int len = (int)strcspn(text, "\n");

		strings_add(lines, "%.*s", len, text);
		text += len + !!text[len];
	}
}

static bool has_key_of(const struct strings *lines, size_t count, const char *line)
{
	for (size_t i = 0; i < count; i++)
		if (have_same_key(lines->at[i], line))
			return true;
	return false;
}

/* Puts @settings where the first line with their key stood, or else at the end. Frees @text. */
static char *apply_settings(char *text, const struct strings *settings)
{
	struct strings old = { 0 }, lines = { 0 };

	if (!settings->count)
		return text;
	split_lines(text, &old);
	for (size_t i = 0; i < old.count; i++) {
		if (!has_key_of(settings, settings->count, old.at[i]))
			strings_add(&lines, "%s", old.at[i]);
		for (size_t j = 0; j < settings->count; j++)
			if (have_same_key(settings->at[j], old.at[i]) &&
			    !has_key_of(&old, i, old.at[i]))
				strings_add(&lines, "%s", settings->at[j]);
	}
	for (size_t j = 0; j < settings->count; j++)
		if (!has_key_of(&old, old.count, settings->at[j]))
			strings_add(&lines, "%s", settings->at[j]);
	free(text);
	text = strings_join(&lines, "\n", "\n");
	strings_free(&old);
	strings_free(&lines);
	return text;
}

/* Two lists of all but some countries would block everyone, so new countries replace the old. */
static char *apply_urls(char *text, const char *fresh)
{
	struct strings lines = { 0 }, urls = { 0 };

	split_lines(fresh, &lines);
	for (size_t i = 0; i < lines.count; i++)
		if (have_same_key(lines.at[i], "url = any"))
			strings_add(&urls, "%s", lines.at[i]);
	text = apply_settings(text, &urls);
	strings_free(&lines);
	strings_free(&urls);
	return text;
}

/* Returns the text of the feed's file, given the @old one if there is any; or NULL with errno. */
static char *compose(const char *name, const struct choice *choice, const char *old,
		     const struct strings *settings)
{
	char *text, *fresh;

	if (old && !(choice->template && choice->template->is_one_feed))
		return apply_settings(xasprintf("%s", old), settings);
	fresh = catalogue_text(name, choice);
	if (!fresh || !old)
		return fresh ? apply_settings(fresh, settings) : NULL;
	text = apply_urls(xasprintf("%s", old), fresh);
	free(fresh);
	return apply_settings(text, settings);
}

static int check_text(struct report *report, const char *path, const char *text)
{
	struct error error;
	struct feed feed;
	int err = feed_parse(&feed, report->feed, path, text, &error);

	feed_free(&feed);
	return err ? report_failure(report, "%s", error.message) : 0;
}

static int write_feed_file(struct report *report, const char *path, const char *text)
{
	mode_t mask = umask(022);
	int err;

	mkdir(FEEDS_PARENT, 0755);
	mkdir(FEEDS_DIR, 0755);
	umask(mask);
	err = write_text(path, text, 0644);
	if (err)
		return report_failure(report, "cannot write %s: %s", path, strerror(-err));
	report->changed = true;
	return 0;
}

static int enable_feed(struct report *report, const struct choice *choice,
		       const struct strings *settings, struct undo *undo)
{
	const struct path file = make_path(FEED_FILE, report->feed);
	const struct path disabled = make_path(DISABLED_FILE, report->feed);
	const char *from = exists(file.text) ? file.text : disabled.text;
	char *text;
	int err = 0;

	undo->text = read_text(from);
	if (!undo->text && exists(from))
		return report_failure(report, "cannot read %s: %s", from, open_error(errno));
	text = compose(report->feed, choice, undo->text, settings);
	if (!text)
		return report_failure(report, "%s",
				      errno == ENOENT ? NO_SUCH_FEED : open_error(errno));

	if (!undo->text || strcmp(text, undo->text) != 0) {
		undo->is_possible = choice->template;
		err = check_text(report, file.text, text) ?:
			      write_feed_file(report, undo->text ? from : file.text, text);
	}
	free(text);
	if (!err && undo->text && from == disabled.text) {
		if (rename(disabled.text, file.text))
			return report_failure(report, "cannot rename %s: %s", from,
					      strerror(errno));
		undo->was_disabled = true;
		report->changed = true;
	}
	if (!err)
		say(report->feed, "enabled in %s", file.text);
	return err;
}

static void show_terms(const char *name)
{
	struct error ignored;
	struct feed feed;

	if (!feed_read(&feed, name, PATH(FEED_FILE, name), &ignored) && feed.non_commercial)
		notice("%s: for non-commercial use only: %s", name, feed.terms ?: "see its terms");
	feed_free(&feed);
}

/* Left enabled, a mistyped code would fail the service at every run. */
static void take_back(struct report *report, const struct undo *undo)
{
	const struct path file = undo->was_disabled ? make_path(DISABLED_FILE, report->feed) :
						      make_path(FEED_FILE, report->feed);

	/* Or else the timer would load the countries of before, and it knows of no SSH session. */
	if (undo->was_disabled && rename(PATH(FEED_FILE, report->feed), file.text))
		return;
	if (undo->text ? write_text(file.text, undo->text, 0644) : unlink(file.text))
		return;
	if (!undo->text)
		unlink(PATH(STATE_FILE, report->feed));
	report->changed = false;
	report_failure(report, "the publisher knows no such code, so %s is %s", file.text,
		       undo->text ? "as it was" : "removed again");
}

int cmd_enable(const struct request *request)
{
	struct choices choices;
	struct reports reports;
	struct undo *undos;

	if (choose_feeds(request, &choices)) {
		choices_free(&choices);
		return -1;
	}
	reports = reports_new(&choices.names, 0);
	undos = xcalloc(reports.count, sizeof(*undos));

	lock(LOCK_CHANGES, "");
	for (size_t i = 0; i < reports.count; i++)
		if (!reports.at[i].failed &&
		    !enable_feed(&reports.at[i], &choices.at[i], &request->settings, &undos[i]))
			show_terms(reports.at[i].feed);
	unlock(LOCK_CHANGES, "");
	refresh_feeds(&reports, REFRESH);

	for (size_t i = 0; i < reports.count; i++) {
		if (reports.at[i].is_missing && undos[i].is_possible)
			take_back(&reports.at[i], &undos[i]);
		free(undos[i].text);
	}
	free(undos);
	choices_free(&choices);
	return reports_finish(&reports);
}

static int disable_feed(struct report *report)
{
	const struct path file = make_path(FEED_FILE, report->feed);
	const struct path disabled = make_path(DISABLED_FILE, report->feed);

	if (!exists(file.text)) {
		if (!exists(disabled.text) && !exists(catalogue_path(report->feed).text))
			return report_failure(report, NO_SUCH_FEED);
		say(report->feed, "disabled already");
		return 0;
	}
	find_list_of(report->feed, report->list);
	if (exists(disabled.text))
		return report_failure(report, "%s is in the way; remove it first", disabled.text);
	if (rename(file.text, disabled.text))
		return report_failure(report, "cannot rename %s: %s", file.text, strerror(errno));
	report->changed = true;
	say(report->feed,
	    "disabled; its list stays in force until 'bloomnf-feeds sync' or 'bloomnfctl destroy %s'",
	    *report->list ? report->list : "LIST");
	return 0;
}

int cmd_disable(const struct request *request)
{
	struct choices choices;
	struct reports reports;
	int err = choose_feeds(request, &choices);

	if (!err) {
		reports = reports_new(&choices.names, 0);
		lock(LOCK_CHANGES, "");
		for (size_t i = 0; i < reports.count; i++)
			if (!reports.at[i].failed)
				disable_feed(&reports.at[i]);
		unlock(LOCK_CHANGES, "");
		err = reports_finish(&reports);
	}
	choices_free(&choices);
	return err;
}
