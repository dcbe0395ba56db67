// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/program.h"
#include "cli/service.h"
#include "lib/duration.h"

/* The service holds this alone for each start and stop. */
#define LOCK_FILE RUN_DIR "/lock"
/* This is there while it waits for the lock, and between the two halves of a restart. */
#define BUSY_FILE RUN_DIR "/busy"
/* A restart can be cancelled, and then nobody removes the file. */
#define BUSY_SECONDS 30

static bool is_busy(void)
{
	struct stat status;

	return !stat(BUSY_FILE, &status) && llabs(time(NULL) - status.st_mtime) < BUSY_SECONDS;
}

bool module_is_frozen(void)
{
	FILE *parameter = fopen("/sys/module/bloomnf/parameters/frozen", "re");
	bool frozen = parameter && getc(parameter) == 'Y';

	if (parameter)
		fclose(parameter);
	return frozen;
}

bool is_run_by_service(void)
{
	return getenv("BLOOMNF_IN_SERVICE");
}

int service_hold(void)
{
	int lock = is_run_by_service() ? -1 : open(LOCK_FILE, O_RDONLY | O_CLOEXEC);

	while (lock >= 0 && !flock(lock, LOCK_SH) && is_busy()) {
		flock(lock, LOCK_UN);
		sleep_ms(100);
	}
	return lock;
}

void service_release(int hold)
{
	if (hold >= 0)
		close(hold);
}

void service_warn_if_unsaved(void)
{
	FILE *in = fopen(PROBLEM_FILE, "re");
	char problem[ERROR_SIZE];

	if (!in)
		return;
	if (fgets(problem, sizeof(problem), in))
		notice("this change may not survive a crash: %s", problem);
	fclose(in);
}
