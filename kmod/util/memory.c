// SPDX-License-Identifier: GPL-2.0
#include <linux/atomic.h>
#include <linux/err.h>
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "util/memory.h"

static unsigned int max_memory_mb;
module_param(max_memory_mb, uint, 0644);
MODULE_PARM_DESC(max_memory_mb, "Cap on lists, filters and staged loads, in MiB (0: half of RAM)");

static atomic_long_t charged;

static u64 memory_cap(void)
{
	u64 cap = (u64)READ_ONCE(max_memory_mb) * SZ_1M;

	/* Entries cannot live in high memory. */
	return cap ?: (u64)(totalram_pages() - totalhigh_pages()) * (PAGE_SIZE / 2);
}

int bloomnf_charge(size_t size)
{
	long old = atomic_long_read(&charged);

	/* Adding and then undoing could make a concurrent charge fail without cause. */
	do {
		if ((u64)(unsigned long)old + size > memory_cap())
			return -ENOSPC;
	} while (!atomic_long_try_cmpxchg(&charged, &old, old + size));
	return 0;
}

void bloomnf_uncharge(size_t size)
{
	atomic_long_sub(size, &charged);
}

/* Whether an optional structure of @size would leave half of the cap to what must fit. */
bool bloomnf_can_spare(u64 size)
{
	return (unsigned long)atomic_long_read(&charged) + size <= memory_cap() / 2;
}

/* A look-up in a large table nearly always misses the TLB too, unless the table is in
 * huge pages. They are taken where rounding up wastes an eighth at most.
 */
static bool wants_huge_pages(size_t size)
{
	return IS_ENABLED(CONFIG_HAVE_ARCH_HUGE_VMALLOC) && size >= PMD_SIZE &&
	       ALIGN(size, PMD_SIZE) - size <= size / 8;
}

/* What bloomnf_alloc(@size) really takes. */
size_t bloomnf_footprint(size_t size)
{
	if (wants_huge_pages(size))
		return ALIGN(size, PMD_SIZE);
	return size > PAGE_SIZE ? PAGE_ALIGN(size) : kmalloc_size_roundup(size);
}

/* Not kvmalloc(): it rounds up to a power of two or to huge pages, which can
 * double a list of a few megabytes, and it stops at INT_MAX.
 */
void *bloomnf_alloc(u64 size)
{
	void *ptr;

	if (size > SSIZE_MAX / 2 || bloomnf_charge(bloomnf_footprint(size)))
		return ERR_PTR(-ENOSPC);

	if (wants_huge_pages(size))
		ptr = vmalloc_huge(size, BLOOMNF_GFP | __GFP_ZERO);
	else if (size > PAGE_SIZE)
		ptr = __vmalloc(size, BLOOMNF_GFP | __GFP_ZERO);
	else
		ptr = kzalloc(size, BLOOMNF_GFP);
	if (ptr)
		return ptr;

	bloomnf_uncharge(bloomnf_footprint(size));
	return ERR_PTR(-ENOMEM);
}

void bloomnf_free(const void *ptr, size_t size)
{
	if (!ptr)
		return;

	kvfree(ptr);
	bloomnf_uncharge(bloomnf_footprint(size));
}

/* Allocators have no extended ACK, so each request calls this last to set the message. */
void bloomnf_explain_shortage(int err, struct netlink_ext_ack *extack)
{
	if (err == -ENOMEM)
		NL_SET_ERR_MSG(extack, "the kernel is out of memory");
	else if (err == -ENOSPC && !extack->_msg)
		NL_SET_ERR_MSG(extack,
			       "over the memory cap: /sys/module/bloomnf/parameters/max_memory_mb");
}
