// SPDX-License-Identifier: GPL-2.0
/* Cutting exceptions out of entries. As in ipset and pf, the narrowest range that
 * holds an address decides: an entry inside an exception is listed again.
 */
#include <stdlib.h>

#include "cli/program.h"
#include "import/intake.h"

struct claim {
	struct u128 first, last;
	size_t position;
	bool listed;
};

/* A binary heap of the claims that have begun, the deciding one first. */
struct heap {
	const struct claim **at;
	size_t count;
};

static bool beats(const struct claim *a, const struct claim *b)
{
	int order = u128_cmp(u128_sub(a->last, a->first), u128_sub(b->last, b->first));

	if (order)
		return order < 0;
	return a->position == b->position ? a->listed : a->position > b->position;
}

static void heap_push(struct heap *heap, const struct claim *claim)
{
	size_t i = heap->count++;

	for (; i && beats(claim, heap->at[(i - 1) / 2]); i = (i - 1) / 2)
		heap->at[i] = heap->at[(i - 1) / 2];
	heap->at[i] = claim;
}

static void heap_pop(struct heap *heap)
{
	const struct claim *moved = heap->at[--heap->count];
	size_t i = 0;

	for (size_t child = 1; child < heap->count; i = child, child = 2 * i + 1) {
		child += child + 1 < heap->count && beats(heap->at[child + 1], heap->at[child]);
		if (!beats(heap->at[child], moved))
			break;
		heap->at[i] = heap->at[child];
	}
	heap->at[i] = moved;
}

static int compare_starts(const void *a, const void *b)
{
	return u128_cmp(((const struct claim *)a)->first, ((const struct claim *)b)->first);
}

static void sweep(struct claim *claims, size_t count, enum family family, struct addrset *listed)
{
	struct heap heap = { xcalloc(count + 1, sizeof(void *)), 0 };
	struct range piece = { .family = family };
	size_t next = 0;

	qsort(claims, count, sizeof(*claims), compare_starts);
	while (next < count || heap.count) {
		piece.first = heap.count ? u128_add(piece.last, U128_ONE) : claims[next].first;
		while (next < count && u128_cmp(claims[next].first, piece.first) <= 0)
			heap_push(&heap, &claims[next++]);
		piece.last = heap.at[0]->last;
		if (next < count && u128_cmp(claims[next].first, piece.last) <= 0)
			piece.last = u128_sub(claims[next].first, U128_ONE);
		if (heap.at[0]->listed)
			or_exit(addrset_add(listed, &piece));
		while (heap.count && u128_cmp(heap.at[0]->last, piece.last) <= 0)
			heap_pop(&heap);
	}
	free(heap.at);
}

/* Takes the entries that touch @excepted out of the set, and adds what is left of them to @rest. */
static void resolve_family(struct intake *intake, enum family family,
			   const struct addrset *excepted, struct addrset *rest)
{
	size_t total = intake->set.count[family], count = 0;
	struct claim *claims = xcalloc(total + intake->nr_exceptions, sizeof(*claims));

	intake->set.count[family] = 0;
	for (size_t i = 0; i < total; i++) {
		struct range range = addrset_get(&intake->set, family, i);

		if (addrset_overlaps(excepted, &range))
			claims[count++] = (struct claim){ range.first, range.last, i, true };
		else
			or_exit(addrset_add(&intake->set, &range));
	}
	for (size_t i = 0; i < intake->nr_exceptions; i++) {
		const struct exception *exception = &intake->exceptions[i];

		if (exception->range.family == family)
			claims[count++] = (struct claim){ exception->range.first,
							  exception->range.last,
							  exception->position, false };
	}
	sweep(claims, count, family, rest);
	free(claims);
}

static void drop_findings(struct intake *intake, const struct addrset *excepted,
			  const struct addrset *rest)
{
	size_t kept = 0;

	for (size_t i = 0; i < intake->nr_findings; i++) {
		struct finding finding = intake->findings[i];

		if (!addrset_overlaps(excepted, &finding.range) ||
		    addrset_overlaps(rest, &finding.sought_part))
			intake->findings[kept++] = finding;
		else
			free(finding.text);
	}
	intake->nr_findings = kept;
}

void intake_resolve(struct intake *intake)
{
	struct addrset excepted = { 0 }, rest = { 0 };

	if (!intake->nr_exceptions)
		return;
	for (size_t i = 0; i < intake->nr_exceptions; i++)
		or_exit(addrset_add(&excepted, &intake->exceptions[i].range));
	or_exit(addrset_normalise(&excepted));
	resolve_family(intake, IPV4, &excepted, &rest);
	resolve_family(intake, IPV6, &excepted, &rest);
	or_exit(addrset_normalise(&rest));
	or_exit(addrset_walk(&rest, addrset_collect, &intake->set));
	drop_findings(intake, &excepted, &rest);
	intake->nr_exceptions = 0;
	addrset_free(&excepted);
	addrset_free(&rest);
}
