/* SPDX-License-Identifier: GPL-2.0 */
/* Macros as the kernel has them. */
#ifndef BLOOMNF_UTIL_H
#define BLOOMNF_UTIL_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define swap(a, b)                           \
	do {                                 \
		__typeof__(a) swapped = (a); \
		(a) = (b);                   \
		(b) = swapped;               \
	} while (0)
#define __printf(string, first) __attribute__((format(printf, string, first)))
#define __must_check __attribute__((warn_unused_result))
#define __always_unused __attribute__((unused))

#endif
