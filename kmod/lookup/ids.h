/* SPDX-License-Identifier: GPL-2.0 */
/* A set of lists, by their ids. An exact look-up gives one. */
#ifndef _BLOOMNF_IDS_H
#define _BLOOMNF_IDS_H

#include <linux/bitmap.h>

#include "uapi/bloomnf.h"

#define BLOOMNF_ID_LONGS BITS_TO_LONGS(BLOOMNF_MAX_LISTS)

struct bloomnf_ids {
	unsigned long bits[BLOOMNF_ID_LONGS];
};

/* Not __set_bit() and test_bit(): their x86 instructions are slow on memory. */
static __always_inline void bloomnf_ids_add(struct bloomnf_ids *ids, unsigned int id)
{
	ids->bits[BIT_WORD(id)] |= BIT_MASK(id);
}

static __always_inline bool bloomnf_ids_has(const struct bloomnf_ids *ids, unsigned int id)
{
	return ids->bits[BIT_WORD(id)] & BIT_MASK(id);
}

#endif /* _BLOOMNF_IDS_H */
