// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "util/memory.h"

/* What is large leaves some memory to the processes, among them the one that will free it. */
bool bloomnf_system_can_spare(u64 size)
{
	unsigned long margin = min_t(unsigned long, totalram_pages() / 16, SZ_16M / PAGE_SIZE);

	return size <= SZ_64K || (size >> PAGE_SHIFT) + margin <= si_mem_available();
}

/* A look-up in a large table nearly always misses the TLB too, unless the table is in
 * huge pages. They are taken where rounding up wastes an eighth at most.
 */
static bool wants_huge_pages(size_t size)
{
	size = PAGE_ALIGN(size);
	return IS_ENABLED(CONFIG_HAVE_ARCH_HUGE_VMALLOC) && size >= PMD_SIZE &&
	       ALIGN(size, PMD_SIZE) - size <= size / 8;
}

/* What bloomnf_alloc(@size) really takes. Asking for that much takes no more. */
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

	if (size > SIZE_MAX / 4 || !bloomnf_system_can_spare(size))
		return ERR_PTR(-ENOMEM);

	if (wants_huge_pages(size))
		ptr = vmalloc_huge(size, GFP_KERNEL | __GFP_NOWARN | __GFP_ZERO);
	else if (size > PAGE_SIZE)
		ptr = __vmalloc(size, GFP_KERNEL | __GFP_NOWARN | __GFP_ZERO);
	else
		ptr = kzalloc(size, BLOOMNF_SLAB_GFP);
	return ptr ?: ERR_PTR(-ENOMEM);
}
