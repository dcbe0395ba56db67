// SPDX-License-Identifier: GPL-2.0
/* sshguard's firewall backend. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "integrations/batch.h"
#include "integrations/input.h"

#define ABOUT                                                                              \
	"Keeps sshguard's bans in the list \"sshguard\". Set BACKEND to this program in\n" \
	"sshguard.conf. Reads these lines:\n"                                              \
	"  block ADDRESS 4|6 LENGTH\n  release ADDRESS 4|6 LENGTH\n  flush\n  flushonexit"
#define MAX_WORDS 4

/* sshguard blocks and releases attackers, of which several may share a banned subnet. */
struct attacker {
	struct range address, subnet;
};

struct sshguard {
	struct batch batch;
	struct attacker *attackers; /* those whose ban is wider than they are */
	size_t nr_attackers;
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

/* Returns whether others keep its subnet banned. */
static bool forget(struct sshguard *sshguard, const struct attacker *attacker)
{
	bool others = false;

	for (size_t i = sshguard->nr_attackers; i--;) {
		struct attacker *known = &sshguard->attackers[i];

		if (range_cmp(&known->subnet, &attacker->subnet))
			continue;
		if (!range_cmp(&known->address, &attacker->address))
			*known = sshguard->attackers[--sshguard->nr_attackers];
		else
			others = true;
	}
	return others;
}

static void remember(struct sshguard *sshguard, const struct attacker *attacker)
{
	sshguard->attackers = xreallocarray(sshguard->attackers, sshguard->nr_attackers + 1,
					    sizeof(*attacker));
	sshguard->attackers[sshguard->nr_attackers++] = *attacker;
}

static const char *take_target(struct sshguard *sshguard, bool block, char *words[MAX_WORDS])
{
	struct attacker attacker;
	const char *why;
	bool others;

	why = parse_target(words[1], words[2], words[3], &attacker.subnet) ?:
		      range_parse(words[1], strlen(words[1]), &attacker.address);
	if (why)
		return why;
	others = forget(sshguard, &attacker);
	if (block && u128_cmp(attacker.subnet.first, attacker.subnet.last))
		remember(sshguard, &attacker);
	if (block)
		batch_ban(&sshguard->batch, &attacker.subnet, FOREVER, NULL);
	else if (!others)
		batch_unban(&sshguard->batch, &attacker.subnet);
	return NULL;
}

static void flush(struct sshguard *sshguard)
{
	sshguard->nr_attackers = 0;
	batch_flush(&sshguard->batch);
}

static const char *take_line(char *line, void *arg)
{
	struct sshguard *sshguard = arg;
	char *words[MAX_WORDS];
	unsigned int count;

	count = split(line, words);
	if (count == 4 && !strcmp(words[0], "block"))
		return take_target(sshguard, true, words);
	if (count == 4 && !strcmp(words[0], "release"))
		return take_target(sshguard, false, words);
	if (count == 1 && !strcmp(words[0], "flush"))
		flush(sshguard);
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

	input_start(argc, argv, "bloomnf-sshguard", ABOUT);
	/* sshguard would never release the bans of an earlier run. */
	batch_flush(&sshguard.batch);
	batch_finish(&sshguard.batch);

	all_good = input_read_lines(&(struct line_handler){ take_line, drained, &sshguard });
	if (sshguard.flush_on_exit)
		batch_flush(&sshguard.batch);
	batch_finish(&sshguard.batch);
	free(sshguard.attackers);
	return all_good && !sshguard.batch.failed ? STATUS_DONE : STATUS_ERROR;
}
