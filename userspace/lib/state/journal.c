// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/replace.h"
#include "lib/state/journal.h"

#define CHECK "\ncheck "
#define MARK "bloomnf-journal 1 follows "
#define LINE_SIZE 128

/* A part of the mapped file. */
struct text {
	char *at;
	size_t len;
};

/* Beside a state in /tmp, anybody could have put it. */
static bool is_trusted(const struct stat *journal, const char *state_path)
{
	struct stat state;

	return S_ISREG(journal->st_mode) &&
	       (journal->st_uid == geteuid() ||
		(!stat(state_path, &state) && journal->st_uid == state.st_uid));
}

const char *journal_strerror(int err)
{
	return err == -EPERM ? "it must be a plain file, of this user or of the state's owner" :
			       strerror(-err);
}

int journal_open(struct journal *journal, const char *state_path, int flags)
{
	struct stat status;

	if (snprintf(journal->path, PATH_MAX, "%s" JOURNAL_SUFFIX, state_path) >= PATH_MAX)
		return -ENAMETOOLONG;
	if (lstat(journal->path, &status)) {
		if (errno != ENOENT || !(flags & O_CREAT))
			return -errno;
	} else if (!is_trusted(&status, state_path)) {
		return -EPERM;
	}
	journal->fd = open_locked(journal->path, flags);
	return journal->fd < 0 ? journal->fd : 0;
}

void journal_close(struct journal *journal)
{
	close(journal->fd);
}

static int map(const struct journal *journal, struct text *file)
{
	struct stat status;

	*file = (struct text){ 0 };
	if (fstat(journal->fd, &status))
		return -errno;
	if (!status.st_size)
		return 0;
	file->at = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, journal->fd, 0);
	if (file->at == MAP_FAILED)
		return -errno;
	file->len = status.st_size;
	return 0;
}

static void unmap(const struct text *file)
{
	if (file->len)
		munmap(file->at, file->len);
}

static size_t format_check(struct text lines, char check[LINE_SIZE])
{
	return snprintf(check, LINE_SIZE, "check %zu %08lx\n", lines.len,
			crc32_z(0, (const Bytef *)lines.at, lines.len));
}

static size_t format_mark(const struct moment *saved, char mark[LINE_SIZE])
{
	return snprintf(mark, LINE_SIZE, MARK "%" PRIu64 " %s %" PRIu64 "\n", saved->wall_ms,
			saved->boot_id, saved->boot_ms);
}

FILE *journal_begin_frame(struct journal *journal)
{
	int fd = fcntl(journal->fd, F_DUPFD_CLOEXEC, 0);
	FILE *out = fd < 0 ? NULL : fdopen(fd, "a");

	if (!out && fd >= 0)
		close(fd);
	journal->frame_start = lseek(journal->fd, 0, SEEK_END);
	return out;
}

static int seal_frame(const struct journal *journal, FILE *out)
{
	char check[LINE_SIZE];
	struct text file;
	int err = flush_stream(out) ?: map(journal, &file);

	if (err)
		return err;
	format_check((struct text){ file.at + journal->frame_start,
				    file.len - journal->frame_start },
		     check);
	unmap(&file);
	fputs(check, out);
	return flush_stream(out) ?: fdatasync(journal->fd) ? -errno : 0;
}

int journal_end_frame(struct journal *journal, FILE *out, int err)
{
	err = err ?: seal_frame(journal, out);
	fclose(out);
	if (err && ftruncate(journal->fd, journal->frame_start))
		return -errno;
	return err;
}

int journal_append_mark(struct journal *journal, const struct moment *saved)
{
	FILE *out = journal_begin_frame(journal);
	char mark[LINE_SIZE];

	if (!out)
		return -errno;
	format_mark(saved, mark);
	fputs(mark, out);
	return journal_end_frame(journal, out, 0);
}

/* Finds the first whole frame of @rest, gives its @lines, and leaves in @rest what follows. */
static bool next_frame(struct text *rest, struct text *lines)
{
	char *line = rest->at, check[LINE_SIZE];
	size_t left = rest->len, len;

	while (line && (line = memmem(line, left, CHECK, strlen(CHECK)))) {
		left = rest->len - (++line - rest->at);
		snprintf(check, sizeof(check), "%.*s",
			 (int)(left < LINE_SIZE ? left : LINE_SIZE - 1), line);
		lines->len = strtoul(check + strlen(CHECK) - 1, NULL, 10);
		if (lines->len > (size_t)(line - rest->at))
			continue;
		lines->at = line - lines->len;
		len = format_check(*lines, check);
		if (len <= left && !memcmp(line, check, len)) {
			*rest = (struct text){ line + len, left - len };
			return true;
		}
	}
	return false;
}

/* What is left of @file from the mark on; empty if there is none. */
static struct text from_mark(struct text file, const struct moment *saved)
{
	struct text rest = file, lines;
	char mark[LINE_SIZE];
	size_t len = format_mark(saved, mark);

	while (next_frame(&rest, &lines))
		if (lines.len == len && !memcmp(lines.at, mark, len))
			return (struct text){ lines.at, file.at + file.len - lines.at };
	return (struct text){ 0 };
}

off_t journal_find_mark(const struct journal *journal, const struct moment *saved)
{
	struct text file, tail;
	int err = map(journal, &file);

	if (err)
		return err;
	tail = from_mark(file, saved);
	unmap(&file);
	return tail.len ? (off_t)(file.len - tail.len) : -ENOENT;
}

static int replace_with(const char *path, struct text tail)
{
	struct replacement new;
	int err = replacement_begin(&new, path);

	if (err)
		return err;
	fwrite(tail.at, 1, tail.len, new.out);
	return replacement_commit(&new);
}

int journal_trim(struct journal *journal, const struct moment *saved)
{
	struct text file, tail;
	int err = map(journal, &file);

	if (err)
		return err;
	/* Without the mark, a later save has been here first. */
	tail = from_mark(file, saved);
	if (tail.len)
		err = replace_with(journal->path, tail);
	unmap(&file);
	return err;
}

static int replay_record(const struct journal *journal, struct text lines, struct state *state,
			 struct error *error)
{
	FILE *in = fmemopen(lines.at, lines.len, "r");
	struct state record;
	int err;

	if (!in)
		return error_set(error, -ENOMEM, OUT_OF_MEMORY);
	err = state_read_record(in, journal->path, &record, error);
	if (!err && state_apply(state, &record))
		err = error_set(error, -ENOMEM, OUT_OF_MEMORY);
	state_free(&record);
	fclose(in);
	return err;
}

int journal_replay(const struct journal *journal, struct state *state, struct replay *replay,
		   struct error *error)
{
	struct text file, rest, lines;
	int err = map(journal, &file);

	if (err)
		return error_set(error, err, "cannot read %.*s: %s", ERROR_SIZE / 2, journal->path,
				 strerror(-err));
	rest = from_mark(file, &state->saved);
	*replay = (struct replay){ .has_mark = rest.len };
	for (size_t left = rest.len; !err && next_frame(&rest, &lines); left = rest.len) {
		replay->nr_damaged += (size_t)(lines.at - file.at) != file.len - left;
		if (lines.len > strlen(MARK) && !memcmp(lines.at, MARK, strlen(MARK)))
			continue;
		replay->nr_records++;
		err = replay_record(journal, lines, state, error);
	}
	replay->nr_damaged += rest.len > 0;
	unmap(&file);
	if (!err && state_settle(state))
		return error_set(error, -ENOMEM, OUT_OF_MEMORY);
	return err;
}
