// SPDX-License-Identifier: GPL-2.0
/* Putting a state in a file so that a crash leaves either the old one or the new. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/state/state.h"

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

/* Closes @fd. */
static int write_to(int fd, const struct state *state, bool sync)
{
	FILE *out = fdopen(fd, "w");
	int err = 0;

	if (!out) {
		close(fd);
		return -ENOMEM;
	}
	state_write(out, state);
	if (fflush(out) || ferror(out) || (sync && fsync(fd)))
		err = errno ? -errno : -EIO;
	if (fclose(out) && !err)
		err = -errno;
	return err;
}

/* Best effort: the file is in place by now, and some file systems cannot do this. */
static void sync_directory(char *path)
{
	int fd = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
}

/* A new file is for its owner only, as the lists are. One that is replaced keeps its access. */
static int replace(const char *path, const struct stat *old, const struct state *state)
{
	char target[PATH_MAX], temporary[PATH_MAX + sizeof(".XXXXXX")];
	int fd, err = follow_links(path, target);

	if (err)
		return err;
	snprintf(temporary, sizeof(temporary), "%s.XXXXXX", target);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		return -errno;
	if (old && !fchown(fd, old->st_uid, old->st_gid))
		fchmod(fd, old->st_mode & 0777);
	err = write_to(fd, state, true);
	if (!err && rename(temporary, target))
		err = -errno;
	if (err)
		unlink(temporary);
	else
		sync_directory(target);
	return err;
}

static int write_in_place(const char *path, const struct state *state)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);

	return fd < 0 ? -errno : write_to(fd, state, false);
}

/* These lead to a file that is open, and a rename would take it from under its writer. */
static bool names_descriptor(const char *path)
{
	return !strcmp(path, "/dev/stderr") || strstr(path, "/dev/fd/") == path ||
	       strstr(path, "/proc/self/fd/") == path;
}

int state_write_file(const char *path, const struct state *state)
{
	struct stat old;

	if (stat(path, &old))
		return replace(path, NULL, state);
	if (S_ISREG(old.st_mode) && !names_descriptor(path))
		return replace(path, &old, state);
	return write_in_place(path, state);
}
