// SPDX-License-Identifier: GPL-2.0
/* Random requests, after each of which the verdicts must be those of a model. */
#include <stdio.h>

#include "ops.h"

#define STEPS scaled(2000)
#define LISTS 6
#define FIRST NET(10)
#define NUMBERS 64
#define MAX_BITS 4
#define PROBES 6

/* A bit for each number. An added entry has the bit of its first number. */
static struct list {
	bool exists;
	int action;
	uint64_t loaded;
	uint64_t added[MAX_BITS];
} model[LISTS];

static uint64_t bits_from(uint32_t first, uint32_t count)
{
	return ((1ULL << count) - 1) << first;
}

static bool holds(const struct list *list, uint32_t number)
{
	uint64_t found = list->loaded >> number;

	for (unsigned int bits = 0; bits < MAX_BITS; bits++)
		found |= list->added[bits] >> (number >> bits << bits);
	return found & 1;
}

static bool model_drops(uint32_t number)
{
	bool drop = false;

	for (const struct list *list = model; list < model + LISTS; list++) {
		if (holds(list, number) && list->action == BLOOMNF_ACTION_ALLOW)
			return false;
		drop |= holds(list, number) && list->action == BLOOMNF_ACTION_DROP;
	}
	return drop;
}

static void load_at_random(struct link *link, struct list *list, const char *name)
{
	struct feed feed = { .list = name, .action = KEEP_ACTION };
	uint32_t first = random_below(16), size;

	list->loaded = 0;
	for (struct run *run = feed.runs; run < feed.runs + 7 && first < NUMBERS - 8; run++) {
		size = random_below(2) ? 1 : random_between(2, 8);
		*run = SPAN(FIRST + first, size);
		list->loaded |= bits_from(first, size);
		first += size + random_between(1, 16);
	}
	ACCEPTED(link, load(link, &feed));
}

static void change_at_random(struct link *link)
{
	static const int actions[] = { BLOOMNF_ACTION_DROP, BLOOMNF_ACTION_DROP,
				       BLOOMNF_ACTION_ALLOW, BLOOMNF_ACTION_COUNT };
	uint32_t bits = random_below(MAX_BITS), first = random_below(NUMBERS) >> bits << bits;
	struct list *list = &model[random_below(LISTS)];
	char name[16];

	snprintf(name, sizeof(name), "list%d", (int)(list - model));
	switch (random_below(list->exists ? 12 : 4)) {
	case 0 ... 2:
		load_at_random(link, list, name);
		break;
	case 3 ... 4:
		ACCEPTED(link, add(link, name, FIRST + first, bits, FOREVER));
		list->added[bits] |= 1ULL << first;
		break;
	case 5 ... 6:
		ACCEPTED(link, del(link, name, FIRST + first, bits));
		list->added[bits] &= ~(1ULL << first);
		list->loaded &= ~bits_from(first, 1 << bits);
		break;
	case 7:
		list->action = PICK(actions);
		ACCEPTED(link, set_action(link, name, list->action));
		break;
	case 8:
		ACCEPTED(link, flush(link, name));
		*list = (struct list){ .action = list->action };
		break;
	case 9:
		ACCEPTED(link, destroy(link, name));
		*list = (struct list){ .action = BLOOMNF_ACTION_DROP };
		return;
	default:
		ACCEPTED(link, rebuild(link, 0));
	}
	list->exists = true;
}

CASE(merged_or_not_the_lists_match_a_model)
{
	unsigned int unmerged = 0, dropped = 0;
	struct link *link = link_open();

	packets_open(0);
	for (unsigned int step = 0; step < STEPS; step++) {
		change_at_random(link);
		unmerged += STAT(link, SEARCHES) > 1;
		for (unsigned int probe = 0; probe < PROBES; probe++) {
			uint32_t number = random_below(NUMBERS);

			ASSERT_EQ(PASSED(FIRST + number), model_drops(number) ? 0 : 2);
			dropped += model_drops(number);
		}
	}
	note("%u steps, %u with lists unmerged; %u sources dropped", STEPS, unmerged, dropped);
	ASSERT(unmerged > STEPS / 10 && unmerged < STEPS * 9 / 10);
	ASSERT(dropped > STEPS / 2);
}
