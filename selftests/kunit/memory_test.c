// SPDX-License-Identifier: GPL-2.0
#include "util/memory.c"

#include "model.h"

static void absurd_sizes_are_refused(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, PTR_ERR(bloomnf_alloc(U64_MAX)), -ENOMEM);
	KUNIT_EXPECT_EQ(test, PTR_ERR(bloomnf_alloc(totalram_pages() * PAGE_SIZE)), -ENOMEM);
}

static void memory_comes_zeroed(struct kunit *test)
{
	static const size_t sizes[] = { 1, 100, PAGE_SIZE, PAGE_SIZE + 1, SZ_2M + 1, SZ_4M - 1 };
	void *ptr;
	int i;

	for (i = 0; i < ARRAY_SIZE(sizes); i++) {
		ptr = bloomnf_alloc(sizes[i]);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ptr);
		KUNIT_EXPECT_NULL(test, memchr_inv(ptr, 0, sizes[i]));
		KUNIT_EXPECT_GE(test, bloomnf_footprint(sizes[i]), sizes[i]);
		kvfree(ptr);
	}
}

static void a_footprint_is_its_own_footprint(struct kunit *test)
{
	size_t size;

	for (size = 1; size < 9 * PMD_SIZE; size += PAGE_SIZE / 3)
		KUNIT_ASSERT_EQ(test, bloomnf_footprint(bloomnf_footprint(size)),
				bloomnf_footprint(size));
}

static struct kunit_case memory_cases[] = {
	KUNIT_CASE(absurd_sizes_are_refused),
	KUNIT_CASE(memory_comes_zeroed),
	KUNIT_CASE(a_footprint_is_its_own_footprint),
	{},
};

MODEL_SUITE(memory);
