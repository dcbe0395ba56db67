/* SPDX-License-Identifier: GPL-2.0 */
/* Sources go by number, so that one list and one check serve both families. A number is
 * an IPv4 address, and also a /64 of IPv6 whose one host is ::1. Order is kept, and so is
 * the region of the filter.
 */
#ifndef SOURCES_H
#define SOURCES_H

#include <sys/socket.h>

#include "../../harness/traffic/traffic.h"
#include "check.h"

#define NET(top_byte) ((uint32_t)(top_byte) << 24)

/* Numbers from @first to @last, @count times, @step apart. They must not touch. */
struct run {
	uint32_t first, last;
	uint32_t count, step;
};

#define HOSTS(first, count) ((struct run){ first, first, count, 2 })
#define SPAN(first, size) ((struct run){ first, (first) + (size)-1, 1, 0 })

static inline size_t address_size(int family)
{
	return family == AF_INET ? 4 : 16;
}

struct address source(int family, uint32_t number);
struct address range_start(int family, uint32_t first, uint32_t last);
struct address range_end(int family, uint32_t first, uint32_t last);

/* Packets, from the namespace "wan". One thread sends, and stays on its CPU. */
void packets_open(int cpu);
unsigned int count_passed(const struct address *sources, unsigned int count);
/* From both families of each number. */
unsigned int count_passed_of(const uint32_t *numbers, unsigned int count);
uint64_t packets_sent(void);
/* Past the counters and on to the stack. Any thread may send these. */
void deliver(struct address source);

#define PASSED(...)                                  \
	count_passed_of((uint32_t[]){ __VA_ARGS__ }, \
			sizeof((uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

#endif
