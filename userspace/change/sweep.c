// SPDX-License-Identifier: GPL-2.0
#include "change/sweep.h"

/* The address at which a holder next begins or ceases to be a member. */
struct edge {
	struct u128 address;
	size_t holder;
	size_t number; /* a range has two */
};

struct sweeper {
	const struct holders *holders;
	const struct range *window;
	struct members members;
	size_t count;
	struct edge heap[MAX_HOLDERS]; /* the lowest address first */
};

size_t next_member(const struct members *members, size_t index)
{
	for (; index < MAX_HOLDERS; index += 64 - index % 64) {
		uint64_t bits = members->bits[index / 64] >> index % 64;

		if (bits)
			return index + __builtin_ctzll(bits);
	}
	return MAX_HOLDERS;
}

/* Gives @edge its address. Returns false if there is no such edge within the window. */
static bool locate(const struct sweeper *sweeper, struct edge *edge)
{
	const struct addrset *set = &sweeper->holders->at[edge->holder].set;
	const struct range *window = sweeper->window;
	struct range range;

	if (edge->number / 2 == set->count[window->family])
		return false;
	range = addrset_get(set, window->family, edge->number / 2);
	if (edge->number % 2 == 0) {
		edge->address = range.first;
		return u128_cmp(range.first, window->last) <= 0;
	}
	edge->address = u128_add(range.last, U128_ONE);
	return u128_cmp(range.last, window->last) < 0;
}

static bool precedes(const struct edge *a, const struct edge *b)
{
	return a->address.hi != b->address.hi ? a->address.hi < b->address.hi :
						a->address.lo < b->address.lo;
}

/* Puts @edge at @index of the heap, or as far below that as it belongs. */
static void sift_down(struct sweeper *sweeper, size_t index, struct edge edge)
{
	struct edge *heap = sweeper->heap;

	for (size_t child; (child = 2 * index + 1) < sweeper->count; index = child) {
		child += child + 1 < sweeper->count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &edge))
			break;
		heap[index] = heap[child];
	}
	heap[index] = edge;
}

static void cross_first_edge(struct sweeper *sweeper)
{
	struct edge edge = *sweeper->heap;

	sweeper->members.bits[edge.holder / 64] ^= 1ULL << edge.holder % 64;
	edge.number++;
	if (!locate(sweeper, &edge))
		edge = sweeper->heap[--sweeper->count];
	sift_down(sweeper, 0, edge);
}

int sweep(const struct holders *holders, const struct range *window, run_fn *fn, void *arg)
{
	struct sweeper sweeper = { .holders = holders, .window = window };
	const struct edge *next = sweeper.heap;

	for (size_t i = 0; i < holders->count; i++) {
		sweeper.heap[sweeper.count] = (struct edge){ .holder = i };
		sweeper.count += locate(&sweeper, &sweeper.heap[sweeper.count]);
	}
	for (size_t i = sweeper.count / 2; i--;)
		sift_down(&sweeper, i, sweeper.heap[i]);

	for (struct range run = *window;; run.first = next->address) {
		int result;

		while (sweeper.count && u128_cmp(next->address, run.first) <= 0)
			cross_first_edge(&sweeper);
		run.last = sweeper.count ? u128_sub(next->address, U128_ONE) : window->last;
		result = fn(&run, &sweeper.members, arg);
		if (result || !sweeper.count)
			return result;
	}
}
