// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "import/intake.h"

#define FINDING_TEXT_MAX 1024

/* Makes room for one more. The array doubles whenever @count is a power of two. */
static void *grow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : xreallocarray(array, count ? 2 * count : 1, size);
}

void intake_add(struct intake *intake, const struct range *range)
{
	or_exit(addrset_add(&intake->set, range));
	intake->count++;
}

void intake_except(struct intake *intake, const struct range *range, bool deletion)
{
	intake->exceptions = grow(intake->exceptions, intake->nr_exceptions,
				  sizeof(*intake->exceptions));
	intake->exceptions[intake->nr_exceptions++] = (struct exception){
		*range, deletion ? intake->set.count[range->family] : SIZE_MAX
	};
}

static void add_finding(struct intake *intake, const struct finding *finding)
{
	intake->findings = grow(intake->findings, intake->nr_findings, sizeof(*finding));
	intake->findings[intake->nr_findings++] = *finding;
}

void intake_note(struct intake *intake, const struct range *range, const struct range *sought,
		 uint64_t line, struct span text)
{
	struct finding finding = { *range, *range, line, NULL };

	if (sought && u128_cmp(sought->first, range->first) > 0)
		finding.sought_part.first = sought->first;
	if (sought && u128_cmp(sought->last, range->last) < 0)
		finding.sought_part.last = sought->last;
	finding.text = strndup(text.p ?: "", span_len(text) < FINDING_TEXT_MAX ? span_len(text) :
										 FINDING_TEXT_MAX);
	or_exit(finding.text ? 0 : -ENOMEM);
	add_finding(intake, &finding);
}

struct mark intake_mark(const struct intake *intake)
{
	return (struct mark){ intake->count,
			      { intake->set.count[IPV4], intake->set.count[IPV6] },
			      intake->nr_exceptions,
			      intake->nr_findings };
}

uint64_t intake_retract(struct intake *intake, const struct mark *mark)
{
	uint64_t count = intake->count - mark->count;

	while (intake->nr_findings > mark->nr_findings)
		free(intake->findings[--intake->nr_findings].text);
	intake->set.count[IPV4] = mark->ranges[IPV4];
	intake->set.count[IPV6] = mark->ranges[IPV6];
	intake->nr_exceptions = mark->nr_exceptions;
	intake->count = mark->count;
	return count;
}

uint64_t intake_reverse(struct intake *intake, const struct mark *mark, bool deletion)
{
	struct mark end = intake_mark(intake);
	uint64_t count = intake_retract(intake, mark);

	/* The ranges still lie behind the set's new end. */
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		for (size_t i = mark->ranges[family]; i < end.ranges[family]; i++) {
			struct range range = addrset_get(&intake->set, family, i);

			intake_except(intake, &range, deletion);
		}
	}
	return count;
}

void intake_move(struct intake *to, struct intake *from)
{
	intake_resolve(from);
	/* The smaller is copied. Exceptions count on the order of what they follow. */
	if (addrset_count(&to->set) < addrset_count(&from->set) && !to->nr_exceptions) {
		struct addrset larger = from->set;

		from->set = to->set;
		to->set = larger;
	}
	or_exit(addrset_walk(&from->set, addrset_collect, &to->set));
	for (size_t i = 0; i < from->nr_findings; i++)
		add_finding(to, &from->findings[i]);
	from->nr_findings = 0;
	to->count += from->count;
	intake_free(from);
}

void intake_free(struct intake *intake)
{
	intake_retract(intake, &(struct mark){ 0 });
	addrset_free(&intake->set);
	free(intake->exceptions);
	free(intake->findings);
	*intake = (struct intake){ 0 };
}
