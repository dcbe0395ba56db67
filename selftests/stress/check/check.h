/* SPDX-License-Identifier: GPL-2.0 */
/* What every case uses. A failure ends the process. */
#ifndef CHECK_H
#define CHECK_H

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array) ((array)[random_below(ARRAY_SIZE(array))])

#define SYSFS "/sys/kernel/bloomnf/"

/* Defines a case, which main() finds by its name. */
#define CASE(name) void case_##name(void)

#define FAIL(format, ...) errx(1, "%s:%d: " format, __FILE__, __LINE__, ##__VA_ARGS__)
#define ASSERT(condition) ((condition) ? (void)0 : FAIL("not so: %s (%m)", #condition))
#define ASSERT_EQ(actual, expected) assert_equal(actual, expected, #actual, __FILE__, __LINE__)

/* Waits for a minute at most. */
#define EVENTUALLY(condition)                                      \
	for (unsigned int _tries = 0; !(condition); usleep(50000)) \
	++_tries < 1200 ? (void)0 : FAIL("waited in vain for %s", #condition)

void assert_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line);
/* Prints a measured figure, also if the case passes. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The share of @count that $PERCENT asks for. */
unsigned int scaled(unsigned int count);

/* Each thread has its own sequence, which $SEED chooses. */
uint32_t random_below(uint64_t limit);
uint32_t random_between(uint32_t low, uint32_t high);

void run_on_cpu(int cpu);
/* Returns 0 or a negative errno. */
int write_file(const char *path, const void *data, size_t length);
int write_text(const char *path, const char *text);

/* The first returns 0 or a negative errno. The second waits until nothing pins the module. */
int remove_module(void);
void reload_module(void);

/* The child dies with its parent. */
pid_t spawn(void (*fn)(unsigned int arg), unsigned int arg);
/* Returns the status of waitpid(). */
int reap(pid_t child);

#endif
