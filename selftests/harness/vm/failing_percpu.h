/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel injects no faults into per-CPU allocations. Where it does so for slabs,
 * module.sh builds counters.c with this, so that they fail whenever a slab would.
 */
#include <linux/percpu.h>
#include <linux/slab.h>

static inline bool slab_fails(void)
{
	void *trial = kmalloc(1, GFP_KERNEL | __GFP_NOWARN);

	kfree(trial);
	return !trial;
}

#undef alloc_percpu
#define alloc_percpu(type) (slab_fails() ? NULL : alloc_percpu_gfp(type, GFP_KERNEL))

/* On x86 a null per-CPU pointer is valid, and leads to another owner's variables. */
#undef per_cpu_ptr
#define per_cpu_ptr(ptr, cpu) (WARN_ON(!(ptr)), SHIFT_PERCPU_PTR((ptr), per_cpu_offset(cpu)))
