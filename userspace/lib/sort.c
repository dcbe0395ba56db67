// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "lib/sort.h"

#define BUCKETS 256
#define INSERTION_MAX 32

/* Turns each bucket's size into its position. */
static void place_buckets(size_t buckets[BUCKETS])
{
	size_t position = 0;

	for (int i = 0; i < BUCKETS; i++) {
		size_t size = buckets[i];

		buckets[i] = position;
		position += size;
	}
}

/* Leaves the end of each bucket in @next. */
static inline void scatter(struct range4 *to, const struct range4 *from, size_t count,
			   size_t next[BUCKETS], int shift)
{
	place_buckets(next);
	for (const struct range4 *end = from + count; from < end; from++)
		to[next[from->first >> shift & 0xff]++] = *from;
}

/* Sorts by the three low bytes, and spoils @from. */
static void sort_slash8(struct range4 *to, struct range4 *from, size_t count)
{
	size_t buckets[3][BUCKETS] = { 0 };

	for (size_t i = 0; i < count; i++) {
		uint32_t key = from[i].first;

		buckets[0][key & 0xff]++;
		buckets[1][key >> 8 & 0xff]++;
		buckets[2][key >> 16 & 0xff]++;
	}
	scatter(to, from, count, buckets[0], 0);
	scatter(from, to, count, buckets[1], 8);
	scatter(to, from, count, buckets[2], 16);
}

/* The top byte goes first, so that the other three passes stay in the cache. */
int sort_ipv4(struct range4 *ranges, size_t count)
{
	size_t buckets[BUCKETS] = { 0 }, start = 0, sorted = 1;
	struct range4 *spare;

	while (sorted < count && ranges[sorted - 1].first <= ranges[sorted].first)
		sorted++;
	if (sorted >= count)
		return 0;

	spare = calloc(count, sizeof(*spare));
	if (!spare)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		buckets[ranges[i].first >> 24]++;
	scatter(spare, ranges, count, buckets, 24);
	for (int i = 0; i < BUCKETS; start = buckets[i++])
		if (buckets[i] > start)
			sort_slash8(ranges + start, spare + start, buckets[i] - start);
	free(spare);
	return 0;
}

static unsigned int key_byte(const struct range6 *range, int index)
{
	return (index < 8 ? range->first.hi : range->first.lo) >> (56 - 8 * (index % 8)) & 0xff;
}

static void insertion_sort(struct range6 *ranges, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct range6 moving = ranges[i];
		size_t j;

		for (j = i; j && u128_cmp(ranges[j - 1].first, moving.first) > 0; j--)
			ranges[j] = ranges[j - 1];
		ranges[j] = moving;
	}
}

/* An American flag sort; it recurses once for each of the 16 bytes at most. */
static void sort_from_byte(struct range6 *ranges, size_t count, int byte)
{
	size_t next[BUCKETS] = { 0 }, end[BUCKETS], start = 0;

	if (count <= INSERTION_MAX) {
		insertion_sort(ranges, count);
		return;
	}
	for (size_t i = 0; i < count; i++)
		next[key_byte(&ranges[i], byte)]++;
	place_buckets(next);
	for (int i = 0; i < BUCKETS; i++)
		end[i] = i + 1 < BUCKETS ? next[i + 1] : count;

	for (int i = 0; i < BUCKETS; start = end[i++]) {
		/* Sweeping, unlike following each cycle, lets cache misses overlap. */
		while (next[i] < end[i]) {
			for (size_t j = next[i]; j < end[i]; j++) {
				struct range6 moving = ranges[j];
				size_t home = next[key_byte(&moving, byte)]++;

				ranges[j] = ranges[home];
				ranges[home] = moving;
			}
		}
		if (byte < 15 && end[i] - start > 1)
			sort_from_byte(ranges + start, end[i] - start, byte + 1);
	}
}

void sort_ipv6(struct range6 *ranges, size_t count)
{
	sort_from_byte(ranges, count, 0);
}
