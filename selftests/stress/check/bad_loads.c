// SPDX-License-Identifier: GPL-2.0
/* Defects in the data of a load, or in the order of its messages. */
#include <string.h>

#include "defects.h"

#define MAX_RANGES 6

struct span {
	uint32_t first, last;
};

static struct span spans[MAX_RANGES];
static unsigned int nr_spans;

/* Announces two or more spans, which are then in the array. */
static uint32_t begin(struct link *link, bool with_data)
{
	struct run run = { .first = random_below(NET(200)), .step = 16 };
	struct feed feed = { PRESENT_LIST, (int)random_below(4), .ipv4_only = false };
	uint32_t id;

	run.last = run.first + random_between(1, 8);
	run.count = nr_spans = random_between(2, MAX_RANGES - 1);
	for (unsigned int i = 0; i < MAX_RANGES; i++)
		spans[i] = (struct span){ run.first + i * run.step, run.last + i * run.step };
	feed.runs[0] = run;
	ACCEPTED(link, (with_data ? stage : load_begin)(link, &feed, &id));
	return id;
}

static void request_spans(struct link *link, uint32_t id, bool ragged)
{
	int family = random_below(2) ? AF_INET : AF_INET6;
	size_t width = address_size(family);
	uint8_t data[MAX_RANGES * 32], *at = data;

	for (const struct span *span = spans; span < spans + nr_spans; span++) {
		at = mempcpy(at, range_start(family, span->first, span->last).bytes, width);
		at = mempcpy(at, range_end(family, span->first, span->last).bytes, width);
	}
	mnl_attr_put(request_load(link, BLOOMNF_CMD_LOAD_DATA, id),
		     family == AF_INET ? BLOOMNF_A_RANGES4 : BLOOMNF_A_RANGES6,
		     at - data - (ragged ? random_between(1, 2 * width - 1) : 0), data);
}

static void reversed_range(struct link *link)
{
	uint32_t id = begin(link, false);
	struct span *span = &spans[random_below(nr_spans)];

	*span = (struct span){ span->last, span->first };
	request_spans(link, id, false);
}

static void unsorted_ranges(struct link *link)
{
	uint32_t id = begin(link, false);
	struct span *span = &spans[random_below(nr_spans - 1)], lower = span[0];

	span[0] = span[1];
	span[1] = lower;
	request_spans(link, id, false);
}

static void overlapping_ranges(struct link *link)
{
	uint32_t id = begin(link, false);
	struct span *span = &spans[random_below(nr_spans - 1)];

	span[1].first = random_between(span->first, span->last);
	request_spans(link, id, false);
}

static void data_sent_twice(struct link *link)
{
	request_spans(link, begin(link, true), false);
}

static void part_of_a_range(struct link *link)
{
	request_spans(link, begin(link, false), true);
}

static void more_than_announced(struct link *link)
{
	uint32_t id = begin(link, false);

	nr_spans++;
	request_spans(link, id, false);
}

static void request_with_id(struct link *link, uint8_t command, uint32_t id)
{
	mnl_attr_put_u32(request(link, command),
			 command == BLOOMNF_CMD_RESTORE ? BLOOMNF_A_STAGED : BLOOMNF_A_LOAD_ID, id);
}

static void less_than_announced(struct link *link)
{
	uint32_t id = begin(link, false);

	nr_spans -= random_below(2);
	request_spans(link, id, false);
	ACCEPTED(link, exchange(link, NULL, NULL));
	request_with_id(link, random_below(2) ? BLOOMNF_CMD_LOAD_COMMIT : BLOOMNF_CMD_RESTORE, id);
}

static void commit_with_entries(struct link *link)
{
	uint32_t id = begin(link, true);

	put_entries(request_load(link, BLOOMNF_CMD_LOAD_DATA, id), LISTED, 0, FOREVER);
	ACCEPTED(link, exchange(link, NULL, NULL));
	request_load(link, BLOOMNF_CMD_LOAD_COMMIT, id);
}

static void one_name_restored_twice(struct link *link)
{
	uint32_t first = begin(link, true), second = begin(link, true);

	request_with_id(link, BLOOMNF_CMD_RESTORE, first);
	mnl_attr_put_u32(link->request, BLOOMNF_A_STAGED, second);
}

static void one_load_restored_twice(struct link *link)
{
	uint32_t id = begin(link, true);

	request_with_id(link, BLOOMNF_CMD_RESTORE, id);
	mnl_attr_put_u32(link->request, BLOOMNF_A_STAGED, id);
}

static void use_id(struct link *link, uint32_t id)
{
	request_with_id(link, random_between(BLOOMNF_CMD_LOAD_DATA, BLOOMNF_CMD_RESTORE), id);
}

static void load_never_begun(struct link *link)
{
	use_id(link, random_below(1ULL << random_between(0, 32)));
}

static void load_aborted(struct link *link)
{
	uint32_t id = begin(link, true);

	ACCEPTED(link, load_end(link, BLOOMNF_CMD_LOAD_ABORT, id));
	use_id(link, id);
}

static void load_refused_before(struct link *link)
{
	uint32_t id = begin(link, true);

	request_spans(link, id, true);
	REFUSED(link, exchange(link, NULL, NULL), EINVAL, "");
	use_id(link, id);
}

/* The owner's empty message shows that no attempt has ended its load. */
static void load_of_another_socket(struct link *link)
{
	static struct link *owner;
	static uint32_t id;

	if (!owner) {
		owner = link_open();
		id = begin(owner, true);
	}
	ACCEPTED(owner, load_end(owner, BLOOMNF_CMD_LOAD_DATA, id));
	use_id(link, id);
}

/* Sums that wrap around in 32 bits are among these. */
static void absurd_counts(struct link *link)
{
	static const uint32_t counts[] = { BLOOMNF_MAX_RANGES / 4 + 1, 1U << 30, 1U << 31,
					   UINT32_MAX };

	request_for(link, BLOOMNF_CMD_LOAD_BEGIN, PRESENT_LIST);
	for (int type = BLOOMNF_A_HOSTS4; type <= BLOOMNF_A_SPANS6; type++)
		mnl_attr_put_u32(link->request, type, PICK(counts));
}

const struct defect load_defects[] = {
	DEFECT(reversed_range, 1, EINVAL, "reversed"),
	DEFECT(unsorted_ranges, 1, EINVAL, "out of order"),
	DEFECT(overlapping_ranges, 1, EINVAL, "touches"),
	DEFECT(data_sent_twice, 1, EINVAL, "out of order"),
	DEFECT(part_of_a_range, 1, EINVAL, "whole number"),
	DEFECT(more_than_announced, 1, EINVAL, "announced"),
	DEFECT(less_than_announced, 1, EINVAL, "announced"),
	DEFECT(commit_with_entries, 1, EINVAL, "only restore"),
	DEFECT(one_name_restored_twice, 1, EINVAL, "same name"),
	DEFECT(one_load_restored_twice, 1, ENOENT, "no open load"),
	DEFECT(load_never_begun, 10, ENOENT, "no open load"),
	DEFECT(load_aborted, 1, ENOENT, "no open load"),
	DEFECT(load_refused_before, 1, ENOENT, "no open load"),
	DEFECT(load_of_another_socket, 5, ENOENT, "no open load"),
	DEFECT(absurd_counts, 1, ENOSPC, "limited"),
	{ 0 },
};
