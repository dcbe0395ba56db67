// SPDX-License-Identifier: GPL-2.0
/* Collecting problems, each with its cure. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "change/health/checks.h"
#include "cli/json_writer.h"
#include "cli/program.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

const char *subject_name(enum subject subject)
{
	static const char *const names[NR_SUBJECTS] = {
		[SUBJECT_MODULE] = "module",	     [SUBJECT_LISTS] = "lists",
		[SUBJECT_CONFIRM] = "confirm",	     [SUBJECT_SERVICE] = "service",
		[SUBJECT_STATE] = "state",	     [SUBJECT_MEMORY] = "memory",
		[SUBJECT_ATTACHMENT] = "attachment", [SUBJECT_FEED] = "feed",
		[SUBJECT_HISTORY] = "history",
	};

	return names[subject];
}

size_t count_problems(const struct health *health)
{
	size_t count = 0;

	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++)
		count += health->problems[subject].count;
	return count;
}

void json_problems(const struct health *health)
{
	json_array("problems");
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		const struct problems *problems = &health->problems[subject];

		for (size_t i = 0; i < problems->count; i++) {
			json_object();
			json_string("subject", subject_name(subject));
			json_string_or_null("name", problems->at[i].name);
			json_string("message", problems->at[i].message);
			json_string("advice", problems->at[i].advice);
			json_object_end();
		}
	}
	json_array_end();
}

static char *copy_text(const char *text)
{
	char *copy = strdup(text);

	or_exit(copy ? 0 : -ENOMEM);
	return copy;
}

static __printf(2, 0) void append(char **text, const char *format, va_list args)
{
	char *old = *text, *more;

	or_exit(vasprintf(&more, format, args) < 0 ? -ENOMEM : 0);
	or_exit(asprintf(text, "%s%s", old ?: "", more) < 0 ? -ENOMEM : 0);
	free(more);
	free(old);
}

struct problem *add_problem(struct health *health, enum subject subject, const char *name,
			    const char *format, ...)
{
	struct problems *problems = &health->problems[subject];
	struct problem *problem;
	va_list args;

	problems->at = xreallocarray(problems->at, problems->count + 1, sizeof(*problem));
	problem = &problems->at[problems->count++];
	*problem = (struct problem){ .name = copy_text(name) };
	va_start(args, format);
	append(&problem->message, format, args);
	va_end(args);
	return problem;
}

void advise(struct problem *problem, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	append(&problem->advice, format, args);
	va_end(args);
}

void advise_argument(struct problem *problem, const char *word)
{
	const char *quote = word[strspn(word, PLAIN_CHARACTERS)] ? "'" : "";

	advise(problem, "%s %s", *word == '-' ? " --" : "", quote);
	for (; *word; word++)
		advise(problem, *word == '\'' ? "'\\%c'" : "%c", *word);
	advise(problem, "%s", quote);
}
