// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/program.h"
#include "feeds/helpers/protocol.h"
#include "feeds/sandbox.h"
#include "feeds/secrets.h"

#define MAX_OUTPUT_BYTES (1 << 30)
#define MAX_MESSAGE_BYTES 4096
#define MAX_WARNINGS 40

static int drop_privilege(const struct passwd *user, rlim_t max_bytes)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return setrlimit(RLIMIT_FSIZE, &(struct rlimit){ max_bytes, max_bytes }) ||
	       setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 }) || chdir("/") || setsid() < 0 ||
	       setgroups(0, NULL) || setgid(user->pw_gid) || setuid(user->pw_uid) ||
	       syscall(__NR_capset, &header, none) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Through copies, as one of @fds may have the number that another is to get. */
static int place_descriptors(int *fds, int count)
{
	for (int i = 0; i < count; i++)
		fds[i] = fcntl(fds[i], F_DUPFD, count);
	for (int i = 0; i < count; i++)
		if (dup2(fds[i], i) < 0)
			return -1;
	return (int)syscall(__NR_close_range, count, ~0U, 0);
}

static void become_helper(const struct job *job, const struct helper *helper,
			  const struct passwd *user, int output, int messages)
{
	int count = DOCUMENT_FILENO + (helper->reads ? (int)job->feed.nr_sources : 0);
	int *fds = xcalloc(count, sizeof(*fds)), input = open_scratch();
	struct strings argv = { 0 };

	for (size_t i = 0; i < helper->input.count; i++)
		dprintf(input, "%s\n", helper->input.at[i]);
	lseek(input, 0, SEEK_SET);
	fds[STDIN_FILENO] = input;
	fds[STDOUT_FILENO] = output;
	fds[STDERR_FILENO] = messages;
	fds[BODY_FILENO] = helper->body ?: input;
	/* The list reader opens paths, and the documents themselves are only root's to open. */
	for (int i = 0; DOCUMENT_FILENO + i < count; i++)
		fds[DOCUMENT_FILENO + i] = helper->reads[i] ?
						   open_readable_copy(job->documents[i].fd) :
						   input;

	strings_add(&argv, "%s/%s", helper_dir, helper->name);
	for (size_t i = 0; i < helper->arguments.count; i++)
		strings_add(&argv, "%s", helper->arguments.at[i]);
	alarm(TIME_LIMIT_SECONDS + 10);
	if (!place_descriptors(fds, count) &&
	    !drop_privilege(user, helper->body ? job->feed.max_size + MAX_MESSAGE_BYTES :
						 MAX_OUTPUT_BYTES))
		execv(argv.at[0], argv.at);
	fprintf(stderr, "cannot run %s as %s: %s\n", argv.at[0], user->pw_name, strerror(errno));
	_exit(STATUS_ERROR);
}

static char *skip_prefix(char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

/* The job names the feed and the source better than the helper can. */
static void relay_message(struct job *job, char *text, bool is_cause)
{
	const struct source *in_hand = job->source;
	char *number = skip_prefix(text, DOCUMENT_PATH);
	const char *place;

	if (number != text) {
		size_t index = strtoul(number, &text, 10) - DOCUMENT_FILENO;

		if (index < job->feed.nr_sources)
			job->source = &job->feed.sources[index];
		text = skip_prefix(text, ": ");
	}
	place = *text == ':' ? "line " : "";
	text = mask_secrets(&job->feed, skip_prefix(text, ":"));
	if (is_cause)
		job_fail(job, "%s%s", place, text);
	else
		job_warn(job, "%s%s", place, text);
	job->source = in_hand;
}

/* The last message of a helper that has failed is the cause. */
static void relay_messages(struct job *job, const struct helper *helper, FILE *in, bool failed)
{
	char line[MAX_MESSAGE_BYTES];

	for (int count = 0; fgets(line, sizeof(line), in); count++) {
		bool is_cause = ungetc(getc(in), in) == EOF && failed;

		line[strcspn(line, "\n")] = '\0';
		if (is_cause || (count < MAX_WARNINGS && !helper->is_repeat))
			relay_message(job, skip_prefix(skip_prefix(line, helper->name), ": "),
				      is_cause);
	}
}

static FILE *open_from_start(int fd)
{
	FILE *in = lseek(fd, 0, SEEK_SET) ? NULL : fdopen(fd, "r");

	or_exit(in ? 0 : -ENOMEM);
	return in;
}

int helper_run(struct job *job, struct helper *helper)
{
	/* A system without systemd-sysusers has no _bloomnf. */
	const struct passwd *user = getpwnam("_bloomnf") ?: getpwnam("nobody");
	int output, messages, status = 0;
	FILE *said;
	pid_t pid;

	if (!user || !user->pw_uid)
		return job_fail(job,
				"there is no user to download as; add the system user _bloomnf");
	output = open_scratch();
	messages = open_scratch();
	pid = fork();
	if (!pid)
		become_helper(job, helper, user, output, messages);
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		status = job_fail(job, "cannot run %s: %s", helper->name, strerror(errno));
	else if (WIFSIGNALED(status))
		job_fail(job, "%s ended: %s", helper->name,
			 WTERMSIG(status) == SIGALRM ? "it took too long" :
						       strsignal(WTERMSIG(status)));

	said = open_from_start(messages);
	relay_messages(job, helper, said, status > 0 && WIFEXITED(status));
	fclose(said);
	helper->output = open_from_start(output);
	return status ? -1 : 0;
}

void helper_free(struct helper *helper)
{
	strings_free(&helper->arguments);
	strings_free(&helper->input);
	free(helper->reads);
	if (helper->output)
		fclose(helper->output);
}
