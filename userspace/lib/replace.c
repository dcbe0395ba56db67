// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/replace.h"

#define MAX_SYMLINKS 40

/* Finds the name to rename onto. realpath() would refuse a link whose target is yet to be made. */
static int follow_links(const char *path, char target[PATH_MAX])
{
	char link[PATH_MAX];

	if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
		return -ENAMETOOLONG;
	for (int i = 0; i < MAX_SYMLINKS; i++) {
		ssize_t len = readlink(target, link, sizeof(link));
		char *slash = strrchr(target, '/'), *name;

		if (len < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -errno;
		name = slash && link[0] != '/' ? slash + 1 : target;
		if (name + len >= target + PATH_MAX)
			return -ENAMETOOLONG;
		memcpy(name, link, len);
		name[len] = '\0';
	}
	return -ELOOP;
}

/* A path in the directory of @target: a hidden one that ends in @suffix, or without one itself. */
static int beside(const char *target, const char *suffix, char path[PATH_MAX])
{
	const char *name = basename(target);
	int len = snprintf(path, PATH_MAX, "%.*s.%.200s%s", (int)(name - target), target,
			   *suffix ? name : "", suffix);

	return len < PATH_MAX ? 0 : -ENAMETOOLONG;
}

int open_locked(const char *name, int flags)
{
	for (;;) {
		int fd = open(name, flags | O_NOFOLLOW | O_CLOEXEC, 0600);
		struct stat status, named;
		int err;

		if (fd < 0)
			return -errno;
		if (flock(fd, LOCK_EX) || fstat(fd, &status)) {
			err = -errno;
			close(fd);
			return err;
		}
		if (!lstat(name, &named) && named.st_ino == status.st_ino &&
		    named.st_dev == status.st_dev)
			return fd;
		close(fd);
	}
}

static void unlock(struct replacement *file)
{
	unlink(file->new_name);
	unlink(file->lock_name);
	close(file->lock);
}

/* An unnamed file goes with the process. Where there are none, the next replacement cleans up.
 * A new file is for its owner only. One that is replaced keeps its access.
 */
static int create(struct replacement *file)
{
	char directory[PATH_MAX];
	struct stat old;
	int fd = -1;

	unlink(file->new_name);
	beside(file->target, "", directory);
	if (!access("/proc/self/fd", X_OK))
		fd = open(directory, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0600);
	file->is_unnamed = fd >= 0;
	if (fd < 0)
		fd = open(file->new_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd >= 0 && !stat(file->target, &old) && !fchown(fd, old.st_uid, old.st_gid))
		fchmod(fd, old.st_mode & 0777);
	return fd;
}

/* Takes the result of open(). */
static int open_stream(struct replacement *file, int fd)
{
	if (fd < 0)
		return -errno;
	file->out = fdopen(fd, "w");
	if (file->out)
		return 0;
	close(fd);
	return -ENOMEM;
}

/* These lead to a file that is open, and a rename would take it from under its writer. */
static bool names_descriptor(const char *path)
{
	return !strcmp(path, "/dev/stderr") || strstr(path, "/dev/fd/") == path ||
	       strstr(path, "/proc/self/fd/") == path;
}

int replacement_begin(struct replacement *file, const char *path)
{
	struct stat old;
	int err;

	file->in_place = !stat(path, &old) && (!S_ISREG(old.st_mode) || names_descriptor(path));
	if (file->in_place)
		return open_stream(file, open(path, O_WRONLY | O_APPEND | O_CLOEXEC));

	err = follow_links(path, file->target);
	if (!err)
		err = beside(file->target, ".lock", file->lock_name);
	if (!err)
		err = beside(file->target, ".new", file->new_name);
	file->lock = err ?: open_locked(file->lock_name, O_WRONLY | O_CREAT);
	if (file->lock < 0)
		return file->lock;
	err = open_stream(file, create(file));
	if (err)
		unlock(file);
	return err;
}

void sync_directory(const char *target)
{
	char directory[PATH_MAX];
	int fd;

	beside(target, "", directory);
	fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
}

static int put_in_place(struct replacement *file)
{
	char self[32];

	snprintf(self, sizeof(self), "/proc/self/fd/%d", fileno(file->out));
	if (fsync(fileno(file->out)) ||
	    (file->is_unnamed &&
	     linkat(AT_FDCWD, self, AT_FDCWD, file->new_name, AT_SYMLINK_FOLLOW)) ||
	    rename(file->new_name, file->target))
		return -errno;
	sync_directory(file->target);
	return 0;
}

int flush_stream(FILE *out)
{
	if (!fflush(out) && !ferror(out))
		return 0;
	return errno ? -errno : -EIO;
}

int replacement_commit(struct replacement *file)
{
	int err = flush_stream(file->out);

	if (!err && !file->in_place)
		err = put_in_place(file);
	replacement_abort(file);
	return err;
}

void replacement_abort(struct replacement *file)
{
	fclose(file->out);
	if (!file->in_place)
		unlock(file);
}
