/* SPDX-License-Identifier: GPL-2.0 */
/* Standard input as lines, and the signals that end a backend. */
#ifndef BLOOMNF_INPUT_H
#define BLOOMNF_INPUT_H

#include <stdbool.h>

struct line_handler {
	/* May change @line. Returns NULL, or what is wrong with it. */
	const char *(*take)(char *line, void *arg);
	/* Called when all that was readable has been taken. */
	void (*drained)(void *arg);
	void *arg;
};

/* Answers --help and --version, refuses other arguments, and takes over the signals. */
void input_start(int argc, char **argv, const char *name, const char *about);
/* Runs until the input ends or a signal comes. Returns false if a line was bad. */
bool input_read_lines(const struct line_handler *handler);
/* Sleeps a moment. Returns false after a signal, or if no program is writing the input. */
bool input_pause(void);

#endif
