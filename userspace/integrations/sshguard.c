// SPDX-License-Identifier: GPL-2.0
/* sshguard's firewall backend. */
#include <stdio.h>
#include <string.h>

#include "common/program.h"
#include "integrations/batch.h"
#include "integrations/input.h"

#define HELP                                                                   \
	"Usage: set BACKEND to this program in sshguard.conf\n\n"              \
	"Keeps sshguard's bans in the list \"sshguard\". Reads these lines:\n" \
	"  block ADDRESS 4|6 LENGTH\n  release ADDRESS 4|6 LENGTH\n  flush\n"  \
	"  flushonexit\n"
#define MAX_WORDS 4

struct sshguard {
	struct batch batch;
	bool flush_on_exit;
};

/* Returns MAX_WORDS + 1 if there are more. */
static unsigned int split(char *line, char *words[MAX_WORDS])
{
	unsigned int count = 0;
	char *word;

	while (count <= MAX_WORDS && (word = strsep(&line, " \t\r"))) {
		if (*word && count++ < MAX_WORDS)
			words[count - 1] = word;
	}
	return count;
}

static const char *parse_target(const char *address, const char *family, const char *length,
				struct range *range)
{
	char text[RANGE_TEXT_SIZE];
	size_t len;

	/* The length of one family would mean a far wider prefix in the other. */
	if (strcmp(family, strchr(address, ':') ? "6" : "4") != 0)
		return "the family must be 4 or 6, and that of the address";
	len = snprintf(text, sizeof(text), "%s/%s", address, length);
	if (len >= sizeof(text))
		return "the address is too long";
	return range_parse(text, len, range);
}

static const char *take_target(struct batch *batch, bool block, char *words[MAX_WORDS])
{
	struct range range;
	const char *why;

	why = parse_target(words[1], words[2], words[3], &range);
	if (why)
		return why;
	if (block)
		batch_ban(batch, &range, FOREVER);
	else
		batch_unban(batch, &range);
	return NULL;
}

static const char *take_line(char *line, void *arg)
{
	struct sshguard *sshguard = arg;
	char *words[MAX_WORDS];
	unsigned int count;

	count = split(line, words);
	if (count == 4 && !strcmp(words[0], "block"))
		return take_target(&sshguard->batch, true, words);
	if (count == 4 && !strcmp(words[0], "release"))
		return take_target(&sshguard->batch, false, words);
	if (count == 1 && !strcmp(words[0], "flush"))
		batch_flush(&sshguard->batch);
	else if (count == 1 && !strcmp(words[0], "flushonexit"))
		sshguard->flush_on_exit = true;
	else
		return "expected block or release ADDRESS 4|6 LENGTH, flush or flushonexit";
	return NULL;
}

static void drained(void *arg)
{
	batch_finish(&((struct sshguard *)arg)->batch);
}

int main(int argc, char **argv)
{
	struct sshguard sshguard = { .batch.list = "sshguard" };
	bool all_good;

	input_start(argc, argv, HELP);
	/* sshguard would never release the bans of an earlier run. */
	batch_flush(&sshguard.batch);
	batch_finish(&sshguard.batch);

	all_good = input_read_lines(&(struct line_handler){ take_line, drained, &sshguard });
	if (sshguard.flush_on_exit)
		batch_flush(&sshguard.batch);
	batch_finish(&sshguard.batch);
	return all_good && !sshguard.batch.failed ? STATUS_DONE : STATUS_ERROR;
}
