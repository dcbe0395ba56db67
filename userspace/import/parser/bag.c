// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "import/parser/bag.h"
#include "lib/sort.h"

#define MAX_FINDINGS 100
#define FINDING_TEXT_MAX 1024
/* A pile is sorted when it has grown by this factor, so that costs a third more in all. */
#define GROWTH 4
#define SMALLEST_SORTED 1024
#define NR_WIDTHS 129

static int compare_ranges(const void *a, const void *b)
{
	return range_cmp(a, b);
}

static int compare_ipv4(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct range4));
}

static int compare_ipv6(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct range6));
}

/* @ranges are sorted by their first half, the first address. Returns how many differ. */
static size_t remove_repetitions(char *ranges, size_t count, size_t size,
				 int (*compare)(const void *, const void *))
{
	size_t kept = 0, end;

	for (size_t i = 0; i < count; i = end) {
		char *run = ranges + i * size;

		for (end = i + 1; end < count && !memcmp(run, ranges + end * size, size / 2);)
			end++;
		if (end - i > 1 && memcmp(run, run + size, (end - i - 1) * size) != 0)
			qsort(run, end - i, size, compare);
		for (; run < ranges + end * size; run += size)
			if (!kept || memcmp(ranges + (kept - 1) * size, run, size) != 0)
				memmove(ranges + kept++ * size, run, size);
	}
	return kept;
}

/* It does not merge them: what an exception or a deletion does depends on each entry's width. */
static void thin_out(struct pile *pile)
{
	struct addrset *set = &pile->ranges;

	if (addrset_count(set) < GROWTH * pile->distinct + SMALLEST_SORTED)
		return;
	or_exit(set->count[IPV4] ? sort_ipv4(set->v4, set->count[IPV4]) : 0);
	sort_ipv6(set->v6, set->count[IPV6]);
	set->count[IPV4] = remove_repetitions((char *)set->v4, set->count[IPV4], sizeof(*set->v4),
					      compare_ipv4);
	set->count[IPV6] = remove_repetitions((char *)set->v6, set->count[IPV6], sizeof(*set->v6),
					      compare_ipv6);
	pile->distinct = addrset_count(set);
}

static void pile_add(struct pile *pile, const struct range *range)
{
	thin_out(pile);
	or_exit(addrset_add(&pile->ranges, range));
}

void bag_reserve(struct bag *bag, size_t more)
{
	thin_out(&bag->entries);
	or_exit(addrset_reserve(&bag->entries.ranges, IPV4, more));
}

static int add_entry(const struct range *range, void *arg)
{
	struct bag *bag = arg;
	struct range **found = tfind(range, &bag->deleted, compare_ranges);
	struct range *deleted = found ? *found : NULL;

	if (deleted)
		tdelete(range, &bag->deleted, compare_ranges);
	free(deleted);
	pile_add(&bag->entries, range);
	return 0;
}

void bag_add(struct bag *bag, const struct range *range)
{
	add_entry(range, bag);
	bag->count++;
}

void bag_except(struct bag *bag, const struct range *range)
{
	pile_add(&bag->exceptions, range);
}

bool bag_delete(struct bag *bag, const struct range *range)
{
	struct range *copy;

	if (tfind(range, &bag->deleted, compare_ranges))
		return false;
	copy = xcalloc(1, sizeof(*copy));
	*copy = *range;
	or_exit(tsearch(copy, &bag->deleted, compare_ranges) ? 0 : -ENOMEM);
	return true;
}

void bag_note(struct bag *bag, const struct range *range, uint64_t line, struct span text)
{
	size_t size = (span_len(text) < FINDING_TEXT_MAX ? span_len(text) : FINDING_TEXT_MAX) + 1;
	struct finding *finding;

	if (bag->nr_findings == MAX_FINDINGS)
		return;
	finding = xcalloc(1, sizeof(*finding) + size);
	*finding = (struct finding){ bag->findings, *range, line };
	span_copy(text, finding->text, size);
	bag->findings = finding;
	bag->nr_findings++;
}

static int keep_undeleted(const struct range *range, void *arg)
{
	struct bag *bag = arg;

	return tfind(range, &bag->deleted, compare_ranges) ?
		       0 :
		       addrset_add(&bag->entries.ranges, range);
}

static void apply_deletions(struct bag *bag)
{
	struct addrset all = bag->entries.ranges;

	bag->entries.ranges = (struct addrset){ 0 };
	or_exit(addrset_walk(&all, keep_undeleted, bag));
	addrset_free(&all);
	while (bag->deleted) {
		struct range *range = *(struct range **)bag->deleted;

		if (bag->deletions_cut)
			bag_except(bag, range);
		tdelete(range, &bag->deleted, compare_ranges);
		free(range);
	}
}

/* @arg has a set for each number of bits that a range spans. */
static int sort_by_width(const struct range *range, void *arg)
{
	struct u128 span = u128_sub(range->last, range->first);
	int width = span.hi ? 128 - __builtin_clzll(span.hi) :
		    span.lo ? 64 - __builtin_clzll(span.lo) :
			      0;

	return addrset_add((struct addrset *)arg + width, range);
}

static void apply_exceptions(struct bag *bag)
{
	struct addrset entries[NR_WIDTHS] = { 0 }, exceptions[NR_WIDTHS] = { 0 };
	struct addrset *listed = &bag->entries.ranges;

	or_exit(addrset_walk(listed, sort_by_width, entries));
	or_exit(addrset_walk(&bag->exceptions.ranges, sort_by_width, exceptions));
	addrset_free(listed);
	addrset_free(&bag->exceptions.ranges);
	for (int width = NR_WIDTHS - 1; width >= 0; width--) {
		or_exit(addrset_walk(&entries[width], addrset_collect, listed));
		if (addrset_count(&exceptions[width])) {
			or_exit(addrset_normalise(listed));
			or_exit(addrset_normalise(&exceptions[width]));
			or_exit(addrset_subtract(listed, &exceptions[width]));
		}
		addrset_free(&entries[width]);
		addrset_free(&exceptions[width]);
	}
}

void bag_resolve(struct bag *bag)
{
	if (bag->deleted)
		apply_deletions(bag);
	if (addrset_count(&bag->exceptions.ranges))
		apply_exceptions(bag);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_FINDINGS bounds it. */
static void copy_findings(struct bag *to, const struct finding *finding)
{
	if (!finding)
		return;
	copy_findings(to, finding->next);
	bag_note(to, &finding->range, finding->line, span_of(finding->text));
}

void bag_credit(struct bag *to, const struct bag *from)
{
	to->count += from->count;
	copy_findings(to, from->findings);
}

void bag_copy(struct bag *to, struct bag *from)
{
	bag_resolve(from);
	addrset_walk(&from->entries.ranges, add_entry, to);
	bag_credit(to, from);
}

void bag_move(struct bag *to, struct bag *from)
{
	bag_resolve(from);
	/* The smaller is copied. */
	if (!to->deleted &&
	    addrset_count(&to->entries.ranges) < addrset_count(&from->entries.ranges))
		swap(to->entries, from->entries);
	bag_copy(to, from);
	bag_free(from);
}

void bag_free(struct bag *bag)
{
	while (bag->findings) {
		struct finding *next = bag->findings->next;

		free(bag->findings);
		bag->findings = next;
	}
	tdestroy(bag->deleted, free);
	addrset_free(&bag->entries.ranges);
	addrset_free(&bag->exceptions.ranges);
	*bag = (struct bag){ .deletions_cut = bag->deletions_cut };
}
