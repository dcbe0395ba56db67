// SPDX-License-Identifier: GPL-2.0
#include "util/memory.c"

#include "model.h"

long charged_bytes(void)
{
	return atomic_long_read(&charged);
}

void set_memory_cap(unsigned int megabytes)
{
	max_memory_mb = megabytes;
}

static void the_cap_is_exact(struct kunit *test)
{
	long room = SZ_1M - charged_bytes();

	set_memory_cap(1);
	KUNIT_EXPECT_EQ(test, bloomnf_charge(room + 1), -ENOSPC);
	KUNIT_EXPECT_EQ(test, bloomnf_charge(room), 0);
	KUNIT_EXPECT_EQ(test, PTR_ERR(bloomnf_alloc(1)), -ENOSPC);
	bloomnf_uncharge(room);
	set_memory_cap(0);
}

static void absurd_sizes_are_refused(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, PTR_ERR(bloomnf_alloc(U64_MAX)), -ENOSPC);
	KUNIT_EXPECT_EQ(test, PTR_ERR(bloomnf_alloc(totalram_pages() * PAGE_SIZE)), -ENOSPC);
}

static void memory_comes_zeroed_and_charged(struct kunit *test)
{
	static const size_t sizes[] = { 1, 100, PAGE_SIZE, PAGE_SIZE + 1, SZ_2M + 1, SZ_4M - 1 };
	long before = charged_bytes();
	void *ptr;
	int i;

	for (i = 0; i < ARRAY_SIZE(sizes); i++) {
		ptr = bloomnf_alloc(sizes[i]);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, ptr);
		KUNIT_EXPECT_NULL(test, memchr_inv(ptr, 0, sizes[i]));
		KUNIT_EXPECT_GE(test, charged_bytes() - before, sizes[i]);
		bloomnf_free(ptr, sizes[i]);
	}
}

static struct kunit_case memory_cases[] = {
	KUNIT_CASE(the_cap_is_exact),
	KUNIT_CASE(absurd_sizes_are_refused),
	KUNIT_CASE(memory_comes_zeroed_and_charged),
	{},
};

MODEL_SUITE(memory);
