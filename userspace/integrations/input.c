// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command_line.h"
#include "cli/program.h"
#include "integrations/input.h"

/* A line that fills the buffer is refused. */
#define BUFFER_SIZE 65536
#define PAUSE_NS 200000000

struct lines {
	const struct line_handler *handler;
	unsigned long number;
	bool overlong; /* the start of this line has been thrown away */
	bool all_good;
	size_t used;
	char buffer[BUFFER_SIZE + 1];
};

static volatile sig_atomic_t stopped;
/* Signals arrive only inside ppoll(), so they never cut a request short. */
static sigset_t polling_mask;

static void stop(int number)
{
	stopped = number;
}

static void catch_signals(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		sigaddset(&blocked, numbers[i]);
		signal(numbers[i], stop);
	}
	sigprocmask(SIG_BLOCK, &blocked, &polling_mask);
	signal(SIGPIPE, SIG_IGN);
}

void input_start(int argc, char **argv, const char *name, const char *about)
{
	const struct syntax syntax = { .name = name, .about = about };

	if (read_command_line(&syntax, argc, argv, NULL).nr_words) {
		notice("this takes no arguments, and reads standard input; see --help");
		exit(STATUS_ERROR);
	}
	catch_signals();
}

static void take_line(struct lines *lines, char *line, size_t len)
{
	const char *why = NULL;

	line[len] = '\0';
	lines->number++;
	if (lines->overlong)
		why = "it is too long";
	else if (strlen(line) != len)
		why = "it holds a zero byte";
	else if (line[strspn(line, " \t\r")])
		why = lines->handler->take(line, lines->handler->arg);

	lines->overlong = false;
	if (why) {
		notice("line %lu is ignored: %s", lines->number, why);
		lines->all_good = false;
	}
}

static void take_whole_lines(struct lines *lines)
{
	char *line = lines->buffer, *end = line + lines->used, *newline;

	while ((newline = memchr(line, '\n', end - line))) {
		take_line(lines, line, newline - line);
		line = newline + 1;
	}
	lines->used = end - line;
	memmove(lines->buffer, line, lines->used);
	if (lines->used == BUFFER_SIZE) {
		lines->overlong = true;
		lines->used = 0;
	}
}

/* Returns false at the end. */
static bool read_more(struct lines *lines)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	ssize_t len = -1;

	if (ppoll(&input, 1, NULL, &polling_mask) > 0)
		len = read(STDIN_FILENO, lines->buffer + lines->used, BUFFER_SIZE - lines->used);
	if (len < 0) {
		if (errno == EINTR || errno == EAGAIN)
			return true;
		notice("cannot read standard input: %s", strerror(errno));
		lines->all_good = false;
		return false;
	}
	lines->used += len;
	take_whole_lines(lines);
	if (!len && (lines->used || lines->overlong))
		take_line(lines, lines->buffer, lines->used);
	lines->handler->drained(lines->handler->arg);
	return len > 0;
}

bool input_read_lines(const struct line_handler *handler)
{
	struct lines lines = { .handler = handler, .all_good = true };

	while (!stopped && read_more(&lines))
		;
	return lines.all_good;
}

bool input_pause(void)
{
	struct timespec pause = { .tv_nsec = PAUSE_NS };
	struct pollfd hangup = { .fd = STDIN_FILENO };
	struct stat input;

	if (stopped || fstat(STDIN_FILENO, &input) || !S_ISFIFO(input.st_mode))
		return false;
	return !ppoll(&hangup, 1, &pause, &polling_mask);
}
