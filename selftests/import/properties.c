// SPDX-License-Identifier: GPL-2.0
/* Usage: properties NAME SEED
 *
 * Checks the arithmetic of userspace/lib against a naive model: one flag for each
 * address of a small window, which is laid over the places where carries happen.
 */
#undef NDEBUG
#include <arpa/inet.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/addrset.h"
#include "lib/duration.h"
#include "lib/sort.h"
#include "cli/program.h"

#define ROUNDS 2000
#define WINDOW 512

/* The two ends of each family, and two windows that straddle a long carry. */
static const struct u128 bases[NR_FAMILIES][4] = {
	[IPV4] = { { 0, 0 }, { 0, 0x00ffff00 }, { 0, 0x7fffff00 }, { 0, 0xfffffe00 } },
	[IPV6] = { { 0, 0 },
		   { 0x20010db800000000, UINT64_MAX - 255 },
		   { INT64_MAX, UINT64_MAX - 255 },
		   { UINT64_MAX, UINT64_MAX - 511 } },
};

struct model {
	bool has[NR_FAMILIES][WINDOW];
};

static unsigned int place;

static unsigned int below(unsigned int limit)
{
	return (unsigned int)(random() % limit);
}

static bool same(struct u128 a, struct u128 b)
{
	return a.hi == b.hi && a.lo == b.lo;
}

/* The model must not lean on the arithmetic that it checks. */
static struct u128 address_at(enum family family, unsigned int offset)
{
	struct u128 address = bases[family][place];

	address.hi += __builtin_add_overflow(address.lo, offset, &address.lo);
	return address;
}

static struct range range_at(enum family family, unsigned int start, unsigned int len)
{
	return (struct range){ family, address_at(family, start),
			       address_at(family, start + len - 1) };
}

static void assert_range(const struct range *range, struct range expected)
{
	assert(range->family == expected.family);
	assert(same(range->first, expected.first) && same(range->last, expected.last));
}

/* Favours short runs, and the window's two ends. */
static unsigned int random_run(unsigned int *start)
{
	unsigned int len = 1 + below(1U << below(below(20) ? 5 : 10));

	*start = below(16) ? below(WINDOW - len + 1) : below(2) * (WINDOW - len);
	return len;
}

static unsigned int count_flags(const bool *flags, unsigned int len)
{
	unsigned int count = 0;

	while (len--)
		count += flags[len];
	return count;
}

static struct model random_set(struct addrset *set)
{
	struct model model = { 0 };

	*set = (struct addrset){ 0 };
	for (unsigned int n = below(1U << below(9)); n; n--) {
		enum family family = below(NR_FAMILIES);
		unsigned int start, len = random_run(&start);
		struct range range = range_at(family, start, len);

		or_exit(addrset_add(set, &range));
		memset(&model.has[family][start], true, len);
	}
	or_exit(addrset_normalise(set));
	return model;
}

/* The set has to be exactly the model's runs, in order. */
static void assert_set(const struct addrset *set, const struct model *model)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		const bool *has = model->has[family];
		size_t index = 0;

		for (unsigned int start = 0, end; start < WINDOW; start = end + 1) {
			struct range range;

			for (end = start; end < WINDOW && has[end];)
				end++;
			if (end == start)
				continue;
			assert(index < set->count[family]);
			range = addrset_get(set, family, index++);
			assert_range(&range, range_at(family, start, end - start));
		}
		assert(index == set->count[family]);
		assert(same(addrset_size(set, family),
			    (struct u128){ 0, count_flags(has, WINDOW) }));
	}
}

static void check_merge(void)
{
	struct addrset set;
	struct model model = random_set(&set);

	assert_set(&set, &model);
	addrset_free(&set);
}

static void check_pair(int (*operation)(struct addrset *, const struct addrset *), bool result)
{
	struct addrset set, other;
	struct model model = random_set(&set), other_model = random_set(&other);

	or_exit(operation(&set, &other));
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		for (unsigned int i = 0; i < WINDOW; i++)
			if (other_model.has[family][i])
				model.has[family][i] = result;
	assert_set(&set, &model);
	assert_set(&other, &other_model);
	addrset_free(&other);
	addrset_free(&set);
}

static void check_unite(void)
{
	check_pair(addrset_unite, true);
}

static void check_subtract(void)
{
	check_pair(addrset_subtract, false);
}

static void check_query(void)
{
	struct addrset set, parts = { 0 };
	struct model model = random_set(&set), within = { 0 };
	enum family family = below(NR_FAMILIES);
	unsigned int start, len = random_run(&start);
	unsigned int held = count_flags(&model.has[family][start], len);
	struct range window = range_at(family, start, len);

	assert(addrset_overlaps(&set, &window) == (held > 0));
	assert(addrset_covers(&set, &window) == (held == len));
	memcpy(&within.has[family][start], &model.has[family][start], len);
	addrset_walk_within(&set, &window, addrset_collect, &parts);
	assert_set(&parts, &within);
	addrset_free(&parts);
	addrset_free(&set);
}

