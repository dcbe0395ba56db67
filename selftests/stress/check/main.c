// SPDX-License-Identifier: GPL-2.0
/* Runs one case against a freshly loaded module, in the network of harness/guest.sh. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "check.h"

#define TIME_LIMIT_S 1800
#define NOTES_FD 3

static uint32_t seed, percent;

void assert_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line)
{
	if (actual != expected)
		errx(1, "%s:%d: %s is %" PRId64 ", not %" PRId64, file, line, text, actual,
		     expected);
}

void note(const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	dprintf(NOTES_FD, "# %s\n", text);
}

unsigned int scaled(unsigned int count)
{
	return (count * percent + 99) / 100;
}

uint32_t random_below(uint64_t limit)
{
	static __thread unsigned short state[3];

	if (!(state[0] | state[1] | state[2]))
		memcpy(state, (unsigned short[]){ 1, seed, seed >> 16 }, sizeof(state));
	return (uint32_t)jrand48(state) * limit >> 32;
}

uint32_t random_between(uint32_t low, uint32_t high)
{
	return low + random_below((uint64_t)high - low + 1);
}

void run_on_cpu(int cpu)
{
	cpu_set_t only = { 0 };

	CPU_SET(cpu, &only);
	ASSERT(!sched_setaffinity(0, sizeof(only), &only));
}

int write_file(const char *path, const void *data, size_t length)
{
	int fd = open(path, O_WRONLY), result;

	if (fd < 0)
		return -errno;
	result = write(fd, data, length) < 0 ? -errno : 0;
	close(fd);
	return result;
}

int write_text(const char *path, const char *text)
{
	return write_file(path, text, strlen(text));
}

int remove_module(void)
{
	return syscall(SYS_delete_module, "bloomnf", O_NONBLOCK) ? -errno : 0;
}

void reload_module(void)
{
	const char *path = getenv("BLOOMNF_KO");
	int fd = path ? open(path, O_RDONLY) : -1;

	ASSERT(fd >= 0);
	EVENTUALLY(!remove_module());
	ASSERT(!syscall(SYS_finit_module, fd, "", 0));
	close(fd);
}

pid_t spawn(void (*fn)(unsigned int arg), unsigned int arg)
{
	pid_t child = fork();

	ASSERT(child >= 0);
	if (child)
		return child;
	ASSERT(!prctl(PR_SET_PDEATHSIG, SIGKILL));
	alarm(TIME_LIMIT_S);
	fn(arg);
	_exit(0);
}

int reap(pid_t child)
{
	int status;

	ASSERT_EQ(waitpid(child, &status, 0), child);
	return status;
}

static uint32_t setting(const char *name, uint32_t otherwise)
{
	const char *text = getenv(name);
	unsigned long value;
	char *end;

	if (!text || !*text)
		return otherwise;
	value = strtoul(text, &end, 10);
	if (*end || !value || value > UINT32_MAX)
		errx(2, "%s must be a number above 0", name);
	return value;
}

int main(int argc, char **argv)
{
	void (*run)(void);
	char symbol[128];

	if (!getenv("DISPOSABLE_HOST"))
		errx(2, "this wipes the host's lists; selftests/stress/run.sh runs it in a guest");
	seed = setting("SEED", 1);
	percent = setting("PERCENT", 100);
	alarm(TIME_LIMIT_S);

	snprintf(symbol, sizeof(symbol), "case_%s", argc == 2 ? argv[1] : "");
	run = dlsym(RTLD_DEFAULT, symbol);
	if (!run)
		errx(2, "usage: check CASE");
	run();
	return 0;
}
