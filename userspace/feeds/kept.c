// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "feeds/kept.h"

#define DOCUMENT_FILE KEPT_DIR "/%016" PRIx64

bool kept_open(const struct feed *feed, const struct source *source, struct document *document)
{
	struct document kept = { .is_kept = true };

	kept.fd = open_dated(PATH(DOCUMENT_FILE, feed->name, source->id), &kept.date);
	if (kept.fd < 0)
		return false;
	if (document->fd >= 0)
		close(document->fd);
	*document = kept;
	return true;
}

static void remove_all_but(const char *name, const struct strings *wanted)
{
	struct strings files = { 0 };

	find_names(PATH(KEPT_DIR, name), "", &files);
	for (size_t i = 0; i < files.count; i++)
		if (!strings_hold(wanted, files.at[i]))
			unlink(PATH(KEPT_DIR "/%s", name, files.at[i]));
	strings_free(&files);
}

static int keep(const char *name, uint64_t id, const struct document *document)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = document->date } };

	if (document->is_kept)
		return futimens(document->fd, times) ? -errno : 0;
	mkdir(PATH(KEPT_DIR, name), 0700);
	return write_copy(PATH(DOCUMENT_FILE, name, id), document->fd, document->date);
}

int kept_replace(const struct job *job)
{
	const struct feed *feed = &job->feed;
	struct strings wanted = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < feed->nr_sources; i++) {
		const struct document *document = &job->documents[i];
		uint64_t id = feed->sources[i].id;

		strings_add(&wanted, "%016" PRIx64, id);
		if (document->fd >= 0)
			err = keep(feed->name, id, document);
	}
	if (!err)
		remove_all_but(feed->name, &wanted);
	strings_free(&wanted);
	return err;
}

void kept_remove(const char *name)
{
	remove_all_but(name, &(struct strings){ 0 });
	rmdir(PATH(KEPT_DIR, name));
}