/* The minimal cover is every aligned block that is full while its parent is not. */
static void assert_cover(const struct addrset *cover, enum family family, const bool *has)
{
	size_t index = 0;

	for (unsigned int start = 0, len; start < WINDOW; start += len ? len : 1) {
		struct range prefix;

		for (len = WINDOW; len; len /= 2)
			if (address_at(family, start).lo % len == 0 && start + len <= WINDOW &&
			    count_flags(has + start, len) == len)
				break;
		if (!len)
			continue;
		assert(index < cover->count[family]);
		prefix = addrset_get(cover, family, index++);
		assert_range(&prefix, range_at(family, start, len));
		assert(range_prefix_len(&prefix) == (int)family_bits(family) - __builtin_ctz(len));
	}
	assert(index == cover->count[family]);
}

static void check_cover(void)
{
	struct addrset set, cover = { 0 };
	struct model model = random_set(&set);

	addrset_walk_prefixes(&set, addrset_collect, &cover);
	assert_cover(&cover, IPV4, model.has[IPV4]);
	assert_cover(&cover, IPV6, model.has[IPV6]);
	addrset_free(&cover);
	addrset_free(&set);
}

/* Anywhere at all, with many zero bytes: those make shared buckets, and "::". */
static struct u128 random_address(enum family family, uint8_t bytes[16])
{
	unsigned int zeros = below(8);

	for (int i = 0; i < 16; i++)
		bytes[i] = below(8) < zeros ? 0 : below(256);
	return address_from_bytes(family, bytes);
}

static int compare_ipv4(const void *a, const void *b)
{
	const struct range4 *x = a, *y = b;

	return (x->first > y->first) - (x->first < y->first);
}

static int compare_ipv6(const void *a, const void *b)
{
	const struct u128 *x = a, *y = b;

	if (x->hi != y->hi)
		return x->hi > y->hi ? 1 : -1;
	return (x->lo > y->lo) - (x->lo < y->lo);
}

static void check_sort(void)
{
	static struct range4 v4[2][WINDOW];
	static struct range6 v6[2][WINDOW];
	size_t count = below(1U << below(10));
	uint8_t bytes[16];

	for (size_t i = 0; i < count; i++) {
		struct u128 address = random_address(IPV6, bytes);

		v4[0][i] = v4[1][i] = (struct range4){ address.lo, ~address.lo };
		v6[0][i] = v6[1][i] = (struct range6){ address, { address.lo, address.hi } };
	}
	or_exit(sort_ipv4(v4[0], count));
	sort_ipv6(v6[0], count);
	qsort(v4[1], count, sizeof(**v4), compare_ipv4);
	qsort(v6[1], count, sizeof(**v6), compare_ipv6);
	assert(!memcmp(v4[0], v4[1], count * sizeof(**v4)));
	assert(!memcmp(v6[0], v6[1], count * sizeof(**v6)));
}

/* The C library is the model, but for IPv6 addresses that it writes with dots. */
static void check_text(void)
{
	char text[RANGE_TEXT_SIZE], expected[INET6_ADDRSTRLEN];
	enum family family = below(NR_FAMILIES);
	uint8_t bytes[16];
	struct u128 address = random_address(family, bytes);
	unsigned int start, len = random_run(&start);
	struct range read, ranges[] = {
		{ family, address, address },
		range_from_prefix(family, address, below(family_bits(family) + 1)),
		range_at(family, start, len),
	};

	range_format(&ranges[0], text);
	inet_ntop(family == IPV4 ? AF_INET : AF_INET6, bytes, expected, sizeof(expected));
	assert(!strcmp(text, expected) || (family == IPV6 && strchr(expected, '.')));
	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		const char *error = range_parse(text, range_format(&ranges[i], text), &read);

		assert(!error);
		if (!range_is_mapped(&ranges[i]))
			assert_range(&read, ranges[i]);
	}
}

static void check_duration(void)
{
	uint64_t days = below(3000), minutes = below(5000), ms = 1 + below(999), read;
	const char *error;
	char text[64];

	snprintf(text, sizeof(text), "%ud%um0.%03us", (unsigned int)days, (unsigned int)minutes,
		 (unsigned int)ms);
	error = timeout_parse(text, &read);
	assert(!error && read == (days * 1440 + minutes) * 60000 + ms);
	error = timeout_parse(duration_format(minutes % 1440 * 60 + 60, text), &read);
	assert(!error && read == minutes % 1440 * 60000 + 60000);
}

static const struct {
	const char *name;
	void (*check)(void);
} properties[] = {
	{ "merge", check_merge }, { "unite", check_unite },	  { "subtract", check_subtract },
	{ "query", check_query }, { "cover", check_cover },	  { "sort", check_sort },
	{ "text", check_text },	  { "duration", check_duration },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < ARRAY_SIZE(properties); i++) {
		if (strcmp(argv[1], properties[i].name) != 0)
			continue;
		srandom(strtoul(argv[2], NULL, 10));
		for (unsigned int round = 0; round < ROUNDS; round++) {
			place = round % ARRAY_SIZE(*bases);
			properties[i].check();
		}
		return 0;
	}
	notice("usage: properties NAME SEED");
	return STATUS_ERROR;
}
